package io.sluice.kafka.client;

import com.google.common.base.Stopwatch;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The records of a topic's partitions as they come, for one thread. It has a consumer of its own, whose fetches wait
 * in the brokers until there is a record.
 */
public final class LogFollower implements AutoCloseable {
    /** A record ends a poll at once, so this only bounds how long a cancel or an aging sight of the id goes unnoticed. */
    private static final Duration POLL_TIME = Duration.ofMillis(100);

    /** A consumer carries on into a topic that was made again, so no record leaves on an older sight of the id. */
    private static final Duration ID_CHECK_AGE = Duration.ofMillis(250);

    /** A sight of this age is renewed beside the next poll, so that its records need not wait for a broker's answer. */
    private static final Duration ID_RENEWAL_AGE = Duration.ofMillis(120);

    private static final Duration PARTITION_CHECK_INTERVAL = Duration.ofSeconds(1);

    /** The cluster may be silent for this many timeouts, which outlasts a restart. */
    private static final int OUTAGE_TIMEOUTS = 60;

    private final Cluster cluster;
    private final TopicId topic;
    private final IntFunction<OffsetRange> wanted;
    private final boolean isBounded;
    private final Consumer<ByteBuffer, ByteBuffer> consumer;

    /** The partitions that are being read, with the offset at which each ends. */
    private final Map<TopicPartition, Long> ends = new HashMap<>();

    private final Stopwatch sinceAnswer = Stopwatch.createStarted();
    private List<ConsumerRecord<ByteBuffer, ByteBuffer>> unconfirmed = List.of();
    private @Nullable Future<?> renewal;
    private int partitions;

    /**
     * @param wanted the offsets to read of each partition, also of those that are added later
     * @param isBounded whether the records end when every known partition has reached the end of its range
     */
    public LogFollower(
            Cluster cluster,
            TopicId topic,
            int partitions,
            IntFunction<OffsetRange> wanted,
            boolean isBounded,
            ReadMode mode) {
        this.cluster = cluster;
        this.topic = topic;
        this.wanted = wanted;
        this.isBounded = isBounded;
        this.consumer = newConsumer(mode);
        extendTo(partitions);
        cluster.followers.add(this);
    }

    private Consumer<ByteBuffer, ByteBuffer> newConsumer(ReadMode mode) {
        Map<String, Object> settings = new HashMap<>(cluster.settings.forConsumer(mode));
        settings.put("fetch.min.bytes", 1);
        // However many partitions a broker has, one fetch holds as much as that of a scan.
        settings.putIfAbsent("fetch.max.bytes", Objects.requireNonNull(settings.get("max.partition.fetch.bytes")));
        try {
            return new KafkaConsumer<>(settings, new ByteBufferDeserializer(), new ByteBufferDeserializer());
        } catch (RuntimeException e) {
            throw cluster.failures.ofSetUp(e);
        }
    }

    /** The next records, grouped by partition; none if they have not come yet, or null at the end. */
    public @Nullable List<ConsumerRecord<ByteBuffer, ByteBuffer>> next() {
        if (unconfirmed.isEmpty()) {
            if (isBounded && ends.isEmpty()) {
                return null;
            }
            if (renewal == null || renewal.isDone()) {
                renewal = cluster.lookAhead(topic.name(), ID_RENEWAL_AGE);
            }
            unconfirmed = poll();
        }
        if (!checkTopic()) {
            return List.of();
        }
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = unconfirmed;
        unconfirmed = List.of();
        return records;
    }

    private List<ConsumerRecord<ByteBuffer, ByteBuffer>> poll() {
        try {
            long wait = ends.isEmpty() ? Long.MAX_VALUE : cluster.throttle.nanosToWait();
            if (wait > 0) {
                TimeUnit.NANOSECONDS.sleep(Math.min(wait, POLL_TIME.toNanos()));
                return List.of();
            }
            ConsumerRecords<ByteBuffer, ByteBuffer> polled = consumer.poll(POLL_TIME);
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = new ArrayList<>(polled.count());
            polled.forEach(records::add);
            if (cluster.throttle.isCapped()) {
                cluster.throttle.charge(
                        records.stream().mapToLong(RecordStream::sizeOf).sum());
            }
            if (isBounded && ends.entrySet().removeIf(end -> hasReached(end.getKey(), end.getValue()))) {
                consumer.assign(List.copyOf(ends.keySet()));
            }
            return records;
        } catch (OffsetOutOfRangeException e) {
            throw loss(e.offsetOutOfRangePartitions().entrySet().iterator().next());
        } catch (KafkaException | InterruptedException e) {
            throw cluster.failures.of(e, Cluster.reading(topic.name()));
        }
    }

    /** The last offsets can be commit markers or aborted records, so only the position tells. */
    private boolean hasReached(TopicPartition partition, long end) {
        try {
            return consumer.position(partition, Duration.ZERO) >= end;
        } catch (org.apache.kafka.common.errors.TimeoutException leaderIsChanging) {
            return false;
        }
    }

    /** Returns whether the cluster has answered that the topic is still the same. */
    private boolean checkTopic() {
        try {
            cluster.confirm(topic, unconfirmed.isEmpty() ? RecordStream.ID_CHECK_INTERVAL : ID_CHECK_AGE);
            if (sinceAnswer.elapsed().compareTo(PARTITION_CHECK_INTERVAL) > 0) {
                extendTo(cluster.countPartitions(topic.name(), ID_CHECK_AGE));
                sinceAnswer.reset().start();
            }
            return true;
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.UNKNOWN_TABLE) {
                cluster.confirm(topic, Duration.ZERO);
            } else if (e.code() != ErrorCode.SOURCE_UNAVAILABLE || !(e.getCause() instanceof RetriableException)) {
                throw e;
            }
            Duration patience = cluster.settings.timeout().multipliedBy(OUTAGE_TIMEOUTS);
            if (sinceAnswer.elapsed().compareTo(patience) > 0) {
                throw new SluiceException(
                        ErrorCode.SOURCE_UNAVAILABLE,
                        "Cannot follow topic '%s': %s has not answered for %d s. Resume after the last _offset that you got"
                                .formatted(topic.name(), cluster.settings, patience.toSeconds()),
                        e);
            }
            return false;
        }
    }

    private void extendTo(int count) {
        Map<TopicPartition, Long> starts = new HashMap<>();
        for (; partitions < count; partitions++) {
            OffsetRange range = wanted.apply(partitions);
            if (!range.isEmpty()) {
                starts.put(topic.partition(partitions), range.start());
                ends.put(topic.partition(partitions), range.end());
            }
        }
        if (!starts.isEmpty()) {
            consumer.assign(List.copyOf(ends.keySet()));
            starts.forEach(consumer::seek);
        }
    }

    private SluiceException loss(Map.Entry<TopicPartition, Long> position) {
        cluster.confirm(topic, Duration.ZERO);
        long start = cluster.bounds(List.of(position.getKey()), Cluster.reading(topic.name()))
                .get(0)
                .start();
        String place = "topic '%s', partition %d"
                .formatted(topic.name(), position.getKey().partition());
        return new SluiceException(
                ErrorCode.DATA_LOST,
                start > position.getValue()
                        ? "Offsets %d to %d of %s were deleted, by retention or on request, before the stream had read them. Resume at _offset %d, and read faster or keep the records longer"
                                .formatted(position.getValue(), start - 1, place, start)
                        : "The log of %s was cut back to before offset %d, which the stream had reached. Start the stream again"
                                .formatted(place, position.getValue()));
    }

    @Override
    public void close() {
        cluster.followers.remove(this);
        ConsumerPool.close(consumer);
    }
}
