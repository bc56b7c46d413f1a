package io.sluice.bench;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.RegistrySandbox;
import io.sluice.sandbox.StoreOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stores of one run. Each starts when a data set first needs it, so that an idle one takes no processor time. */
final class Stores implements AutoCloseable {
    private @Nullable KafkaSandbox kafka;
    private @Nullable HBaseSandbox hbase;
    private @Nullable RegistrySandbox registry;
    private final List<String> declaredTopics = new ArrayList<>();

    KafkaSandbox kafka() {
        if (kafka == null) {
            kafka = KafkaSandbox.start(StoreOptions.DEFAULT);
        }
        return kafka;
    }

    HBaseSandbox hbase() {
        if (hbase == null) {
            hbase = HBaseSandbox.start(StoreOptions.DEFAULT);
        }
        return hbase;
    }

    RegistrySandbox registry() {
        if (registry == null) {
            registry = RegistrySandbox.start();
        }
        return registry;
    }

    /** Adds an entry, in YAML, to the tables of the Kafka schema. */
    void declareTopic(String entry) {
        declaredTopics.add(entry);
    }

    private Path configuration() {
        String text =
                "schemas:\n  kafka: {type: kafka, bootstrap-servers: '%s', schema-registry: {url: '%s'}, tables: {%s}}\n"
                        .formatted(kafka().bootstrapServers(), registry().url(), String.join(", ", declaredTopics));
        try {
            return Files.writeString(
                    JdbcServer.HOME.resolve("bench/harness/target/sluice.yaml"),
                    hbase == null ? text : text + "  hbase: {type: hbase, zookeeper: '" + hbase.zookeeper() + "'}\n");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The flags that point {@code sluice serve} at the stores that run. */
    List<String> flags() {
        if (registry != null || !declaredTopics.isEmpty()) {
            return List.of("--config", configuration().toString());
        }
        List<String> flags = new ArrayList<>();
        if (kafka != null) {
            flags.addAll(List.of("--kafka", kafka.bootstrapServers()));
        }
        if (hbase != null) {
            flags.addAll(List.of("--hbase", hbase.zookeeper()));
        }
        return flags;
    }

    @Override
    public void close() {
        if (registry != null) {
            registry.close();
        }
        if (kafka != null) {
            kafka.close();
        }
        if (hbase != null) {
            hbase.close();
        }
    }
}
