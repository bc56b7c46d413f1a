package io.sluice.engine.operator;

import com.google.common.collect.Iterators;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Batches;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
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
                    Iterator<Integer> rows = IntStream.range(0, batch.size()).iterator();
                    return Iterators.concat(Iterators.transform(rows, row -> run(batch, row, execution)));
                }));
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return input.estimateRows(execution, Demand.ALL);
    }

    private Iterator<Batch> run(Batch batch, int row, Execution outer) {
        Map<Integer, @Nullable Object> values = new HashMap<>();
        fields.forEach((field, column) -> values.put(field, batch.column(column).get(row)));
        outer.state().proceed();
        Batch found;
        try (Execution execution = outer.withOuterRow(name, values)) {
            found = execution.collect(
                    subquery.types(), subquery.start(execution, Demand.ALL).partitions());
        }
        BadRows.requireNone(found);
        if (found.size() == 0 && type == JoinRelType.LEFT) {
            found = found.select(new int[] {-1}, 1);
        }
        int count = type.projectsRight() ? found.size() : (found.size() > 0) == (type == JoinRelType.SEMI) ? 1 : 0;
        Batch kept = BadRows.keep(batch, width);
        Batch added = type.projectsRight() ? found : new Batch(count, List.of());
        long keptBytes = Sizes.of(kept, row);
        return Batches.pieces(count, index -> keptBytes + Sizes.of(added, index), (start, end) -> {
            int[] repeated = new int[end - start];
            Arrays.fill(repeated, row);
            return BadRows.beside(kept.select(repeated, repeated.length), added.slice(start, end));
        });
    }
}
