package io.sluice.engine.spill;

import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Batches;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.execution.Sizes;
import io.sluice.engine.hash.KeyTable;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows on disk, split by their keys, so that equal keys meet in one bucket. Any threads may add rows. */
public final class Buckets {
    /** How often a bucket may be split again. Each level has a hash function of its own. */
    public static final int LEVELS = 6;

    private static final int COUNT = 32;

    /** Rows are collected up to this size, so that each bucket gets them in blocks that are worth a write. */
    private static final int BUFFER_BYTES = Batch.TARGET_BYTES;

    private final List<DataType> types;
    private final List<Integer> keys;
    private final int level;
    private final Execution execution;
    private final Memory memory;
    private final SpillFile file;
    private final List<SpillFile.Run> runs;
    private final AtomicInteger unreleased;
    private List<Batch> buffer = new ArrayList<>();
    private long bufferBytes;

    /** With no keys there is one bucket. */
    public Buckets(List<DataType> types, List<Integer> keys, int level, Execution execution) {
        this.types = types;
        this.keys = keys;
        this.level = level;
        this.execution = execution;
        this.memory = execution.memory().share("the rows that it is writing to disk");
        this.file = new SpillFile(types, execution);
        this.runs =
                Stream.generate(file::newRun).limit(keys.isEmpty() ? 1 : COUNT).toList();
        this.unreleased = new AtomicInteger(runs.size());
    }

    /** Fails for a row that lacks a key. */
    public void add(Batch batch) {
        BadRows.requireNone(batch, keys);
        if (keys.isEmpty()) {
            runs.get(0).add(batch);
            return;
        }
        if (memory.reserveIfFree(cost(batch))) {
            flush(swap(batch));
            return;
        }
        // Another query has filled the pool. A small share still gets room, so the batch goes out by itself.
        flush(swap(null));
        try (Memory alone = memory.share()) {
            alone.reserve(cost(batch));
            write(List.of(batch));
        }
    }

    /** Twice its size, since writing copies it. */
    private static long cost(Batch batch) {
        return 2 * batch.retainedBytes();
    }

    /** Returns the batches that are due to be written, which the caller does while others go on adding. */
    private synchronized List<Batch> swap(@Nullable Batch batch) {
        if (batch != null) {
            buffer.add(batch);
            bufferBytes += batch.retainedBytes();
            if (bufferBytes < BUFFER_BYTES) {
                return List.of();
            }
        }
        List<Batch> full = buffer;
        buffer = new ArrayList<>();
        bufferBytes = 0;
        return full;
    }

    private void flush(List<Batch> buffered) {
        if (!buffered.isEmpty()) {
            write(buffered);
            memory.reserve(-buffered.stream().mapToLong(Buckets::cost).sum());
        }
    }

    private void write(List<Batch> batches) {
        Batch all = Batch.concatenate(types, batches);
        int[] hashes = KeyTable.hashes(Batches.columns(all, keys), level);
        List<IntArrayList> rows =
                Stream.generate(IntArrayList::new).limit(COUNT).toList();
        for (int row = 0; row < hashes.length; row++) {
            rows.get(hashes[row] & (COUNT - 1)).add(row);
        }
        IntToLongFunction sizes = Sizes.ofRows(all);
        for (int bucket = 0; bucket < COUNT; bucket++) {
            Batches.cut(all, rows.get(bucket).toIntArray(), sizes).forEachRemaining(runs.get(bucket)::add);
        }
    }

    /** Adds all rows of a bucket that is too large. */
    public Buckets addAll(Partition rows) {
        execution.read(rows.open(), this::add);
        return this;
    }

    /** The buckets, after the last row has been added. */
    public List<SpillFile.Run> finish() {
        flush(swap(null));
        return runs;
    }

    /** Says that one bucket is no longer needed. The file goes with the last. */
    public void release() {
        if (unreleased.decrementAndGet() == 0) {
            file.close();
        }
    }
}
