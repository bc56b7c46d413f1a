package io.sluice.kafka.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * How a writable schema's transactions run.
 *
 * @param idPrefix what each transactional id starts with
 * @param transactionTimeout how long a transaction may stay open
 */
public record WriteSettings(String idPrefix, Duration transactionTimeout) {
    /** The properties on which the guarantees of a write rest, each with the values that keep them. */
    public static final Map<String, List<String>> RESERVED_PROPERTIES = Map.of(
            "acks", List.of("all", "-1"),
            "enable.idempotence", List.of("true"),
            "partitioner.class", List.of(),
            "partitioner.ignore.keys", List.of("false"),
            "transaction.timeout.ms", List.of(),
            "transaction.two.phase.commit.enable", List.of("false"),
            "transactional.id", List.of());
}
