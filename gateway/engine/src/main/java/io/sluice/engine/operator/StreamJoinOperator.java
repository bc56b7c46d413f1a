package io.sluice.engine.operator;

import com.google.common.collect.AbstractIterator;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Batches;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Sizes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * An inner or outer join of a stream to a table that finds rows by key. Each batch looks its keys up anew, so it meets
 * the table as it is then, and nothing is held between batches. The rows keep the order of the stream.
 */
public record StreamJoinOperator(JoinOperator join, boolean streamIsLeft) implements Operator {
    private JoinOperator.Side stream() {
        return streamIsLeft ? join.left() : join.right();
    }

    private JoinOperator.Side table() {
        return streamIsLeft ? join.right() : join.left();
    }

    /** Whether the table can find the rows of a batch without a scan. */
    public boolean findsRowsByKey() {
        return !join.nullsMatch().contains(true) && table().input().isKeyedBy(table().keys());
    }

    @Override
    public List<DataType> types() {
        return join.types();
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return stream().input().estimateRows(execution, Demand.ALL);
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        int first = streamIsLeft ? 0 : table().width();
        Demand onStream = demand.through(
                column -> column >= first && column < first + stream().width() ? column - first : -1);
        Stage below = stream().input().start(execution, Demand.ALL.and(onStream.values()));
        return new Stage(
                () -> "Lookup join (" + join.type().lowerName + ", for each batch of the stream) on " + join.text(),
                () -> List.of(below, table().input().start(execution, Demand.ALL)),
                () -> below.partitions().stream()
                        .map(partition -> partition.expand(batch -> new Matches(batch, execution)))
                        .toList());
    }

    /** The output for one batch, in pieces, since each row can match any number. */
    private final class Matches extends AbstractIterator<Batch> {
        private final Execution execution;
        private final Batch batch;
        private final JoinTable found;
        private final int[] candidates;
        private final IntToLongFunction sizes;
        private final IntToLongFunction foundSizes;
        private int row;
        private int lastMatched = -1;

        Matches(Batch input, Execution outer) {
            execution = outer.forOneBatch();
            batch = BadRows.keep(input, stream().width());
            Demand keys = Demand.ALL.and(
                    new JoinTable(List.of(input), stream(), join.nullsMatch(), execution).keyValues(table().keys()));
            Batch rows = execution.collect(
                    table().input().types(),
                    table().input().start(execution, keys).partitions());
            execution.memory().resize(JoinTable.cost(rows.retainedBytes(), rows.size()));
            found = new JoinTable(List.of(rows), table(), join.nullsMatch(), execution);
            candidates = found.find(Batches.columns(input, stream().keys()));
            sizes = Sizes.ofRows(batch);
            foundSizes = Sizes.ofRows(found.rows());
        }

        @Override
        protected @Nullable Batch computeNext() {
            if (row == batch.size()) {
                execution.close();
                return endOfData();
            }
            IntArrayList rows = new IntArrayList();
            IntArrayList matches = new IntArrayList();
            int first = row;
            for (long bytes = 0;
                    row < batch.size()
                            && rows.size() + row - first < Batch.TARGET_ROWS
                            && bytes < Batch.TARGET_BYTES; ) {
                int match = candidates[row];
                if (match == JoinTable.NONE) {
                    row++;
                } else {
                    bytes += sizes.applyAsLong(row) + foundSizes.applyAsLong(match);
                    rows.add(row);
                    matches.add(match);
                    candidates[row] = found.next(match);
                }
            }
            Batch pairs = combine(rows, matches);
            int[] passed = join.residual().select(pairs, execution);
            return join.type() == JoinRelType.INNER
                    ? pairs.select(passed, passed.length)
                    : withUnmatched(first, rows, matches, passed);
        }

        /** Puts each finished row that has no match in its place among the pairs that passed. */
        private Batch withUnmatched(int first, IntArrayList rows, IntArrayList matches, int[] passed) {
            IntArrayList allRows = new IntArrayList();
            IntArrayList allMatches = new IntArrayList();
            int pair = 0;
            for (int current = first; current <= row; current++) {
                for (; pair < passed.length && rows.getInt(passed[pair]) == current; pair++) {
                    allRows.add(current);
                    allMatches.add(matches.getInt(passed[pair]));
                    lastMatched = current;
                }
                if (current < row && current != lastMatched) {
                    allRows.add(current);
                    allMatches.add(JoinTable.NONE);
                }
            }
            return combine(allRows, allMatches);
        }

        private Batch combine(IntArrayList rows, IntArrayList matches) {
            Batch streamed = batch.select(rows.toIntArray(), rows.size());
            Batch matched = found.rows().select(matches.toIntArray(), matches.size());
            return streamIsLeft ? BadRows.beside(streamed, matched) : BadRows.beside(matched, streamed);
        }
    }
}
