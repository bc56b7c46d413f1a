package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.window.WindowCall;
import io.sluice.engine.window.WindowRows;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Window functions that share their PARTITION BY and ORDER BY. The output is the kept columns, then the results. */
public record WindowOperator(
        Operator input,
        int width,
        List<Ordering> partitionBy,
        List<Ordering> orderBy,
        List<WindowCall> calls,
        String text)
        implements Operator {
    @Override
    public List<DataType> types() {
        List<DataType> types = new ArrayList<>(input.types().subList(0, width));
        calls.forEach(call -> types.add(call.type()));
        return types;
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        Stage below = input.start(execution, Demand.ALL);
        return new Stage(() -> "Window " + text, List.of(below), () -> {
            Batch all = execution.collect(input.types(), below.partitions());
            BadRows.requireNone(all);
            execution.memory().reserve(all.retainedBytes());
            List<Ordering> order =
                    Stream.concat(partitionBy.stream(), orderBy.stream()).toList();
            return List.of(
                    Partition.of(compute(all.select(Ordering.sort(all, order, execution), all.size()), execution)));
        });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return input.estimateRows(execution, Demand.ALL);
    }

    private Batch compute(Batch sorted, Execution execution) {
        List<VectorBuilder> results = calls.stream()
                .map(call -> VectorBuilder.of(call.type(), sorted.size()))
                .toList();
        IntComparator partitions = Ordering.comparator(partitionBy, sorted, sorted);
        int start = 0;
        for (int end = 1; end <= sorted.size(); end++) {
            if (end == sorted.size() || partitions.compare(start, end) != 0) {
                WindowRows rows = new WindowRows(sorted, start, end, orderBy);
                for (int call = 0; call < calls.size(); call++) {
                    calls.get(call).compute(rows, results.get(call), execution);
                }
                start = end;
            }
        }
        List<Vector> columns = new ArrayList<>(sorted.columns().subList(0, width));
        results.forEach(result -> columns.add(result.build()));
        return new Batch(sorted.size(), columns);
    }
}
