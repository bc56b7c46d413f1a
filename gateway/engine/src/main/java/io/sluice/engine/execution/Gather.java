package io.sluice.engine.execution;

import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Reads several partitions at once and returns their batches partition by partition, so that a result has the same
 * order on every run. The workers stay a bounded number of bytes ahead, so a slow reader slows the scan.
 *
 * <p>The first batch is read by the caller alone. A query that needs no more, as with a small LIMIT, then costs no
 * thread and touches no other partition. This object's lock guards all that the workers share.
 */
final class Gather implements SplitReader {
    private static final long BYTES_AHEAD_PER_WORKER = 4L * Batch.TARGET_BYTES;
    private static final long WAIT_MILLISECONDS = 100;

    private static final class Lane {
        final Deque<Batch> batches = new ArrayDeque<>();
        boolean done;

        @Nullable SluiceException failure;
    }

    private final List<Partition> partitions;
    private final List<Lane> lanes;
    private final QueryState state;
    private final Executor threads;
    private final Memory memory;

    private @Nullable SplitReader first;
    private boolean started;
    private boolean closed;
    private int head;
    private int unclaimed;
    private long bytesAhead;

    Gather(List<Partition> partitions, Execution execution) {
        this.partitions = new ArrayList<>(partitions);
        this.lanes = partitions.stream().map(partition -> new Lane()).toList();
        this.state = execution.state();
        this.threads = state.threads();
        this.memory = execution.memory().share("the rows that it reads ahead");
    }

    @Override
    public @Nullable Batch next() {
        if (first == null && !started) {
            first = partitions.get(0).open();
            Batch batch = first.next();
            if (batch != null) {
                return batch;
            }
            first.close();
            first = SplitReader.of(List.of());
        }
        if (first != null) {
            startWorkers(first);
        }
        return take();
    }

    private void startWorkers(SplitReader opened) {
        unclaimed = 1;
        partitions.set(0, () -> opened);
        threads.execute(() -> work(0));
        started = true;
        first = null;
        for (int worker = 1; worker < Math.min(state.parallelism(), partitions.size()); worker++) {
            threads.execute(() -> work(claim()));
        }
    }

    private synchronized @Nullable Batch take() {
        while (head < lanes.size()) {
            Lane lane = lanes.get(head);
            Batch batch = lane.batches.poll();
            if (batch != null) {
                bytesAhead -= Batches.weight(batch);
                memory.resize(bytesAhead);
                notifyAll();
                return batch;
            }
            if (lane.failure != null) {
                throw lane.failure;
            }
            if (lane.done) {
                head++;
                notifyAll();
            } else {
                pause();
            }
        }
        return null;
    }

    private void work(int firstIndex) {
        for (int index = firstIndex; index < lanes.size(); index = claim()) {
            SluiceException failure = null;
            try (SplitReader reader =
                    partitions.set(index, () -> SplitReader.of(List.of())).open()) {
                Batch batch;
                while (awaitRoom(index) && (batch = reader.next()) != null) {
                    offer(index, batch);
                    state.proceed();
                }
            } catch (RuntimeException | Error e) {
                failure = Failures.translate(e);
            }
            finish(index, failure);
        }
    }

    private synchronized int claim() {
        return closed ? lanes.size() : unclaimed++;
    }

    private synchronized boolean awaitRoom(int index) {
        state.checkCancelled();
        // The head may always add a batch, or the lanes behind it could hold all the room for ever.
        while (!closed && !(index == head && lanes.get(index).batches.size() < 2) && !hasRoom()) {
            pause();
        }
        return !closed;
    }

    private boolean hasRoom() {
        return bytesAhead <= BYTES_AHEAD_PER_WORKER * state.parallelism() && memory.hasSpare(Batch.TARGET_BYTES);
    }

    private synchronized void offer(int index, Batch batch) {
        if (batch.size() > 0 && !closed) {
            memory.reserve(Batches.weight(batch));
            lanes.get(index).batches.add(batch);
            bytesAhead += Batches.weight(batch);
            notifyAll();
        }
    }

    private synchronized void finish(int index, @Nullable SluiceException failure) {
        lanes.get(index).done = true;
        lanes.get(index).failure = failure;
        if (failure != null) {
            // The reader never gets past this lane.
            unclaimed = lanes.size();
        }
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // Each caller loops.
    private synchronized void pause() {
        try {
            wait(WAIT_MILLISECONDS);
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
        state.checkCancelled();
    }

    @Override
    public void close() {
        if (first != null) {
            first.close();
        }
        synchronized (this) {
            closed = true;
            lanes.forEach(lane -> lane.batches.clear());
            memory.close();
            notifyAll();
        }
    }
}
