package io.sluice.kafka.client;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.SluiceException;
import io.sluice.api.scan.QueryContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * One Kafka transaction, for one thread. The producer's calls run on its slot's thread, so the caller can encode the
 * next records meanwhile, and can notice a cancel.
 */
public final class Transaction implements AutoCloseable {
    private static final int COMMIT_ATTEMPTS = 3;
    private static final int BATCH_OVERHEAD_BYTES = 61;

    /** The most that lengths and deltas add to a record or a header. */
    private static final int PART_OVERHEAD_BYTES = 36;

    /** How long a commit or an abort is awaited by a statement that wants to end. Either goes on without it. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** What the brokers answer for one topic's records. The producer calls it in the order of a partition's offsets. */
    private final class Receipts implements Callback {
        final TopicId topic;
        final Map<Integer, Visibility.Span> spans = new ConcurrentHashMap<>();

        Receipts(TopicId topic) {
            this.topic = topic;
        }

        @Override
        public void onCompletion(RecordMetadata record, @Nullable Exception error) {
            if (error != null) {
                refusal.compareAndSet(null, new Refusal(topic, error));
            } else if (record.hasOffset()) {
                Visibility.Span span = spans.get(record.partition());
                if (span == null) {
                    spans.put(record.partition(), new Visibility.Span(record.offset()));
                } else {
                    span.last = record.offset();
                }
            }
        }
    }

    private record Refusal(TopicId topic, Exception error) {}

    private final ProducerPool pool;
    private final ProducerPool.Slot slot;
    private final TopicId firstTopic;
    private final QueryContext context;
    private final Map<TopicId, Receipts> receipts = new HashMap<>();
    private final AtomicReference<@Nullable Refusal> refusal = new AtomicReference<>();

    /** Null until the transaction has begun. Only the slot's thread uses it. */
    private @Nullable Producer<byte[], byte[]> producer;

    private volatile Future<?> pending = CompletableFuture.completedFuture(true);
    private @Nullable Future<?> alarm;

    /** The commit or the abort. Whichever is asked for first is the only one. */
    private @Nullable Future<?> ending;

    private volatile boolean hasExpired;

    Transaction(ProducerPool pool, ProducerPool.Slot slot, TopicId firstTopic, QueryContext context) {
        this.pool = pool;
        this.slot = slot;
        this.firstTopic = firstTopic;
        this.context = context;
    }

    void open() {
        submit(() -> {
            Producer<byte[], byte[]> ready = slot.ready(firstTopic);
            ready.beginTransaction();
            producer = ready;
        });
        try {
            awaitPending();
        } catch (ExecutionException e) {
            throw pool.failures.ofStart(e, firstTopic);
        }
        // The statement may be busy elsewhere when the time is up, and other readers are waiting.
        alarm = pool.atTimeout(this::expire);
    }

    /** Waits until the producer has taken the records before these. */
    public void send(TopicFacts facts, List<ProducerRecord<byte[], byte[]>> records) {
        settle();
        TopicId topic = facts.topic();
        long maxBytes = facts.maxBatchBytes();
        Receipts callback = receipts.computeIfAbsent(topic, Receipts::new);
        submit(() -> {
            slot.remember(topic);
            Producer<byte[], byte[]> open = requireNonNull(producer);
            // A producer can split a batch that is too large for the topic in vain until it times out.
            boolean limitsBatches = maxBytes < pool.cluster.settings.producerBatchBytes();
            long unflushed = 0;
            for (ProducerRecord<byte[], byte[]> record : records) {
                if (limitsBatches) {
                    long size = mostBytesOf(record);
                    if (unflushed == 0 || unflushed + size > maxBytes) {
                        open.flush();
                        unflushed = BATCH_OVERHEAD_BYTES;
                    }
                    unflushed += size;
                }
                var unused = open.send(record, callback);
            }
        });
    }

    private static long mostBytesOf(ProducerRecord<byte[], byte[]> record) {
        long bytes = PART_OVERHEAD_BYTES + lengthOf(record.key()) + lengthOf(record.value());
        for (Header header : record.headers()) {
            bytes += PART_OVERHEAD_BYTES + Utf8.encodedLength(header.key()) + lengthOf(header.value());
        }
        return bytes;
    }

