package io.sluice.engine.operator;

import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.execution.QueryState;
import java.util.ArrayList;
import java.util.List;

/** EXPLAIN: the stages of this moment, a line each. With ANALYZE it runs them first. */
public record ExplainOperator(Operator query, boolean analyze) implements Operator {
    public ExplainOperator {
        if (analyze && query instanceof StreamOperator) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "EXPLAIN ANALYZE would wait for the end of a stream. Leave out ANALYZE or STREAM. SHOW QUERIES has the counters of a running stream");
        }
    }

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
            List<String> lines = new ArrayList<>(stage.explain(analyze));
            QueryState state = execution.state();
            if (analyze && state.rowsCached() + state.rowsSkipped() > 0) {
                lines.add("Cache: " + state.rowsCached() + " of " + state.rowsRead() + " rows read, and "
                        + state.rowsSkipped() + " skipped");
            }
            return List.of(Partition.of(Batch.ofRows(types(), Lists.transform(lines, List::of))));
        });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return 1;
    }
}
