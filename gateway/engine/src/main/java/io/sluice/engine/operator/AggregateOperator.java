package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.Accumulator;
import io.sluice.engine.aggregate.Aggregation;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.hash.DistinctRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** GROUP BY on the first columns of its input. Each thread aggregates by itself, and the results are merged. */
public record AggregateOperator(Operator input, int keyCount, List<Aggregation> aggregations, String text)
        implements Operator {
    private static final int ROWS_PER_GROUP = 4;

    @Override
    public List<DataType> types() {
        List<DataType> types = new ArrayList<>(input.types().subList(0, keyCount));
        aggregations.forEach(aggregation -> types.add(aggregation.type()));
        return types;
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        Stage below = input.start(execution, Demand.ALL);
        return new Stage(() -> "Aggregate " + text, List.of(below), () -> {
            List<Groups> parts = execution.drain(below.partitions(), () -> new Groups(execution));
            Groups all = parts.get(0);
            parts.stream().skip(1).forEach(all::merge);
            return List.of(Partition.of(all.finish()));
        });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return keyCount == 0 ? 1 : input.estimateRows(execution, Demand.ALL) / ROWS_PER_GROUP;
    }

    private final class Groups implements Consumer<Batch> {
        private final Execution execution;
        private final Memory memory;
        private final DistinctRows keys = new DistinctRows(input.types().subList(0, keyCount));
        private final List<Accumulator> accumulators;

        Groups(Execution execution) {
            this.execution = execution;
            this.memory = execution.memory().share();
            this.accumulators = aggregations.stream()
                    .map(aggregation -> aggregation.start(execution))
                    .toList();
        }

        @Override
        public void accept(Batch batch) {
            BadRows.requireNone(batch);
            int[] groups = keys.add(BadRows.keep(batch, keyCount));
            for (int index = 0; index < accumulators.size(); index++) {
                aggregations.get(index).add(accumulators.get(index), groups, size(), batch);
            }
            account();
        }

        void merge(Groups other) {
            execution.state().checkCancelled();
            // Room for the worst case, in which no group is shared.
            memory.reserve(other.memory.used());
            int[] groups = keys.add(other.keys.finish());
            for (int index = 0; index < accumulators.size(); index++) {
                accumulators.get(index).merge(other.accumulators.get(index), groups, size());
            }
            other.memory.close();
            account();
        }

        Batch finish() {
            List<Vector> columns = new ArrayList<>(keys.finish().columns());
            for (int index = 0; index < accumulators.size(); index++) {
                VectorBuilder results = VectorBuilder.of(aggregations.get(index).type(), size());
                accumulators.get(index).finish(size(), results);
                columns.add(results.build());
            }
            Batch result = new Batch(size(), columns);
            memory.resize(result.retainedBytes());
            return result;
        }

        /** With no key there is one group, even of no rows. */
        private int size() {
            return keyCount == 0 ? 1 : keys.size();
        }

        private void account() {
            memory.resize(keys.retainedBytes()
                    + accumulators.stream()
                            .mapToLong(Accumulator::retainedBytes)
                            .sum());
        }
    }
}
