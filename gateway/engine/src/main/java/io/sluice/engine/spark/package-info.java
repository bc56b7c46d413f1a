/** Writes the parts of a plan that Spark computes exactly as Sluice does, as Spark's SQL. It knows no class of Spark's. */
@NullMarked
package io.sluice.engine.spark;

import org.jspecify.annotations.NullMarked;
