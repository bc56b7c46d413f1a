package io.sluice.kafka.client;

import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** One Kafka cluster, for all threads. It connects on first use. */
public final class Cluster implements AutoCloseable {
    /** How old the last sight of a topic's id may be when a call that went by its name ends. */
    public static final Duration LAST_ID_CHECK_AGE = Duration.ofMillis(50);

    record Sighting(TopicId topic, int partitions, List<Integer> led, boolean mayCheck, long nanos) {
        List<TopicPartition> ledPartitions() {
            return led.stream().map(topic::partition).toList();
        }
    }

    /** @param mayCheck whether the topic has an id, and lets this user read its records and its settings */
    record Observation(Snapshot snapshot, boolean mayCheck) {}

    private record PendingBounds(
            List<TopicPartition> partitions,
            Future<Map<TopicPartition, ListOffsetsResultInfo>> starts,
            Future<Map<TopicPartition, ListOffsetsResultInfo>> ends,
            Future<Map<TopicPartition, ListOffsetsResultInfo>> stable) {}

    final ClientSettings settings;
    final Failures failures;
    final Clients clients;
    final ConsumerPool consumers;
    final Throttle throttle;
    final Set<LogFollower> followers = ConcurrentHashMap.newKeySet();

    private final Map<String, Sighting> sightings = new ConcurrentHashMap<>();
    private final LogCheck check = new LogCheck(this);
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("sluice-kafka-%d")
            .setDaemon(true)
            .build());
    private @Nullable Admin admin;
    private boolean closed;

    public Cluster(ClientSettings settings) {
        this.settings = settings;
        this.failures = new Failures(settings);
        this.clients = new Clients(settings);
        this.consumers = new ConsumerPool(clients);
        this.throttle = new Throttle(settings.maxBytesPerSecond());
    }

    public synchronized Admin admin() {
        if (closed) {
            throw new SluiceException(ErrorCode.SOURCE_UNAVAILABLE, "The connection to " + settings + " is closed");
        }
        if (admin == null) {
            admin = clients.admin();
        }
        return admin;
    }

    /** Waits for a call, which ends by the configured timeout. If it fails, the error says "Cannot " and the action. */
    public <T> T await(Future<T> call, String action) {
        try {
            return call.get();
        } catch (ExecutionException | InterruptedException e) {
            throw failures.of(e, action);
        }
    }

    /** Without Kafka's internal topics, and without those that this user may not describe. */
    public Set<String> topicNames() {
        Set<String> names = await(admin().listTopics().names(), "list the topics");
        sightings.keySet().retainAll(names);
        check.retain(names);
        return names;
    }

    public @Nullable String id() {
        return await(admin().describeCluster().clusterId(), "learn the cluster's id");
    }

    /** The topic that had this name at most {@code maxAge} ago. */
    public TopicId identify(String name, Duration maxAge) {
        return sight(name, maxAge).topic;
    }

    int countPartitions(String name, Duration maxAge) {
        return sight(name, maxAge).partitions;
    }

    private Sighting sight(String name, Duration maxAge) {
        Sighting last = recentSighting(name, maxAge);
        return last != null ? last : sight(name);
    }

    private @Nullable Sighting recentSighting(String name, Duration maxAge) {
        Sighting last = sightings.get(name);
        return last != null && System.nanoTime() - last.nanos < maxAge.toNanos() ? last : null;
    }

    /** Renews an older sight of the topic without waiting. A failure leaves it old, so the next to need it asks again. */
    Future<?> lookAhead(String name, Duration maxAge) {
        if (recentSighting(name, maxAge) != null) {
            return CompletableFuture.completedFuture(name);
        }
        return describe(name).thenApply(answer -> sight(name, CompletableFuture.completedFuture(answer)));
    }

    /** Fails a reader whose topic was deleted, or made again, more than {@code maxAge} ago. */
    public void confirm(TopicId topic, Duration maxAge) {
        if (!exists(topic, maxAge)) {
            throw new SluiceException(
                    ErrorCode.DATA_LOST, "Topic '" + topic.name() + "' was deleted while the query was reading it");
        }
    }

    boolean exists(TopicId topic, Duration maxAge) {
        try {
            return identify(topic.name(), maxAge).equals(topic);
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.UNKNOWN_TABLE) {
                throw e;
            }
            return false;
        }
    }

    Sighting sight(String name) {
        return sight(name, describe(name));
    }

    private KafkaFuture<Map<String, TopicDescription>> describe(String name) {
        return admin().describeTopics(List.of(name), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                .allTopicNames();
    }

    private Sighting sight(String name, Future<Map<String, TopicDescription>> pending) {
        TopicDescription description =
                await(pending, reading(name)).values().iterator().next();
        Set<AclOperation> allowed = description.authorizedOperations();
        Sighting sighting = new Sighting(
                new TopicId(name, String.valueOf(description.topicId())),
                description.partitions().size(),
                description.partitions().stream()
                        .filter(Cluster::hasLeader)
                        .map(TopicPartitionInfo::partition)
                        .toList(),
                allowed != null
                        && allowed.containsAll(Set.of(AclOperation.READ, AclOperation.DESCRIBE_CONFIGS))
                        && description.topicId() != null
                        && !description.topicId().equals(Uuid.ZERO_UUID),
                System.nanoTime());
        sightings.put(name, sighting);
        return sighting;
    }

    public static boolean hasLeader(TopicPartitionInfo info) {
        return info.leader() != null && !info.leader().isEmpty();
    }

    /** What the last {@link Observation} of the topic said. */
    boolean mayCheck(String name) {
        Sighting last = sightings.get(name);
        return last != null && last.mayCheck;
    }

    /** A snapshot for a query that uses the cache. It gives each partition's {@link Snapshot#lineage}. */
    public Snapshot checkedSnapshot(String name) {
        return check.snapshot(name);
    }

    /** Waits for no partition that lacks a leader, unless all do. */
    public Snapshot snapshot(String name) {
        return observe(name).snapshot;
    }

    Observation observe(String name) {
        // A topic has nearly always stayed as it was, so all questions leave together.
        Future<Map<String, TopicDescription>> description = describe(name);
        Sighting last = sightings.get(name);
        PendingBounds guessed = last == null ? null : askForBounds(last.ledPartitions());
        Sighting sighting = sight(name, description);
        boolean isSame = last != null && last.topic.equals(sighting.topic) && last.led.equals(sighting.led);
        List<Snapshot.Bounds> known =
                bounds(guessed != null && isSame ? guessed : askForBounds(sighting.ledPartitions()), reading(name));
        if (!identify(name, LAST_ID_CHECK_AGE).equals(sighting.topic)) {
            return observe(name);
        }
        List<Snapshot.Bounds> all = new ArrayList<>(Collections.nCopies(sighting.partitions, Snapshot.Bounds.UNKNOWN));
        for (int index = 0; index < known.size(); index++) {
            all.set(sighting.led.get(index), known.get(index));
        }
        if (known.isEmpty()) {
            for (int partition = 0; partition < all.size(); partition++) {
                all.set(partition, awaitLeader(sighting.topic, partition));
            }
        }
        return new Observation(new Snapshot(sighting.topic, List.copyOf(all), null), sighting.mayCheck);
    }

    /** The bounds of a partition that had no leader, if it gets one within the timeout. */
    public Snapshot.Bounds awaitLeader(TopicId topic, int partition) {
        try {
            return bounds(List.of(topic.partition(partition)), reading(topic.name()))
                    .get(0);
        } catch (SluiceException e) {
            if (!(e.getCause() instanceof TimeoutException)) {
                throw e;
            }
            throw new SluiceException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "Cannot %s: partition %d has no leader. See system.partitions"
                            .formatted(reading(topic.name()), partition),
                    e);
        }
    }

    public List<Snapshot.Bounds> bounds(List<TopicPartition> partitions, String action) {
        return bounds(askForBounds(partitions), action);
    }

    private PendingBounds askForBounds(List<TopicPartition> partitions) {
        return new PendingBounds(
                partitions,
                lookUp(partitions, OffsetSpec.earliest(), true),
                lookUp(partitions, OffsetSpec.latest(), true),
                lookUp(partitions, OffsetSpec.latest(), false));
    }

    private List<Snapshot.Bounds> bounds(PendingBounds pending, String action) {
        Map<TopicPartition, Long> stable = new HashMap<>(offsets(await(pending.stable, action)));
        Map<TopicPartition, ListOffsetsResultInfo> lasts = await(pending.ends, action);
        Map<TopicPartition, Long> starts = offsets(await(pending.starts, action));
        Map<TopicPartition, Long> ends = offsets(lasts);
        // Only a stable offset that is taken after the end, and is still below it, shows an open transaction. In the
        // other order, any write in between would look like one.
        List<TopicPartition> behind = pending.partitions.stream()
                .filter(partition -> stable.getOrDefault(partition, 0L) < ends.getOrDefault(partition, 0L))
                .toList();
        if (!behind.isEmpty()) {
            stable.putAll(offsets(await(lookUp(behind, OffsetSpec.latest(), false), action)));
        }
        List<Snapshot.Bounds> bounds = new ArrayList<>();
        for (TopicPartition partition : pending.partitions) {
            long end = ends.getOrDefault(partition, 0L);
            bounds.add(new Snapshot.Bounds(
                    starts.getOrDefault(partition, 0L),
                    Math.min(end, stable.getOrDefault(partition, 0L)),
                    end,
                    Optional.ofNullable(lasts.get(partition))
                            .flatMap(ListOffsetsResultInfo::leaderEpoch)
                            .orElse(Snapshot.Bounds.NO_EPOCH)));
        }
        return bounds;
    }

    public Map<TopicPartition, Long> ends(Collection<TopicPartition> partitions, String action) {
        return offsets(await(lookUp(partitions, OffsetSpec.latest(), true), action));
    }

    /** Where the oldest open transaction of each partition begins, or else its end. */
    Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions, String action) {
        return offsets(await(lookUp(partitions, OffsetSpec.latest(), false), action));
    }

    /**
     * For each partition, an offset before which every record is older than the time, or {@link Long#MAX_VALUE} if all
     * of them are. The snapshot must be older than this call.
     */
    public Map<Integer, Long> offsetsForTime(Snapshot snapshot, Collection<Integer> partitions, long epochMillis) {
        TopicId topic = snapshot.topic();
        Map<Integer, Long> found = new HashMap<>();
        List<TopicPartition> doubtful = new ArrayList<>();
        List<TopicPartition> asked = partitions.stream().map(topic::partition).toList();
        offsets(await(lookUp(asked, OffsetSpec.forTimestamp(epochMillis), true), reading(topic.name())))
                .forEach((partition, offset) -> {
                    found.put(partition.partition(), offset < 0 ? Long.MAX_VALUE : offset);
                    if (offset < 0
                            && snapshot.partitions().get(partition.partition()).start() > 0) {
                        doubtful.add(partition);
                    }
                });
        // A broker searches only the first segment that ever held so late a time. If that record has been deleted, it
        // finds nothing, although later segments can hold more.
        notAllOlder(doubtful, epochMillis, reading(topic.name()))
                .forEach(partition -> found.put(partition.partition(), 0L));
        return found;
    }

    private List<TopicPartition> notAllOlder(List<TopicPartition> partitions, long epochMillis, String action) {
        try {
            return await(lookUp(partitions, OffsetSpec.maxTimestamp(), true), action).entrySet().stream()
                    .filter(newest ->
                            newest.getValue().offset() < 0 || newest.getValue().timestamp() >= epochMillis)
                    .map(Map.Entry::getKey)
                    .toList();
        } catch (SluiceException e) {
            if (e.getCause() instanceof UnsupportedVersionException) {
                return partitions;
            }
            throw e;
        }
    }

    /** Applies a function that waits on the cluster to some items at a time, and stops at the first failure. */
    public <T, R> List<R> inParallel(List<T> items, int parallelism, Function<T, R> function) {
        AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
        AtomicInteger next = new AtomicInteger();
        Runnable work = () -> {
            try {
                for (int index; (index = next.getAndIncrement()) < items.size(); ) {
                    results.set(index, function.apply(items.get(index)));
                }
            } finally {
                next.set(items.size());
            }
        };
        List<Future<?>> workers = new ArrayList<>();
        for (int worker = 0; worker < Math.min(parallelism, items.size()); worker++) {
            workers.add(threads.submit(work));
        }
        try {
            workers.forEach(worker -> await(worker, "read"));
        } finally {
            workers.forEach(worker -> worker.cancel(true));
        }
        return IntStream.range(0, items.size()).mapToObj(results::get).toList();
    }

    public Duration timeout() {
        return settings.timeout();
    }

    public int consumersInUse() {
        return consumers.leased() + followers.size();
    }

    public int idleConsumers() {
        return consumers.idle();
    }

    static String reading(String topic) {
        return "read topic '" + topic + "'";
    }

    private Future<Map<TopicPartition, ListOffsetsResultInfo>> lookUp(
            Collection<TopicPartition> partitions, OffsetSpec spec, boolean uncommitted) {
        return admin().listOffsets(
                        partitions.stream().collect(toMap(partition -> partition, partition -> spec)),
                        new ListOffsetsOptions(
                                uncommitted ? IsolationLevel.READ_UNCOMMITTED : IsolationLevel.READ_COMMITTED))
                .all();
    }

    private static Map<TopicPartition, Long> offsets(Map<TopicPartition, ListOffsetsResultInfo> results) {
        return results.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, result -> result.getValue().offset()));
    }

    @Override
    public synchronized void close() {
        closed = true;
        threads.shutdownNow();
        consumers.close();
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
