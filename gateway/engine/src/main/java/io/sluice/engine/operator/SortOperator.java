package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.execution.Partition;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** ORDER BY. Under a limit, each thread keeps only the best rows that it has seen. */
public record SortOperator(Operator input, List<Ordering> order, String text) implements Operator {
    /** Above this, keeping the best rows costs as much as sorting all. */
    private static final int MAX_TOP_ROWS = 1_000_000;

    @Override
    public List<DataType> types() {
        return input.types();
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        // A limit that follows another order, or a filter, says nothing of the rows that are needed here.
        OptionalLong limit =
                demand.values().isEmpty() && demand.order().isEmpty() ? demand.limit() : OptionalLong.empty();
        Stage below = input.start(execution, new Demand(Map.of(), order, limit));
        if (execution.settings().pushdown() && input.deliversOrder(order)) {
            return below;
        }
        boolean top = limit.isPresent() && limit.getAsLong() <= MAX_TOP_ROWS;
        return new Stage(() -> (top ? "Top " + limit.getAsLong() + " by " : "Sort by ") + text, List.of(below), () -> {
            List<Partition> partitions = below.partitions();
            if (top) {
                partitions = execution.drain(partitions, () -> new Best((int) limit.getAsLong(), execution)).stream()
                        .map(best -> Partition.of(best.compact()))
                        .toList();
            }
            Batch all = execution.collect(types(), partitions);
            return List.of(Partition.of(all, Ordering.sort(all, order, execution)));
        });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return input.estimateRows(execution, Demand.ALL);
    }

    private final class Best implements Consumer<Batch> {
        private final int limit;
        private final Execution execution;
        private final Memory memory;
        private final List<Batch> candidates = new ArrayList<>();
        private Batch sorted = Batch.EMPTY;
        private int candidateRows;

        Best(int limit, Execution execution) {
            this.limit = limit;
            this.execution = execution;
            this.memory = execution.memory().share();
        }

        @Override
        public void accept(Batch batch) {
            BadRows.requireNone(batch, Ordering.columns(order));
            Batch better = batch;
            if (sorted.size() == limit && limit > 0) {
                IntComparator toKept = Ordering.comparator(order, batch, sorted);
                int[] rows = IntStream.range(0, batch.size())
                        .filter(row -> toKept.compare(row, limit - 1) < 0)
                        .toArray();
                better = batch.select(rows, rows.length);
            }
            if (better.size() > 0) {
                memory.reserve(2 * better.retainedBytes());
                candidates.add(better);
                candidateRows += better.size();
            }
            if (candidateRows >= limit) {
                compact();
            }
        }

        Batch compact() {
            candidates.add(0, sorted);
            Batch all = Batch.concatenate(types(), candidates);
            sorted = all.select(Ordering.sort(all, order, execution), Math.min(limit, all.size()));
            candidates.clear();
            candidateRows = 0;
            memory.resize(2 * sorted.retainedBytes());
            return sorted;
        }
    }
}
