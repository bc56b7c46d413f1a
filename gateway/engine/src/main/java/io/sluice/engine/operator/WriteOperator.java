package io.sluice.engine.operator;

import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import java.util.List;

/** The line of a write in EXPLAIN, above the queries that give its rows. It writes nothing itself. */
public record WriteOperator(String text, List<Operator> queries) implements Operator {
    @Override
    public List<DataType> types() {
        return List.of();
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        return new Stage(
                () -> text,
                queries.stream()
                        .map(query -> query.start(execution, Demand.ALL))
                        .toList(),
                List::of);
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return 0;
    }
}
