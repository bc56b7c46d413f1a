/** A real Kafka broker and a real HBase on loopback, for the demo, the tests and the benchmarks. */
@NullMarked
package io.sluice.sandbox;

import org.jspecify.annotations.NullMarked;
