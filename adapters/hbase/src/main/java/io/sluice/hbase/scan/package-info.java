/** From a request to splits, and from HBase's results to batches. */
@NullMarked
package io.sluice.hbase.scan;

import org.jspecify.annotations.NullMarked;
