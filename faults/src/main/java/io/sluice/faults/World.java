package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.RegistrySandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.sandbox.StoreOptions;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * What the scenarios of a run share: a private Kafka and HBase that each hold {@code events}, and one gateway, which so
 * has to come through one fault after another. Each starts when it is first needed.
 */
final class World implements AutoCloseable {
    static final int PARTITIONS = 3;

    final boolean isShort;
    final Duration soak;
    /** The rows of {@code events}: far more than a gateway and a driver read ahead. */
    final int rows;

    final Path directory;

    private final Closer resources = Closer.create();
    private final Supplier<Sandbox> stores = Suppliers.memoize(this::startStores);
    private final Map<Store, Relay> lateRelays = new EnumMap<>(Store.class);
    private @Nullable RegistrySandbox registry;
    private @Nullable Relay registryRelay;
    private @Nullable GatewayProcess gateway;

    World(boolean isShort, @Nullable Duration soak) throws IOException {
        this.isShort = isShort;
        this.soak = soak != null ? soak : Duration.ofSeconds(isShort ? 3 : 600);
        this.rows = isShort ? 60_000 : 300_000;
        this.directory = Files.createTempDirectory("sluice-faults-");
        resources.register(() -> MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE));
    }

    Report.Result run(String name, Scenario scenario) {
        System.err.println(name);
        Stopwatch time = Stopwatch.createStarted();
        Trial trial = new Trial(this);
        Throwable failure = null;
        try (trial) {
            scenario.run(trial);
        } catch (Exception | AssertionError e) {
            e.printStackTrace(System.err);
            failure = e;
        }
        return new Report.Result(name, trial.figures, time.elapsed(), failure);
    }

    KafkaSandbox kafka() {
        return stores.get().kafka();
    }

    HBaseSandbox hbase() {
        return stores.get().hbase();
    }

    /** For a broker. The short form does not wait the usual 9 s before a dead one loses its partitions. */
    StoreOptions brokerOptions() {
        return small(
                "-Xmx384m",
                isShort
                        ? Map.of("broker.session.timeout.ms", "3000", "broker.heartbeat.interval.ms", "250")
                        : Map.of());
    }

    static StoreOptions small(String heap, Map<String, String> settings) {
        return new StoreOptions(settings, List.of(heap, "-XX:TieredStopAtLevel=1"));
    }

    private Sandbox startStores() {
        Sandbox sandbox =
                Sandbox.start(brokerOptions(), small("-Xmx1g", Map.of()), line -> System.err.println("  " + line));
        resources.register(sandbox::close);
        CompletableFuture<?> topic =
                CompletableFuture.runAsync(() -> fill(sandbox.kafka(), new NewTopic("events", PARTITIONS, (short) 1)));
        sandbox.hbase()
                .createTable(
                        "events",
                        List.of("d"),
                        List.of(
                                Rows.id(rows / 3).getBytes(UTF_8),
                                Rows.id(2 * rows / 3).getBytes(UTF_8)));
        // A small cell after a large one makes responses end within rows, where a paused scan keeps its scanner open.
        sandbox.hbase()
                .put(
                        "events",
                        IntStream.range(0, rows)
                                .mapToObj(row -> HBaseSandbox.row(
                                                Rows.id(row), "d:payload", Rows.payload(row), "d:serial", Rows.id(row))
                                        .setDurability(Durability.SKIP_WAL)));
        topic.join();
        return sandbox;
    }

    /** Row n has the offset n / 3 in the partition n % 3. */
    void fill(KafkaSandbox kafka, NewTopic topic) {
        kafka.createTopic(topic);
        kafka.produce(IntStream.range(0, rows)
                .mapToObj(row -> new ProducerRecord<>(topic.name(), row % PARTITIONS, null, Rows.json(row))));
    }

    RegistrySandbox registry() {
        if (registry == null) {
            registry = RegistrySandbox.start();
            resources.register(registry::close);
        }
        return registry;
    }

    /** The gateway's way to the registry. */
    Relay registryRelay() throws IOException {
        if (registryRelay == null) {
            registryRelay = new Relay(URI.create(registry().url()).getPort());
            resources.register(registryRelay::close);
        }
        return registryRelay;
    }

    /** The schemas {@code kafka} and {@code hbase}, with default timeouts. */
    String schemas() throws IOException {
        return """
                schemas:
                  kafka:
                    type: kafka
                    bootstrap-servers: "%s"
                    writable: true
                    schema-registry: {url: "http://127.0.0.1:%d"}
                  hbase: {type: hbase, zookeeper: "%s", writable: true}
                """.formatted(kafka().bootstrapServers(), registryRelay().port(), hbase().zookeeper());
    }

    /** The timeout of the schemas whose errors a scenario waits for: the default, but not in the short form. */
    Duration timeout(Store store) {
        return isShort ? Duration.ofSeconds(2) : store.defaultTimeout;
    }

    private static String schema(String prefix, Store store, String address, Duration timeout) {
        return "  %s: {type: %s, %s: '%s', timeout: %dms}\n"
                .formatted(prefix + store.schema, store.schema, store.addressKey, address, timeout.toMillis());
    }

    /** The way of the schemas {@code late_kafka} and {@code late_hbase}, which is down when the gateway starts. */
    synchronized Relay lateRelay(Store store) throws IOException {
        Relay relay = lateRelays.get(store);
        if (relay == null) {
            relay = new Relay(URI.create("//" + store.address(this)).getPort());
            resources.register(relay::close);
            relay.goDown();
            lateRelays.put(store, relay);
        }
        return relay;
    }

    synchronized GatewayProcess gateway() throws Exception {
        if (gateway == null) {
            // The cache holds too little to stand in for a store that is gone.
            StringBuilder configuration = new StringBuilder("engine: {cache-size: 8MB}\n" + schemas());
            for (Store store : Store.values()) {
                configuration.append(schema("stalling_", store, store.address(this), timeout(store)));
                configuration.append(schema("patient_", store, store.address(this), Duration.ofMinutes(1)));
                configuration.append(
                        schema("late_", store, "127.0.0.1:" + lateRelay(store).port(), timeout(store)));
            }
            gateway = launch(List.of(), configuration.toString(), "-Xmx384m");
            resources.register(gateway::close);
        }
        return gateway;
    }

    GatewayProcess launch(List<String> wrapper, String configuration, String... jvmOptions) throws Exception {
        List<String> options = new ArrayList<>(List.of(jvmOptions));
        if (isShort) {
            options.add("-XX:TieredStopAtLevel=1");
        }
        return new GatewayProcess(Files.createTempDirectory(directory, "gateway"), wrapper, configuration, options);
    }

    static Closeable closeable(AutoCloseable resource) {
        return () -> {
            try {
                resource.close();
            } catch (Exception e) {
                throw new IOException(e);
            }
        };
    }

    @Override
    public void close() throws IOException {
        resources.close();
    }
}
