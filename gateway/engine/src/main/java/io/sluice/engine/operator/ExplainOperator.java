package io.sluice.engine.operator;

import com.google.common.collect.Lists;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import java.util.List;

/** EXPLAIN: the stages of this moment, a line each. With ANALYZE it runs them first. */
public record ExplainOperator(Operator query, boolean analyze) implements Operator {
    @Override
    public List<DataType> types() {
        return List.of(DataType.VARCHAR);
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        Stage stage = query.start(execution, Demand.ALL);
        return new Stage(() -> "Explain", List.of(stage), () -> {
            if (analyze) {
                execution.read(execution.gather(stage.partitions()), BadRows::requireNone);
            }
            return List.of(Partition.of(Batch.ofRows(types(), Lists.transform(stage.explain(analyze), List::of))));
        });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return 1;
    }
}
