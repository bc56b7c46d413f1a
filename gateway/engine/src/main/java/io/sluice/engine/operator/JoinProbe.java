package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;

/** Streams one side of a join past the table that holds the other. */
final class JoinProbe {
    private final JoinOperator join;
    private final boolean holdsLeft;
    private final JoinOperator.Side streamed;
    private final JoinTable table;
    private final Execution execution;
    private final boolean keepsStreamed;
    private final boolean keepsHeld;
    private final long heldRowBytes;

    /** Threads only ever set these, and they are read after all have finished. */
    private final boolean[] heldMatched;

    JoinProbe(JoinOperator join, boolean holdsLeft, JoinTable table, Execution execution) {
        this.join = join;
        this.holdsLeft = holdsLeft;
        this.streamed = holdsLeft ? join.right() : join.left();
        this.table = table;
        this.execution = execution;
        boolean keepsLeft = join.type().generatesNullsOnRight();
        boolean keepsRight = join.type().generatesNullsOnLeft();
        this.keepsStreamed = holdsLeft ? keepsRight : keepsLeft;
        this.keepsHeld = holdsLeft ? keepsLeft : keepsRight;
        this.heldMatched = new boolean[keepsHeld ? table.rows().size() : 0];
        this.heldRowBytes =
                table.rows().retainedBytes() / Math.max(1, table.rows().size());
    }

    List<Partition> partitions(List<Partition> inputs) {
        List<Partition> joined =
                inputs.stream().map(input -> input.expand(Pairs::new)).toList();
        if (!keepsHeld) {
            return joined;
        }
        Partition matched = () -> execution.gather(joined);
        return List.of(matched.then(() -> unmatchedHeldRows().open()));
    }

    private Partition unmatchedHeldRows() {
        int[] rows = IntStream.range(0, heldMatched.length)
                .filter(row -> !heldMatched[row])
                .toArray();
        Batch none = Batch.concatenate(streamed.input().types().subList(0, streamed.width()), List.of());
        return Partition.of(table.rows(), rows).map(held -> combine(nulls(none, held.size()), held));
    }

    private static Batch nulls(Batch like, int count) {
        int[] rows = new int[count];
        Arrays.fill(rows, JoinTable.NONE);
        return like.select(rows, count);
    }

    private Batch combine(Batch streamedRows, Batch heldRows) {
        return holdsLeft ? BadRows.beside(heldRows, streamedRows) : BadRows.beside(streamedRows, heldRows);
    }

    /** The output for one streamed batch, in pieces, since each row can match any number. */
    private final class Pairs implements Iterator<Batch> {
        private final Batch batch;
        private final int[] candidates;
        private final boolean[] matched;
        private final int capacity;
        private int row;
        private boolean finished;

        Pairs(Batch input) {
            BadRows.requireNone(input, streamed.keys());
            batch = BadRows.keep(input, streamed.width());
            candidates = table.find(new Batch(
                    input.size(), streamed.keys().stream().map(input::column).toList()));
            matched = new boolean[input.size()];
            capacity = Partition.rowsPerBatch(heldRowBytes + batch.retainedBytes() / batch.size());
        }

        @Override
        public boolean hasNext() {
            return !finished;
        }

        @Override
        public Batch next() {
            if (row < batch.size()) {
                return nextMatches();
            }
            finished = true;
            boolean wanted = join.type() == JoinRelType.SEMI;
            if (join.type().projectsRight() && !keepsStreamed) {
                return Batch.EMPTY;
            }
            int[] rows = IntStream.range(0, matched.length)
                    .filter(index -> matched[index] == wanted)
                    .toArray();
            Batch selected = batch.select(rows, rows.length);
            return keepsStreamed ? combine(selected, nulls(table.rows(), rows.length)) : selected;
        }

        private Batch nextMatches() {
            boolean onlyTests = !join.type().projectsRight();
            boolean oneIsEnough = onlyTests && join.residual().isAlwaysTrue();
            int[] streamedRows = new int[capacity];
            int[] heldRows = new int[capacity];
            int count = 0;
            while (row < batch.size() && count < capacity) {
                int held = candidates[row];
                if (held == JoinTable.NONE || (onlyTests && matched[row])) {
                    row++;
                } else {
                    streamedRows[count] = row;
                    heldRows[count++] = held;
                    candidates[row] = oneIsEnough ? JoinTable.NONE : table.next(held);
                }
            }
            Batch pairs =
                    combine(batch.select(streamedRows, count), table.rows().select(heldRows, count));
            int[] passed = join.residual().select(pairs, execution);
            for (int pair : passed) {
                matched[streamedRows[pair]] = true;
                if (keepsHeld) {
                    heldMatched[heldRows[pair]] = true;
                }
            }
            Batch result = passed.length == count ? pairs : pairs.select(passed, passed.length);
            if (onlyTests) {
                // The pair is not passed on, so a value that it lacks can be reported only here.
                BadRows.requireNone(result);
                return Batch.EMPTY;
            }
            return result;
        }
    }
}
