package io.sluice.kafka.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;

/** How to reach a cluster. */
public record ClientSettings(
        String bootstrapServers,
        String clientId,
        Map<String, String> properties,
        Duration timeout,
        OptionalLong maxBytesPerSecond) {
    /** Properties that would let a reader join a group, create a topic, skip records or show aborted ones. */
    public static final Set<String> RESERVED_PROPERTIES = Set.of(
            "allow.auto.create.topics",
            "auto.offset.reset",
            "enable.auto.commit",
            "group.id",
            "group.instance.id",
            "group.protocol",
            "isolation.level");

    private static final Pattern SECRET_PROPERTY =
            Pattern.compile("(?i)password|secret|jaas|credential|user.info|(key|token)$");

    private static final int BULK_FETCH_BYTES = 2 << 20;
    private static final int SMALL_FETCH_BYTES = 64 << 10;
    private static final int PRODUCER_BATCH_BYTES = 128 << 10;
    private static final int PRODUCER_BUFFER_BYTES = 16 << 20;
    private static final int BULK_POLL_RECORDS = 4096;

    /** A poll decompresses all of its records at once, and those of a topic that is not known yet can be huge. */
    private static final int SMALL_POLL_RECORDS = 2;

    /** The values that no message may quote. A login module's class and flag are no secret, and errors need them. */
    List<String> secrets() {
        return properties.entrySet().stream()
                .filter(property -> SECRET_PROPERTY.matcher(property.getKey()).find()
                        || property.getValue().matches("(?s).*://.*[@?].*"))
                .map(property -> property.getValue()
                        .replaceFirst("^\\s*[\\w.$]+\\s+(required|requisite|sufficient|optional)\\b", ""))
                .toList();
    }

    Map<String, Object> forAdmin() {
        int millis = Math.toIntExact(timeout.toMillis());
        return with(Map.of("default.api.timeout.ms", millis, "request.timeout.ms", millis));
    }

    Map<String, Object> forConsumer(ReadMode mode) {
        // Under a cap, a fetch is small enough to keep the rate even.
        long bulkBytes = Math.max(1, Math.min(BULK_FETCH_BYTES, maxBytesPerSecond.orElse(Long.MAX_VALUE) / 8));
        Map<String, Object> settings = with(Map.of(
                "max.partition.fetch.bytes",
                (int) Math.min(bulkBytes, mode.bulk() ? bulkBytes : SMALL_FETCH_BYTES),
                "max.poll.records",
                mode.bulk() ? BULK_POLL_RECORDS : SMALL_POLL_RECORDS,
                "receive.buffer.bytes",
                -1));
        settings.putAll(Map.of(
                "allow.auto.create.topics",
                false,
                "auto.offset.reset",
                "none",
                "enable.auto.commit",
                false,
                // A consumer fetches ahead. At the end of the log that fetch would wait, and the next read behind it.
                "fetch.min.bytes",
                0,
                "isolation.level",
                mode.uncommitted() ? "read_uncommitted" : "read_committed"));
        return settings;
    }

    Map<String, Object> forProducer(String transactionalId, Duration transactionTimeout) {
        int millis = Math.toIntExact(timeout.toMillis());
        Map<String, Object> settings = with(Map.of(
                "batch.size", PRODUCER_BATCH_BYTES,
                "buffer.memory", PRODUCER_BUFFER_BYTES,
                "max.request.size", PRODUCER_BUFFER_BYTES,
                // A commit sends at once, so this delays no small write.
                "linger.ms", 50,
                "max.block.ms", 2 * millis,
                "request.timeout.ms", millis,
                "send.buffer.bytes", -1));
        settings.computeIfAbsent(
                "delivery.timeout.ms",
                absent -> 4 * numberOf(settings, "request.timeout.ms") + numberOf(settings, "linger.ms"));
        settings.putAll(Map.of(
                "acks",
                "all",
                "enable.idempotence",
                true,
                "transactional.id",
                transactionalId,
                "transaction.timeout.ms",
                Math.toIntExact(transactionTimeout.toMillis())));
        return settings;
    }

    int producerBatchBytes() {
        return numberOf(with(Map.of("batch.size", PRODUCER_BATCH_BYTES)), "batch.size");
    }

    private static int numberOf(Map<String, Object> settings, String name) {
        return (Integer) ConfigDef.parseType(name, settings.get(name), ConfigDef.Type.INT);
    }

    private Map<String, Object> with(Map<String, Object> defaults) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.putAll(Map.of(
                "bootstrap.servers",
                bootstrapServers,
                "client.id",
                clientId,
                "enable.metrics.push",
                false,
                "metric.reporters",
                List.of(),
                "retry.backoff.ms",
                20));
        settings.putAll(properties);
        return settings;
    }

    /** Leaves out the properties, which hold credentials. */
    @Override
    public String toString() {
        return "Kafka at " + bootstrapServers;
    }
}
