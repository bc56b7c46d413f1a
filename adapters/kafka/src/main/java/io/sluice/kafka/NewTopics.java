package io.sluice.kafka;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.ReadMode;
import io.sluice.kafka.client.RecordStream;
import io.sluice.kafka.client.Snapshot;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Makes the topic of a CREATE TABLE. What the statement leaves out is the brokers' default. */
final class NewTopics {
    static final List<String> OPTIONS = List.of("partitions", "replication-factor", "compacted", "retention");

    private static final int MAX_PARTITIONS = 1000;
    private static final Duration TIME_TO_REACH_THE_BROKERS = Duration.ofSeconds(1);
    private static final Duration PAUSE = Duration.ofMillis(10);
    private static final Pattern RETENTION = Pattern.compile("([1-9][0-9]{0,8}) ?(ms|s|m|h|d)");
    private static final Map<String, Long> UNITS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private NewTopics() {}

    static NewTopic of(String name, Map<String, Object> options) {
        String compacted = String.valueOf(options.getOrDefault("compacted", "latest".equals(options.get("mode"))));
        if (!compacted.matches("(?i)true|false")) {
            throw TopicDefiner.invalid("The option compacted is true or false");
        }
        Map<String, String> settings = new HashMap<>();
        long retention = options.containsKey("retention") ? millisOf(String.valueOf(options.get("retention"))) : 0;
        if (retention != 0) {
            settings.put(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention));
        }
        settings.put(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                !Boolean.parseBoolean(compacted) ? "delete" : retention > 0 ? "compact,delete" : "compact");
        return new NewTopic(
                        name,
                        count(options, "partitions", MAX_PARTITIONS),
                        count(options, "replication-factor", Short.MAX_VALUE).map(Integer::shortValue))
                .configs(settings);
    }

    static boolean isCompacted(Map<String, Object> options) {
        return requireNonNull(of("", options).configs().get(TopicConfig.CLEANUP_POLICY_CONFIG))
                .contains(TopicConfig.CLEANUP_POLICY_COMPACT);
    }

    /** Deletes a topic that has never had a committed record, and has no open transaction. */
    static boolean removeIfEmpty(Cluster cluster, String name) {
        long deadline = System.nanoTime() + cluster.timeout().toNanos();
        Snapshot seen = cluster.snapshot(name);
        // The markers of an abort are written after it has returned.
        while (seen.partitions().stream().anyMatch(bounds -> bounds.heldBack() > 0)) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
            seen = cluster.snapshot(name);
        }
        for (int partition = 0; partition < seen.partitions().size(); partition++) {
            if (!isEmpty(cluster, seen, partition)) {
                return false;
            }
        }
        boolean isDeleted = false;
        // Kafka has no conditional delete. From here on another producer gets an error, where it would lose its record.
        limitRecords(cluster, name, AlterConfigOp.OpType.SET);
        try {
            Uninterruptibles.sleepUninterruptibly(TIME_TO_REACH_THE_BROKERS);
            if (!cluster.snapshot(name).partitions().equals(seen.partitions())) {
                return false;
            }
            cluster.await(cluster.admin().deleteTopics(List.of(name)).all(), "delete topic '" + name + "'");
            isDeleted = true;
        } finally {
            if (!isDeleted) {
                limitRecords(cluster, name, AlterConfigOp.OpType.DELETE);
            }
        }
        while (cluster.topicNames().contains(name) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return true;
    }

    /** Sets or lifts a limit on the size of records that none can meet. */
    private static void limitRecords(Cluster cluster, String name, AlterConfigOp.OpType change) {
        AlterConfigOp limit = new AlterConfigOp(new ConfigEntry(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, "0"), change);
        cluster.await(
                cluster.admin()
                        .incrementalAlterConfigs(
                                Map.of(new ConfigResource(ConfigResource.Type.TOPIC, name), List.of(limit)))
                        .all(),
                "configure topic '" + name + "'");
    }

    private static boolean isEmpty(Cluster cluster, Snapshot snapshot, int partition) {
        Snapshot.Bounds bounds = snapshot.partitions().get(partition);
        if (bounds.start() != 0 || bounds.end() == 0) {
            return bounds.end() == 0;
        }
        try (RecordStream stream = new RecordStream(
                cluster,
                snapshot.topic(),
                partition,
                List.of(bounds.readable(false)).iterator(),
                new ReadMode(false, false))) {
            List<?> records;
            do {
                records = stream.next();
            } while (records != null && records.isEmpty());
            return records == null;
        }
    }

    private static Optional<Integer> count(Map<String, Object> options, String option, int max) {
        return Optional.ofNullable(options.get(option)).map(value -> {
            Integer count = Ints.tryParse(String.valueOf(value));
            if (count == null || count < 1 || count > max) {
                throw TopicDefiner.invalid("The option %s is a whole number from 1 to %d".formatted(option, max));
            }
            return count;
        });
    }

    private static long millisOf(String retention) {
        if (retention.equals("forever")) {
            return -1;
        }
        Matcher parts = RETENTION.matcher(retention);
        if (!parts.matches()) {
            throw TopicDefiner.invalid("The option retention is a time such as '12h' or '7d', or 'forever'");
        }
        return Long.parseLong(parts.group(1)) * requireNonNull(UNITS.get(parts.group(2)));
    }

    /** Returns once each partition has a leader. */
    static void create(Cluster cluster, NewTopic topic) {
        String action = "create topic '" + topic.name() + "'";
        try {
            cluster.await(cluster.admin().createTopics(List.of(topic)).all(), action);
        } catch (SluiceException e) {
            throw reworded(e, "Cannot " + action + ": ");
        }
        long deadline = System.nanoTime() + cluster.timeout().toNanos();
        while (!isReady(cluster, topic.name())) {
            if (System.nanoTime() - deadline > 0) {
                throw new SluiceException(
                        ErrorCode.SOURCE_UNAVAILABLE,
                        "Topic '%s' was made, but is not ready yet. Declare the table again, without the options of a new topic"
                                .formatted(topic.name()));
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private static boolean isReady(Cluster cluster, String name) {
        try {
            return !cluster.snapshot(name).partitions().contains(Snapshot.Bounds.UNKNOWN);
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.UNKNOWN_TABLE) {
                throw e;
            }
            return false;
        }
    }

    private static SluiceException reworded(SluiceException failure, String prefix) {
        Throwable cause = failure.getCause();
        if (cause instanceof TopicExistsException) {
            return new SluiceException(ErrorCode.ALREADY_EXISTS, prefix + "it exists", cause);
        }
        if (cause instanceof AuthorizationException) {
            return new SluiceException(
                    ErrorCode.SOURCE_REFUSED, prefix + "Sluice's Kafka user needs the ACL Create on the topic", cause);
        }
        return cause instanceof InvalidReplicationFactorException
                        || cause instanceof InvalidPartitionsException
                        || cause instanceof InvalidTopicException
                        || cause instanceof PolicyViolationException
                ? new SluiceException(ErrorCode.INVALID_ARGUMENT, prefix + cause.getMessage(), cause)
                : failure;
    }
}
