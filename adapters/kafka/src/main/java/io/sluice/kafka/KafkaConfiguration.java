package io.sluice.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.formats.registry.RegistrySettings;
import io.sluice.kafka.client.ClientSettings;
import io.sluice.kafka.client.WriteSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A schema of type {@code kafka}. docs/kafka.md describes each key. */
public record KafkaConfiguration(
        String bootstrapServers,
        @Nullable Boolean writable,
        @Nullable RegistrySettings schemaRegistry,
        Map<String, String> properties,
        Map<String, TableConfiguration> tables,
        List<String> include,
        List<String> exclude,
        @Nullable String clientId,
        @Nullable Long maxBytesPerSecond,
        Duration timeout,
        Duration transactionTimeout,
        String transactionalIdPrefix) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration DEFAULT_TRANSACTION_TIMEOUT = Duration.ofMinutes(1);

    public KafkaConfiguration {
        checkArgument(
                bootstrapServers != null && !bootstrapServers.isBlank(),
                "bootstrap-servers is missing: give HOST:PORT of one broker or more");
        checkArgument(
                !bootstrapServers.contains("@"), "give Kafka's credentials under properties, not in bootstrap-servers");
        properties = requireNonNullElse(properties, Map.of());
        properties.forEach((name, value) -> {
            checkArgument(value != null, "the property %s has no value", name);
            checkArgument(
                    !ClientSettings.RESERVED_PROPERTIES.contains(name),
                    "the property %s cannot be set: Sluice joins no group, and sets positions and isolation itself",
                    name);
            List<String> harmless = WriteSettings.RESERVED_PROPERTIES.get(name);
            checkArgument(
                    !Boolean.TRUE.equals(writable)
                            || harmless == null
                            || harmless.contains(value.strip().toLowerCase(Locale.ROOT)),
                    "the property %s cannot be set on a writable schema: Sluice writes in transactions that all replicas confirm, and places keys itself. See transaction-timeout, transactional-id-prefix and a table's partitioner",
                    name);
        });
        properties = Map.copyOf(properties);
        Map<String, TableConfiguration> filled = new HashMap<>(requireNonNullElse(tables, Map.of()));
        filled.replaceAll((name, table) -> requireNonNullElse(table, TableConfiguration.DEFAULT));
        tables = Map.copyOf(filled);
        include = patterns(requireNonNullElse(include, List.of("*")));
        exclude = patterns(requireNonNullElse(exclude, List.of()));
        timeout = requireNonNullElse(timeout, DEFAULT_TIMEOUT);
        checkArgument(
                timeout.toMillis() > 0 && timeout.compareTo(Duration.ofHours(1)) <= 0,
                "timeout must be from 1ms to 1h");
        checkArgument(maxBytesPerSecond == null || maxBytesPerSecond > 0, "max-bytes-per-second must be above 0");
        transactionTimeout = requireNonNullElse(transactionTimeout, DEFAULT_TRANSACTION_TIMEOUT);
        checkArgument(
                transactionTimeout.toSeconds() >= 1 && transactionTimeout.compareTo(Duration.ofDays(1)) <= 0,
                "transaction-timeout must be from 1s to 1d");
        transactionalIdPrefix = requireNonNullElse(transactionalIdPrefix, "sluice-");
        checkArgument(
                transactionalIdPrefix.matches("[!-~]{1,200}"),
                "transactional-id-prefix has 1 to 200 ASCII characters, and no space");
    }

    private static List<String> patterns(List<String> patterns) {
        checkArgument(
                patterns.stream()
                        .allMatch(pattern -> Objects.toString(pattern, "").matches("[\\w.*?-]+")),
                "a pattern of include or exclude is a topic's name, with * for any characters and ? for one");
        return List.copyOf(patterns);
    }

    WriteSettings writeSettings() {
        return new WriteSettings(transactionalIdPrefix, transactionTimeout);
    }

    ClientSettings clientSettings(String schemaName) {
        return new ClientSettings(
                bootstrapServers,
                requireNonNullElse(clientId, "sluice-" + schemaName),
                properties,
                timeout,
                maxBytesPerSecond == null ? OptionalLong.empty() : OptionalLong.of(maxBytesPerSecond));
    }

    /** Leaves out the properties, which hold credentials. */
    @Override
    public String toString() {
        return "KafkaConfiguration[" + bootstrapServers + "]";
    }
}
