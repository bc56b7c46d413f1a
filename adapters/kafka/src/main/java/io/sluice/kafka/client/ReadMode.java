package io.sluice.kafka.client;

/**
 * What a consumer is set up for.
 *
 * @param bulk large fetches for throughput, rather than small ones for a quick first answer
 */
public record ReadMode(boolean bulk, boolean uncommitted) {}
