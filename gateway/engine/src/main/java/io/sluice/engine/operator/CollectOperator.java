package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.ListVector;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import java.util.List;

/** One row, with an array of the input's only column. */
public record CollectOperator(Operator input) implements Operator {
    @Override
    public List<DataType> types() {
        return List.of(DataType.array(input.types().get(0)));
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        Stage below = input.start(execution, Demand.ALL);
        return new Stage(() -> "Collect", List.of(below), () -> {
            Batch all = execution.collect(input.types(), below.partitions());
            BadRows.requireNone(all);
            ListVector.Builder array = new ListVector.Builder(types().get(0), 1);
            array.child(0).appendAll(all.column(0), 0, all.size());
            array.endRow();
            return List.of(Partition.of(new Batch(1, List.of(array.build()))));
        });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return 1;
    }
}
