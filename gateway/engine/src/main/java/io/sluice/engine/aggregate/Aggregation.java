package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.LongVector;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A call of an aggregate function in a plan.
 *
 * @param arguments columns of the input
 * @param filter a column that must be true for a row to count, or -1
 */
public record Aggregation(
        DataType type, List<Integer> arguments, int filter, Function<Execution, Accumulator> accumulators) {
    public Accumulator start(Execution execution) {
        return accumulators.apply(execution);
    }

    public void add(Accumulator accumulator, int[] groups, int groupCount, Batch batch) {
        Batch values =
                new Batch(batch.size(), arguments.stream().map(batch::column).toList());
        if (filter < 0) {
            accumulator.add(groups, groupCount, values);
            return;
        }
        LongVector wanted = (LongVector) batch.column(filter);
        int[] rows = IntStream.range(0, batch.size())
                .filter(row -> wanted.getLong(row) != 0)
                .toArray();
        accumulator.add(
                Arrays.stream(rows).map(row -> groups[row]).toArray(), groupCount, values.select(rows, rows.length));
    }
}
