/** Calls to HBase: one connection, its failures in plain words, and bounded feeds of rows. */
@NullMarked
package io.sluice.hbase.client;

import org.jspecify.annotations.NullMarked;
