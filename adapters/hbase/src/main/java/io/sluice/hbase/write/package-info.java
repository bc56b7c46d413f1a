/** Turns rows into mutations, and sends them. */
@NullMarked
package io.sluice.hbase.write;

import org.jspecify.annotations.NullMarked;
