package io.sluice.engine.operator;

import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import java.util.List;

/** UNION ALL. */
public record UnionOperator(List<Operator> inputs) implements Operator {
    @Override
    public List<DataType> types() {
        return inputs.get(0).types();
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        List<Stage> stages =
                inputs.stream().map(input -> input.start(execution, demand)).toList();
        return new Stage(
                () -> "Union",
                stages,
                () -> stages.stream()
                        .flatMap(stage -> stage.partitions().stream())
                        .toList());
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return inputs.stream()
                .mapToDouble(input -> input.estimateRows(execution, demand))
                .sum();
    }
}
