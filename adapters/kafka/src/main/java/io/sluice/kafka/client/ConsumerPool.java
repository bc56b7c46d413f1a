package io.sluice.kafka.client;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Keeps consumers connected between reads, for a while. It never waits: the engine limits how many are in use. */
final class ConsumerPool implements AutoCloseable {
    private static final Duration IDLE_TIME = Duration.ofMinutes(2);
    private static final int MAX_IDLE = 16 + 2 * Runtime.getRuntime().availableProcessors();

    /** @param topicIds the topics that the consumer has read, whose metadata and fetched records it may still hold */
    record Lease(Consumer<ByteBuffer, ByteBuffer> consumer, ReadMode mode, Map<String, String> topicIds) {}

    private record Idle(Lease lease, long sinceNanos) {}

    private final Clients clients;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private int leased;
    private boolean sweepPending;
    private boolean closed;

    ConsumerPool(Clients clients) {
        this.clients = clients;
    }

    Lease lease(TopicId topic, ReadMode mode) {
        Lease lease = null;
        synchronized (this) {
            for (Idle candidate : idle) {
                if (candidate.lease.mode.equals(mode)
                        && topic.id().equals(candidate.lease.topicIds.getOrDefault(topic.name(), topic.id()))) {
                    idle.remove(candidate);
                    lease = candidate.lease;
                    break;
                }
            }
        }
        if (lease == null) {
            lease = new Lease(clients.consumer(mode), mode, new HashMap<>());
        }
        lease.topicIds.put(topic.name(), topic.id());
        synchronized (this) {
            leased++;
        }
        return lease;
    }

    /** Takes a consumer back. One that failed is closed, since it may hold an error for its next reader. */
    void release(Lease lease, boolean healthy) {
        boolean kept = healthy && unassign(lease);
        synchronized (this) {
            leased--;
            if (kept) {
                idle.addFirst(new Idle(lease, System.nanoTime()));
            }
        }
        if (kept) {
            evict(oldest -> closed || idle.size() > MAX_IDLE);
        } else {
            close(lease.consumer);
        }
    }

    synchronized int leased() {
        return leased;
    }

    synchronized int idle() {
        return idle.size();
    }

    /**
     * Drops the fetched records, but keeps the topic through a partition that cannot exist, for which nobody polls. A
     * consumer that is given a topic anew asks for its metadata, which doubles the time of a small read.
     */
    private static boolean unassign(Lease lease) {
        try {
            lease.consumer.assign(lease.consumer.assignment().stream()
                    .map(partition -> new TopicPartition(partition.topic(), -1))
                    .toList());
            return true;
        } catch (KafkaException broken) {
            return false;
        }
    }

    private void evict(Predicate<Idle> isUnwanted) {
        List<Idle> evicted = new ArrayList<>();
        synchronized (this) {
            while (!idle.isEmpty() && isUnwanted.test(idle.getLast())) {
                evicted.add(idle.removeLast());
            }
            if (!idle.isEmpty() && !sweepPending) {
                sweepPending = true;
                long left = IDLE_TIME.toNanos() - (System.nanoTime() - idle.getLast().sinceNanos);
                CompletableFuture.delayedExecutor(left, TimeUnit.NANOSECONDS).execute(this::sweep);
            }
        }
        evicted.forEach(entry -> close(entry.lease.consumer));
    }

    private void sweep() {
        synchronized (this) {
            sweepPending = false;
        }
        evict(oldest -> System.nanoTime() - oldest.sinceNanos >= IDLE_TIME.toNanos());
    }

    static void close(Consumer<?, ?> consumer) {
        // A consumer refuses to close on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        evict(oldest -> true);
    }
}
