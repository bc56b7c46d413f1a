package io.sluice.engine.operator;

import io.sluice.api.scan.Constraint;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The top of a plan that follows a log. Its rows come in one partition, and need not end. */
public record StreamOperator(Operator input, Function<Execution, Set<Constraint>> starts) implements Operator {
    @Override
    public List<DataType> types() {
        return input.types();
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        execution.state().startStreamAt(starts.apply(execution));
        return input.start(execution, demand);
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return Double.POSITIVE_INFINITY;
    }
}
