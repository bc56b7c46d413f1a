package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.spill.Buckets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The held side of a join while it is read: in memory and in order as long as it fits, and from then on in buckets. */
final class HeldRows {
    private final Memory memory;
    private final Supplier<Buckets> newBuckets;
    private final Map<Integer, List<Batch>> byPartition = new TreeMap<>();
    private @Nullable Buckets buckets;

    HeldRows(Memory memory, Supplier<Buckets> newBuckets) {
        this.memory = memory;
        this.newBuckets = newBuckets;
    }

    void read(List<Partition> partitions, Execution execution) {
        execution.drain(partitions, (partition, batch) -> {
            Buckets overflow = keep(partition, batch);
            if (overflow != null) {
                overflow.add(batch);
            }
        });
    }

    /** Returns where the batch must go if it is not kept. */
    private synchronized @Nullable Buckets keep(int partition, Batch batch) {
        if (buckets == null && memory.tryReserve(JoinTable.cost(batch.retainedBytes(), batch.size()))) {
            byPartition.computeIfAbsent(partition, absent -> new ArrayList<>()).add(batch);
        } else if (buckets == null) {
            buckets = newBuckets.get();
            take().forEach(buckets::add);
            memory.resize(0);
        }
        return buckets;
    }

    /** Null if all rows are in memory. */
    synchronized @Nullable Buckets buckets() {
        return buckets;
    }

    synchronized List<Batch> take() {
        List<Batch> batches =
                byPartition.values().stream().flatMap(List::stream).toList();
        byPartition.clear();
        return batches;
    }
}
