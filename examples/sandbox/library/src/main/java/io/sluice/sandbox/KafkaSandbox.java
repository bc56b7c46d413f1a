package io.sluice.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * A KRaft broker. Clients use its listener {@code CLIENT}, which settings can secure. The helpers here use {@code
 * BROKER}, which stays plain, as {@code User:ANONYMOUS}.
 */
public final class KafkaSandbox implements AutoCloseable {
    static final StoreKind KIND =
            new StoreKind("Kafka", "io.sluice.sandbox.kafka.Broker", List.of("-Xmx1g"), KafkaSandbox::settings);

    private static final int MAX_RECORD_BYTES = 12 << 20;
    private static final int LEADER_ATTEMPTS = 200;

    private static @Nullable KafkaSandbox shared;

    private final @Nullable StoreProcess process;
    private final List<String> listeners;
    private @Nullable Admin admin;

    KafkaSandbox(@Nullable StoreProcess process, String address) {
        this.process = process;
        this.listeners = List.of(address.split(",", -1));
    }

    public static KafkaSandbox start(StoreOptions options) {
        StoreProcess process = StoreProcess.launch(KIND, options);
        return new KafkaSandbox(process, process.awaitAddress());
    }

    /** The broker that all tests share, so they name topics with {@link Sandbox#uniqueName}. Closing leaves it running. */
    public static synchronized KafkaSandbox shared() {
        if (shared == null) {
            shared = new KafkaSandbox(null, StoreProcess.sharedAddress(KIND, StoreOptions.DEFAULT));
        }
        return shared;
    }

    private static Map<String, String> settings(Path directory) throws IOException {
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        try (ServerSocket client = new ServerSocket(0, 1, loopback);
                ServerSocket broker = new ServerSocket(0, 1, loopback);
                ServerSocket controller = new ServerSocket(0, 1, loopback)) {
            String advertised =
                    "CLIENT://127.0.0.1:" + client.getLocalPort() + ",BROKER://127.0.0.1:" + broker.getLocalPort();
            return Map.ofEntries(
                    entry("process.roles", "broker,controller"),
                    entry("node.id", "1"),
                    entry("controller.quorum.voters", "1@127.0.0.1:" + controller.getLocalPort()),
                    entry("listeners", advertised + ",CONTROLLER://127.0.0.1:" + controller.getLocalPort()),
                    entry("advertised.listeners", advertised),
                    entry("listener.security.protocol.map", "CLIENT:PLAINTEXT,BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT"),
                    entry("inter.broker.listener.name", "BROKER"),
                    entry("controller.listener.names", "CONTROLLER"),
                    entry("log.dirs", directory.resolve("data").toString()),
                    entry("offsets.topic.replication.factor", "1"),
                    entry("offsets.topic.num.partitions", "1"),
                    entry("transaction.state.log.replication.factor", "1"),
                    entry("transaction.state.log.min.isr", "1"),
                    entry("transaction.state.log.num.partitions", "1"),
                    entry("group.initial.rebalance.delay.ms", "0"),
                    entry("message.max.bytes", Integer.toString(MAX_RECORD_BYTES)),
                    entry("log.retention.ms", "-1"),
                    entry("log.cleaner.backoff.ms", "200"),
                    entry("log.cleaner.min.cleanable.ratio", "0.001"),
                    entry("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20)));
        }
    }

    /** The process of a private broker, which is also the cluster's controller. */
    public Node node() {
        return StoreProcess.owned(process);
    }

    /** Launches one more broker for a private cluster, for the caller to close. The first broker has the id 1. */
    public Node addBroker(int id, StoreOptions options) {
        StoreProcess first = StoreProcess.owned(process);
        StoreKind joining = KIND.with(directory -> {
            Map<String, String> settings = new HashMap<>(settings(directory));
            settings.put("process.roles", "broker");
            settings.put("node.id", Integer.toString(id));
            settings.put("listeners", settings.get("advertised.listeners"));
            settings.put("controller.quorum.voters", first.setting("controller.quorum.voters"));
            settings.put("sandbox.first.log.dirs", first.setting("log.dirs"));
            return settings;
        });
        return StoreProcess.launch(joining, options);
    }

    public String bootstrapServers() {
        return listeners.get(0);
    }

    private String plainListener() {
        return listeners.get(listeners.size() - 1);
    }

    /** Belongs to the sandbox: do not close it. */
    public synchronized Admin admin() {
        if (admin == null) {
            admin = Admin.create(Map.of("bootstrap.servers", plainListener()));
        }
        return admin;
    }

    public void createTopic(String name, int partitions) {
        createTopic(name, partitions, Map.of());
    }

    /** Returns once each partition has its leader, since a producer can lose what it sends before that. */
    public void createTopic(String name, int partitions, Map<String, String> configuration) {
        createTopic(new NewTopic(name, partitions, (short) 1).configs(configuration));
    }

    /** A topic with a count of partitions, or with the replicas of each. */
    public void createTopic(NewTopic topic) {
        String name = topic.name();
        int partitions = topic.replicasAssignments() == null
                ? topic.numPartitions()
                : topic.replicasAssignments().size();
        await(admin().createTopics(List.of(topic)).all());
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitions)
                .boxed()
                .collect(toMap(partition -> new TopicPartition(name, partition), partition -> OffsetSpec.latest()));
        for (int attempt = 1; ; attempt++) {
            try {
                await(admin().listOffsets(ends).all());
                return;
            } catch (RuntimeException e) {
                if (!(e.getCause() instanceof RetriableException) || attempt == LEADER_ATTEMPTS) {
                    throw e;
                }
                StoreProcess.pause();
            }
        }
    }

    /** A producer for the caller to close, for transactions and other special cases. */
    public KafkaProducer<byte[], byte[]> producer(Map<String, ?> overrides) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                "bootstrap.servers", plainListener(), "max.request.size", MAX_RECORD_BYTES, "batch.size", 256 << 10));
        settings.putAll(overrides);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Sends texts without keys to the first partition. Null is a tombstone. */
    public void produce(String topic, @Nullable String... values) {
        produce(Stream.of(values).map(value -> new ProducerRecord<>(topic, 0, null, bytes(value))));
    }

    /** Sends the records in order, and throws unless the broker took every one. */
    public void produce(Stream<ProducerRecord<byte[], byte[]>> records) {
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        try (KafkaProducer<byte[], byte[]> producer = producer(Map.of())) {
            records.takeWhile(record -> failure.get() == null).forEachOrdered(record -> {
                var unused = producer.send(record, (metadata, exception) -> failure.compareAndSet(null, exception));
            });
        }
        if (failure.get() != null) {
            throw new IllegalStateException("The broker did not take a record: " + failure.get(), failure.get());
        }
    }

    /** A record whose key and value are text, or null. */
    public static ProducerRecord<byte[], byte[]> record(String topic, @Nullable String key, @Nullable String value) {
        return new ProducerRecord<>(topic, bytes(key), bytes(value));
    }

    private static byte @Nullable [] bytes(@Nullable String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    private static void await(KafkaFuture<?> future) {
        future.toCompletionStage().toCompletableFuture().join();
    }

    @Override
    public synchronized void close() {
        if (process == null) {
            return;
        }
        try (process) {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }
}
