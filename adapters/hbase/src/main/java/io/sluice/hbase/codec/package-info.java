/** How values are stored as bytes, and which bytes can hold a set of values. */
@NullMarked
package io.sluice.hbase.codec;

import org.jspecify.annotations.NullMarked;
