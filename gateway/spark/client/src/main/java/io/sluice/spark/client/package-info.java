/** Runs the gateway's jobs through Spark Connect, in a class loader of its own. */
@NullMarked
package io.sluice.spark.client;

import org.jspecify.annotations.NullMarked;
