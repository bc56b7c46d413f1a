package io.sluice.kafka.client;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.scan.QueryContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/** The transactional producers of one schema. An id outlives its producer, so the brokers see only a few of them. */
public final class ProducerPool implements AutoCloseable {
    static final int MAX_TRANSACTIONS = 32;
    static final Duration CANCEL_CHECK_INTERVAL = Duration.ofMillis(20);

    private static final Duration IDLE_LIFE = Duration.ofMinutes(1);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);
    private static final ThreadFactory THREADS = new ThreadFactoryBuilder()
            .setNameFormat("sluice-kafka-writer-%d")
            .setDaemon(true)
            .build();

    /** A transactional id. Its producer's calls block, so they run in order on a thread of its own. */
    final class Slot {
        private final String id;
        private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
                0, 1, IDLE_LIFE.toMillis(), TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), THREADS);

        /** The topics whose partitions and sequence numbers the producer knows. */
        private final Map<String, TopicId> known = new HashMap<>();

        private volatile @Nullable Producer<byte[], byte[]> producer;
        private long releasedNanos;

        private Slot(String id) {
            this.id = id;
        }

        Future<?> submit(Runnable task) {
            return thread.submit(task);
        }

        /** A new producer also ends any transaction that the last one with this id left open. */
        Producer<byte[], byte[]> ready(TopicId topic) {
            if (!known.getOrDefault(topic.name(), topic).equals(topic)) {
                discard();
            }
            Producer<byte[], byte[]> current = producer;
            if (current == null) {
                current = cluster.clients.producer(id, settings.transactionTimeout());
                producer = current;
                current.initTransactions();
            }
            return current;
        }

        void remember(TopicId topic) {
            known.putIfAbsent(topic.name(), topic);
        }

        void discard() {
            Producer<byte[], byte[]> old = producer;
            producer = null;
            known.clear();
            if (old != null) {
                old.close(Duration.ZERO);
            }
        }
    }

    final Cluster cluster;
    final WriteSettings settings;
    final WriteFailures failures;
    final Visibility visibility;

    private final String idStart;
    private final Semaphore free = new Semaphore(MAX_TRANSACTIONS, true);
    private final List<Slot> slots = new ArrayList<>();
    private final Deque<Slot> idle = new ArrayDeque<>();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, THREADS);

    public ProducerPool(Cluster cluster, WriteSettings settings) {
        this.cluster = cluster;
        this.settings = settings;
        this.failures = new WriteFailures(cluster, settings);
        this.visibility = new Visibility(cluster);
        this.idStart = settings.idPrefix() + UUID.randomUUID() + "-";
        timer.setRemoveOnCancelPolicy(true);
        long sweep = IDLE_LIFE.toMillis() / 2;
        var unused = timer.scheduleWithFixedDelay(this::closeIdle, sweep, sweep, TimeUnit.MILLISECONDS);
    }

    /** Opens a transaction, whose first records are for this topic. */
    public Transaction begin(TopicId topic, QueryContext context) {
        Transaction transaction = new Transaction(this, lease(context), topic, context);
        try {
            transaction.open();
            return transaction;
        } catch (RuntimeException e) {
            transaction.close();
            throw e;
        }
    }

    /** Those that are connected, at work or not. */
    public synchronized int open() {
        return (int) slots.stream().filter(slot -> slot.producer != null).count();
    }

    Future<?> atTimeout(Runnable task) {
        return timer.schedule(task, settings.transactionTimeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    private Slot lease(QueryContext context) {
        long deadline = System.nanoTime() + settings.transactionTimeout().toNanos();
        try {
            while (!free.tryAcquire(CANCEL_CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                context.checkCancelled();
                if (System.nanoTime() - deadline > 0) {
                    throw new SluiceException(
                            ErrorCode.TOO_BUSY,
                            "%d statements are already writing to %s. Try again later"
                                    .formatted(MAX_TRANSACTIONS, cluster.settings));
                }
            }
        } catch (InterruptedException e) {
            throw cluster.failures.of(e, "write");
        }
        return take();
    }

    private synchronized Slot take() {
        if (timer.isShutdown()) {
            throw new SluiceException(
                    ErrorCode.SOURCE_UNAVAILABLE, "The connection to " + cluster.settings + " is closed");
        }
        if (idle.isEmpty()) {
            Slot slot = new Slot(idStart + slots.size());
            slots.add(slot);
            return slot;
        }
        return idle.pop();
    }

    synchronized void release(Slot slot) {
        slot.releasedNanos = System.nanoTime();
        idle.push(slot);
        free.release();
    }

    private synchronized void closeIdle() {
        for (Slot slot : idle) {
            if (slot.producer != null && System.nanoTime() - slot.releasedNanos > IDLE_LIFE.toNanos()) {
                var unused = slot.submit(slot::discard);
            }
        }
    }

    /** A producer that is given time to close aborts its open transaction. */
    @Override
    public void close() {
        List<Slot> all;
        synchronized (this) {
            timer.shutdownNow();
            all = List.copyOf(slots);
        }
        long deadline = System.nanoTime() + CLOSE_WAIT.toNanos();
        for (Slot slot : all) {
            Producer<byte[], byte[]> producer = slot.producer;
            if (producer != null) {
                producer.close(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
            }
        }
    }
}
