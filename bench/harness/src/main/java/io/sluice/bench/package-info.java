/**
 * {@code ./sluice bench}. To add work, write a class like {@link io.sluice.bench.KafkaWorkloads}. To add something to
 * compare with, write a {@link io.sluice.bench.Peer}. List either in {@link io.sluice.bench.Bench}.
 */
@NullMarked
package io.sluice.bench;

import org.jspecify.annotations.NullMarked;
