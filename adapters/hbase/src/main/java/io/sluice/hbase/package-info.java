/** HBase tables as SQL tables: the configuration, discovery, and the source that lists them. */
@NullMarked
package io.sluice.hbase;

import org.jspecify.annotations.NullMarked;
