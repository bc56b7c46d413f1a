package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * Runs a subquery anew for each row of its input. The planner turns subqueries into joins, so this serves only those
 * that it cannot.
 *
 * @param fields for each field of the outer row that the subquery reads, its column in the input
 * @param width how many columns of the input are kept
 */
public record CorrelateOperator(
        JoinRelType type, Operator input, int width, String name, Map<Integer, Integer> fields, Operator subquery)
        implements Operator {
    @Override
    public List<DataType> types() {
        List<DataType> types = new ArrayList<>(input.types().subList(0, width));
        if (type.projectsRight()) {
            types.addAll(subquery.types());
        }
        return types;
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        return Stage.mapping(
                () -> "Subquery for each row (" + type.lowerName + ")",
                input.start(execution, Demand.ALL),
                partition -> partition.expand(batch -> {
                    BadRows.requireNone(batch, fields.values());
                    return IntStream.range(0, batch.size())
                            .mapToObj(row -> run(batch, row, execution))
                            .iterator();
                }));
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return input.estimateRows(execution, Demand.ALL);
    }

    private Batch run(Batch batch, int row, Execution outer) {
        Map<Integer, @Nullable Object> values = new HashMap<>();
        fields.forEach((field, column) -> values.put(field, batch.column(column).get(row)));
        Execution execution = outer.withOuterRow(name, values);
        Batch found;
        try {
            found = execution.collect(
                    subquery.types(), subquery.start(execution, Demand.ALL).partitions());
        } finally {
            execution.memory().close();
        }
        BadRows.requireNone(found);
        if (found.size() == 0 && type == JoinRelType.LEFT) {
            found = found.select(new int[] {-1}, 1);
        }
        int count = type.projectsRight() ? found.size() : (found.size() > 0) == (type == JoinRelType.SEMI) ? 1 : 0;
        int[] repeated = new int[count];
        Arrays.fill(repeated, row);
        Batch kept = BadRows.keep(batch, width).select(repeated, count);
        return type.projectsRight() ? BadRows.beside(kept, found) : kept;
    }
}
