package io.sluice.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.write.DefinitionStore;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Definitions in the first partition of a compacted topic. All gateways write under one transactional id, so starting
 * an update fences any other. Only winners commit, and compaction therefore cannot change who won.
 */
public final class TopicStore implements DefinitionStore {
    /** After a longer pause, compaction may have removed a tombstone that was not read. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    private static final Duration CONTEST = Duration.ofSeconds(30);

    private final ClientSettings settings;
    private final Cluster cluster;
    private final TopicPartition partition;
    private final String subject;
    private @Nullable Consumer<ByteBuffer, ByteBuffer> consumer;
    private @Nullable Uuid topicId;
    private Map<String, String> entries = Map.of();
    private long position;
    private long readAtNanos;

    public TopicStore(ClientSettings settings, String topic) {
        this.settings = settings;
        this.cluster = new Cluster(settings);
        this.partition = new TopicPartition(topic, 0);
        this.subject = "the definitions in topic '" + topic + "'";
    }

    @Override
    public Map<String, String> read() {
        try {
            Uuid id = describe().map(TopicDescription::topicId).orElse(null);
            if (!Objects.equals(id, topicId) || System.nanoTime() - readAtNanos > LONGEST_PAUSE.toNanos()) {
                closeConsumer();
                entries = Map.of();
                position = 0;
                topicId = id;
            }
            if (id != null) {
                catchUp();
            }
            readAtNanos = System.nanoTime();
            return entries;
        } catch (KafkaException | ExecutionException | InterruptedException failure) {
            closeConsumer();
            throw new Failures(settings).of(failure, "read " + subject);
        }
    }

    private Optional<TopicDescription> describe() throws ExecutionException, InterruptedException {
        try {
            return Optional.ofNullable(cluster.admin()
                    .describeTopics(List.of(partition.topic()))
                    .allTopicNames()
                    .get()
                    .get(partition.topic()));
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private void catchUp() {
        if (consumer == null) {
            consumer = new Clients(settings).consumer(new ReadMode(true, false));
            consumer.assign(List.of(partition));
        }
        Consumer<ByteBuffer, ByteBuffer> reader = consumer;
        long end = Objects.requireNonNull(
                reader.endOffsets(List.of(partition), settings.timeout()).get(partition));
        if (end == position) {
            return;
        }
        Map<String, String> found = new HashMap<>(end < position ? Map.of() : entries);
        reader.seek(partition, end < position ? 0 : position);
        long deadline = System.nanoTime() + settings.timeout().toNanos();
        while (reader.position(partition, settings.timeout()) < end) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException();
            }
            for (ConsumerRecord<ByteBuffer, ByteBuffer> record : reader.poll(Duration.ofMillis(20))) {
                String key =
                        record.key() == null ? "" : UTF_8.decode(record.key()).toString();
                found.compute(
                        key,
                        (same, earlier) -> record.value() == null
                                ? null
                                : UTF_8.decode(record.value()).toString());
                deadline = System.nanoTime() + settings.timeout().toNanos();
            }
        }
        position = reader.position(partition, settings.timeout());
        entries = Map.copyOf(found);
    }

    @Override
    public void update(UnaryOperator<Map<String, String>> change) {
        long deadline = System.nanoTime() + CONTEST.toNanos();
        try {
            prepareTopic();
            for (int attempt = 1; !tryUpdate(change); attempt++) {
                if (System.nanoTime() - deadline > 0) {
                    throw new SluiceException(
                            ErrorCode.TOO_BUSY,
                            "Other gateways keep changing " + subject + ". Nothing was changed: try again");
                }
                Thread.sleep(ThreadLocalRandom.current().nextLong(200L * attempt));
            }
        } catch (KafkaException | ExecutionException | InterruptedException failure) {
            throw new Failures(settings).of(failure, "write " + subject);
        }
    }

    private void prepareTopic() throws ExecutionException, InterruptedException {
        if (describe().isEmpty()) {
            NewTopic topic = new NewTopic(partition.topic(), Optional.of(1), Optional.empty())
                    .configs(Map.of("cleanup.policy", "compact", "segment.bytes", String.valueOf(16 << 20)));
            try {
                cluster.admin().createTopics(List.of(topic)).all().get();
            } catch (ExecutionException failure) {
                if (!(failure.getCause() instanceof TopicExistsException)) {
                    throw failure;
                }
            }
            long deadline = System.nanoTime() + settings.timeout().toNanos();
            while (describe().isEmpty() && System.nanoTime() - deadline < 0) {
                Thread.sleep(20);
            }
        }
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, partition.topic());
        Config config = Objects.requireNonNull(
                cluster.admin().describeConfigs(List.of(resource)).all().get().get(resource));
        if (!"compact".equals(config.get("cleanup.policy").value())) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Kafka would delete " + subject + " in time. Set the topic's cleanup.policy to compact");
        }
    }

    /** False if another gateway started an update meanwhile, and this one therefore left nothing. */
    private boolean tryUpdate(UnaryOperator<Map<String, String>> change)
            throws ExecutionException, InterruptedException {
        Producer<String, String> producer =
                new KafkaProducer<>(producerSettings(), new StringSerializer(), new StringSerializer());
        try {
            producer.initTransactions();
            Map<String, String> before = read();
            if (topicId == null) {
                // This broker has not heard of the new topic yet, in which another gateway may have written.
                return false;
            }
            Map<String, String> after = change.apply(before);
            producer.beginTransaction();
            Future<RecordMetadata> last = null;
            for (String key : Sets.union(before.keySet(), after.keySet())) {
                if (!Objects.equals(before.get(key), after.get(key))) {
                    last = producer.send(new ProducerRecord<>(partition.topic(), 0, key, after.get(key)));
                }
            }
            if (last != null) {
                commit(producer, last.get().offset());
            }
            return true;
        } catch (KafkaException | ExecutionException failure) {
            if (isFenced(failure)) {
                return false;
            }
            throw failure;
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** Kafka acknowledges a commit before readers can see it, so this waits until they can. */
    private void commit(Producer<String, String> producer, long lastOffset) throws InterruptedException {
        try {
            producer.commitTransaction();
            long deadline = System.nanoTime() + settings.timeout().toNanos();
            for (var unused = read(); position <= lastOffset; unused = read()) {
                if (System.nanoTime() - deadline > 0) {
                    throw new TimeoutException();
                }
                Thread.sleep(5);
            }
        } catch (KafkaException | SluiceException failure) {
            if (isFenced(failure)) {
                throw failure;
            }
            throw new SluiceException(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "Kafka did not confirm the change of " + subject + ". SHOW TABLES tells whether it was made",
                    failure);
        }
    }

    private static boolean isFenced(Exception failure) {
        return Throwables.getCausalChain(failure).stream()
                .anyMatch(cause -> cause instanceof ProducerFencedException
                        || cause instanceof InvalidProducerEpochException
                        || cause instanceof InvalidTxnStateException);
    }

    private Map<String, Object> producerSettings() {
        int millis = Math.toIntExact(settings.timeout().toMillis());
        Map<String, Object> all = settings.forAdmin();
        all.putAll(Map.of(
                "transactional.id",
                "sluice-definitions-" + partition.topic(),
                "acks",
                "all",
                "enable.idempotence",
                true,
                "linger.ms",
                0,
                "max.block.ms",
                millis,
                "request.timeout.ms",
                millis,
                "delivery.timeout.ms",
                millis));
        return all;
    }

    private void closeConsumer() {
        Consumer<ByteBuffer, ByteBuffer> open = consumer;
        consumer = null;
        if (open != null) {
            // An interrupted thread could not close it.
            boolean wasInterrupted = Thread.interrupted();
            open.close();
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        try (cluster) {
            closeConsumer();
        }
    }
}
