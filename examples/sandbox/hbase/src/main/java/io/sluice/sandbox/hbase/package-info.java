/** Runs inside the sandbox's HBase process. */
@NullMarked
package io.sluice.sandbox.hbase;

import org.jspecify.annotations.NullMarked;
