package io.sluice.kafka.client;

import com.google.common.primitives.Longs;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * A topic as it is when a write begins.
 *
 * @param settings null if Sluice's Kafka user may not see them
 */
public record TopicFacts(
        TopicId topic, int partitions, @Nullable Config settings) {
    /** Asks the brokers. */
    public static TopicFacts of(Cluster cluster, String name) {
        // A broker logs each request that it denies.
        Future<Config> early = cluster.mayCheck(name) ? askForSettings(cluster, name) : null;
        Cluster.Sighting topic = cluster.sight(name);
        Config settings = topic.mayCheck()
                ? cluster.await(early == null ? askForSettings(cluster, name) : early, "write to topic '" + name + "'")
                : null;
        return new TopicFacts(topic.topic(), topic.partitions(), settings);
    }

    static Future<Config> askForSettings(Cluster cluster, String name) {
        return cluster.admin()
                .describeConfigs(List.of(new ConfigResource(ConfigResource.Type.TOPIC, name)))
                .values()
                .values()
                .iterator()
                .next();
    }

    /** False also if it is not known. */
    public boolean isCompacted() {
        return setting(TopicConfig.CLEANUP_POLICY_CONFIG).contains(TopicConfig.CLEANUP_POLICY_COMPACT);
    }

    public boolean hasBrokerTime() {
        return setting(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG).equals("LogAppendTime");
    }

    /** The most that the brokers take at once for a partition. */
    long maxBatchBytes() {
        return limit(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
    }

    /** A setting such as {@code max.message.bytes}, which limits nothing if it is not known. */
    public long limit(String name) {
        return Objects.requireNonNullElse(Longs.tryParse(setting(name)), Long.MAX_VALUE);
    }

    /** The subject is what depends on them, as a message names it. */
    public void checkSettingsAreKnown(String subject) {
        if (settings == null) {
            throw new SluiceException(
                    ErrorCode.SOURCE_REFUSED,
                    "%s depends on the settings of topic '%s', so Sluice's Kafka user needs the ACL DescribeConfigs on it"
                            .formatted(subject, topic.name()));
        }
    }

    private String setting(String name) {
        return Optional.ofNullable(settings)
                .map(config -> config.get(name))
                .map(ConfigEntry::value)
                .orElse("");
    }
}
