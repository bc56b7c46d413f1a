/** Reads splits on an executor, in a class loader with Sluice's libraries and none of Spark's. */
@NullMarked
package io.sluice.spark.reader;

import org.jspecify.annotations.NullMarked;
