package io.sluice.engine.operator;

import com.google.common.collect.AbstractIterator;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.spill.Buckets;
import io.sluice.engine.spill.SpillFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A join whose held side does not fit in memory. Both sides are on disk in buckets, and each pair of buckets is joined
 * by itself. A held bucket that is still too large is split again. Where that cannot help, because most rows have one
 * key or there is no key, it is held a part at a time, and the other bucket is read once for each part.
 */
record SpilledJoin(JoinOperator join, boolean holdsLeft, Execution execution) {
    Buckets newBuckets(boolean forHeld, int level) {
        JoinOperator.Side side = side(forHeld);
        return new Buckets(side.input().types(), side.keys(), level, execution);
    }

    private JoinOperator.Side side(boolean held) {
        return held == holdsLeft ? join.left() : join.right();
    }

    List<Partition> partitions(Buckets held, Buckets streamed, int level) {
        List<SpillFile.Run> heldRuns = held.finish();
        List<SpillFile.Run> streamedRuns = streamed.finish();
        long allRows = heldRuns.stream().mapToLong(SpillFile.Run::rows).sum();
        return IntStream.range(0, heldRuns.size())
                .mapToObj(bucket -> {
                    SpillFile.Run run = heldRuns.get(bucket);
                    boolean splits = run.rows() > 1 && run.rows() <= allRows / 2 && level + 1 < Buckets.LEVELS;
                    Partition joined = () -> open(run, streamedRuns.get(bucket), splits, level);
                    return joined.closing(held::release).closing(streamed::release);
                })
                .toList();
    }

    private SplitReader open(SpillFile.Run held, SpillFile.Run streamed, boolean splits, int level) {
        Memory memory = execution.memory().share("a part of a join");
        if (!memory.tryResize(JoinTable.cost(held.bytes(), held.rows())) && splits) {
            return Partition.inTurn(partitions(
                            newBuckets(true, level + 1).addAll(held),
                            newBuckets(false, level + 1).addAll(streamed),
                            level + 1)
                    .iterator());
        }
        Partition joined = () -> Partition.inTurn(new Passes(held.open(), streamed, memory));
        return joined.closing(memory::close).open();
    }

    /** One pass over the streamed rows for each part of the held ones. There is always one. */
    private final class Passes extends AbstractIterator<Partition> {
        private final SplitReader held;
        private final SpillFile.Run streamed;
        private final Memory memory;
        private final List<BitSet> matched = new ArrayList<>();
        private @Nullable Batch next;
        private boolean done;

        Passes(SplitReader held, SpillFile.Run streamed, Memory memory) {
            this.held = held;
            this.streamed = streamed;
            this.memory = memory;
            this.next = held.next();
        }

        @Override
        protected @Nullable Partition computeNext() {
            if (done) {
                return endOfData();
            }
            List<Batch> part = new ArrayList<>();
            long marks = streamed.rows() / Byte.SIZE;
            for (long cost = marks; next != null; next = held.next()) {
                cost += JoinTable.cost(next.retainedBytes(), next.size());
                if (cost > memory.used() && !memory.tryResize(cost)) {
                    if (!part.isEmpty()) {
                        break;
                    }
                    memory.resize(cost);
                }
                part.add(next);
            }
            done = next == null;
            JoinTable table = new JoinTable(part, side(true), join.nullsMatch(), execution);
            return new JoinProbe(join, holdsLeft, table, execution).pass(streamed, matched, done);
        }
    }
}