    private static long lengthOf(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    /** Returns once the transaction is committed, and as far as other transactions allow, visible. */
    public void commit() {
        settle();
        submit(() -> requireNonNull(producer).flush());
        settle();
        for (TopicId topic : receipts.keySet()) {
            pool.failures.checkIsSame(topic);
        }
        awaitCommit(startCommit());
        Map<TopicPartition, Visibility.Span> written = new HashMap<>();
        receipts.forEach((topic, answers) ->
                answers.spans.forEach((partition, span) -> written.put(topic.partition(partition), span)));
        pool.visibility.await(written, context);
    }

    private synchronized void submit(Runnable task) {
        checkIsOpen();
        pending = slot.submit(task);
    }

    private synchronized void checkIsOpen() {
        if (hasExpired) {
            throw pool.failures.ofExpiry();
        }
        checkState(ending == null, "The transaction has ended");
    }

    private void settle() {
        try {
            awaitPending();
        } catch (ExecutionException e) {
            checkNoRefusal();
            throw pool.failures.ofSend(e, firstTopic);
        }
        checkNoRefusal();
    }

    private void checkNoRefusal() {
        checkIsOpen();
        Refusal first = refusal.get();
        if (first != null) {
            throw pool.failures.ofSend(first.error, first.topic);
        }
    }

    private void awaitPending() throws ExecutionException {
        while (true) {
            context.checkCancelled();
            try {
                pending.get(ProducerPool.CANCEL_CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException | CancellationException notDone) {
                checkNoRefusal();
            } catch (InterruptedException e) {
                throw pool.failures.ofSend(e, firstTopic);
            }
        }
    }

    private synchronized Future<?> startCommit() {
        checkIsOpen();
        ending = slot.submit(() -> end(Transaction::commitPatiently));
        return ending;
    }

    /** After a timeout, asking again is the only call that Kafka allows. */
    private static void commitPatiently(Producer<byte[], byte[]> producer) {
        for (int attempt = 1; ; attempt++) {
            try {
                producer.commitTransaction();
                return;
            } catch (org.apache.kafka.common.errors.TimeoutException e) {
                if (attempt == COMMIT_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private void awaitCommit(Future<?> commit) {
        while (true) {
            try {
                Uninterruptibles.getUninterruptibly(commit, GRACE);
                return;
            } catch (ExecutionException e) {
                checkWasSent();
                throw pool.failures.ofCommit(e);
            } catch (TimeoutException slow) {
                try {
                    context.checkCancelled();
                } catch (SluiceException cancel) {
                    throw pool.failures.ofCommit(cancel);
                }
            }
        }
    }

    /** A producer with a refused record never asks for the commit. */
    private void checkWasSent() {
        Refusal first = refusal.get();
        if (first != null) {
            throw pool.failures.ofSend(first.error, first.topic);
        }
    }

    private synchronized void expire() {
        if (ending == null) {
            hasExpired = true;
            var unused = abortUnlessEnding();
        }
    }

    private synchronized Future<?> abortUnlessEnding() {
        if (ending == null) {
            pending.cancel(true);
            ending = slot.submit(() -> end(Producer::abortTransaction));
        }
        return ending;
    }

    /** Only a producer that has ended a transaction in good order is used again. */
    private void end(java.util.function.Consumer<Producer<byte[], byte[]>> call) {
        boolean isSound = false;
        try {
            if (producer != null) {
                call.accept(producer);
                isSound = refusal.get() == null;
            }
        } finally {
            try {
                if (!isSound) {
                    slot.discard();
                }
            } finally {
                pool.release(slot);
            }
        }
    }

    /** Aborts the transaction, unless its commit was asked for. */
    @Override
    public void close() {
        if (alarm != null) {
            alarm.cancel(false);
        }
        try {
            Uninterruptibles.getUninterruptibly(abortUnlessEnding(), GRACE);
        } catch (ExecutionException | TimeoutException e) {
            // What was not committed stays so, and the brokers abort it when its time is up.
        }
    }
}
