package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import java.util.List;

public record ValuesOperator(List<DataType> types, Batch rows) implements Operator {
    @Override
    public Stage start(Execution execution, Demand demand) {
        return new Stage(() -> "Values: " + rows.size(), List.of(), () -> List.of(() -> SplitReader.of(List.of(rows))));
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return rows.size();
    }
}
