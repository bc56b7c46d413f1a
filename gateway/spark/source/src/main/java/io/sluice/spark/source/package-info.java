/** The data source as Spark loads it. These classes know Spark alone, and pass a scan on as text. */
@NullMarked
package io.sluice.spark.source;

import org.jspecify.annotations.NullMarked;
