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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stores of one run. Each starts when a data set first needs it, so that an idle one takes no processor time. */
final class Stores implements AutoCloseable {
    private @Nullable KafkaSandbox kafka;
    private @Nullable HBaseSandbox hbase;
    private @Nullable RegistrySandbox registry;
    private @Nullable Path files;
    private final List<String> declaredTopics = new ArrayList<>();
    private final Set<String> declaredTables = new LinkedHashSet<>();
    private final Map<String, Map<String, String>> described = new LinkedHashMap<>();

    private final boolean writable;

    Stores() {
        this(false);
    }

    Stores(boolean writable) {
        this.writable = writable;
    }

    KafkaSandbox kafka() {
        if (kafka == null) {
            kafka = KafkaSandbox.start(StoreOptions.DEFAULT);
        }
        return kafka;
    }

    HBaseSandbox hbase() {
        if (hbase == null) {
            hbase = HBaseSandbox.start(PhoenixPeer.installed());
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

    /** Adds an entry, in YAML, to the tables of the HBase schema, and tells whether it is new. */
    boolean declareTable(String entry) {
        return declaredTables.add(entry);
    }

    /** Makes a directory the schema {@code files}. */
    void declareFiles(Path directory) {
        files = directory;
    }

    /** Notes the SQL type of each field of a JSON topic, for a peer that infers none. */
    void describe(String topic, Map<String, String> types) {
        described.put(topic, types);
    }

    Map<String, Map<String, String>> described() {
        return described;
    }

    Path configuration() {
        String text = "schemas:\n";
        if (kafka != null) {
            text += "  kafka: {type: kafka, writable: %s, bootstrap-servers: '%s', %stables: {%s}}\n"
                    .formatted(
                            writable,
                            kafka.bootstrapServers(),
                            registry == null ? "" : "schema-registry: {url: '" + registry.url() + "'}, ",
                            String.join(", ", declaredTopics));
        }
        if (hbase != null) {
            text += "  hbase: {type: hbase, writable: %s, zookeeper: '%s', tables: {%s}}\n"
                    .formatted(writable, hbase.zookeeper(), String.join(", ", declaredTables));
        }
        if (files != null) {
            text += "  files: {type: files, directory: '%s'}\n"
                    .formatted(files.toString().replace("'", "''"));
        }
        try {
            return Files.writeString(JdbcServer.WORK.resolve("sluice.yaml"), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The flags that point {@code sluice serve} at the stores that run. */
    List<String> flags() {
        return registry == null && declaredTopics.isEmpty() && hbase == null && files == null
                ? List.of("--kafka", kafka().bootstrapServers())
                : List.of("--config", configuration().toString());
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
