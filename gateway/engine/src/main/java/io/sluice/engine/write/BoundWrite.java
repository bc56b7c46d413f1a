package io.sluice.engine.write;

import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.GivenValue;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Bindings;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.execution.QueryState;
import io.sluice.engine.operator.Demand;
import io.sluice.engine.plan.Plan;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A write with the values of one run.
 *
 * @param given the parameters as the client sent them
 * @param bindings for the plan's queries
 */
public record BoundWrite(WritePlan plan, List<@Nullable Object> given, Bindings bindings) {
    /** Whether the rows depend on no table, so that they can be made before anything is written. */
    boolean isConstant() {
        return plan.isListed()
                && (plan.queries().isEmpty() || plan.reads().findAny().isEmpty());
    }

    /** The rows of VALUES, each in the types of its columns. */
    List<List<@Nullable Object>> listedRows(QueryState state) {
        List<Batch> results = new ArrayList<>();
        for (Plan query : plan.queries()) {
            try (Execution execution = Execution.partOf(state, bindings)) {
                Batch result = execution.collect(
                        query.root().types(),
                        query.root().start(execution, Demand.ALL).partitions());
                BadRows.requireNone(result);
                results.add(result);
            }
        }
        List<List<@Nullable Object>> rows = new ArrayList<>(plan.rows().size());
        for (List<Cell> cells : plan.rows()) {
            List<@Nullable Object> row = new ArrayList<>(cells.size());
            for (Cell cell : cells) {
                Column column = plan.columns().get(row.size());
                if (cell instanceof Cell.Computed computed) {
                    Vector result = results.get(computed.query()).column(computed.column());
                    row.add(TargetColumns.assign(result.get(0), result.type(), column));
                } else {
                    row.add(valueOf(cell, column));
                }
            }
            rows.add(row);
        }
        return rows;
    }

    /** Runs the query, and gives its rows to the sink in the types of their columns. */
    void selectRows(Execution execution, Consumer<Batch> sink) {
        List<Cell> cells = plan.rows().get(0);
        List<@Nullable Object> constants = new ArrayList<>();
        for (Cell cell : cells) {
            constants.add(
                    cell instanceof Cell.Computed
                            ? null
                            : valueOf(cell, plan.columns().get(constants.size())));
        }
        List<Partition> partitions =
                plan.queries().get(0).root().start(execution, Demand.ALL).partitions();
        execution.read(execution.gather(partitions), batch -> {
            BadRows.requireNone(batch);
            List<Vector> vectors = new ArrayList<>();
            for (Cell cell : cells) {
                Column column = plan.columns().get(vectors.size());
                vectors.add(
                        cell instanceof Cell.Computed computed
                                ? assign(batch.column(computed.column()), column)
                                : repeat(constants.get(vectors.size()), column.type(), batch.size()));
            }
            sink.accept(new Batch(batch.size(), vectors));
        });
    }

    private @Nullable Object valueOf(Cell cell, Column column) {
        if (cell instanceof Cell.Constant constant) {
            return constant.value();
        }
        Object value = given.get(((Cell.Parameter) cell).index());
        if (value == null) {
            return null;
        }
        // As text a time keeps the digits that a TIMESTAMP would drop, so they are refused.
        GivenValue typed = GivenValue.of(isFinerThanMilliseconds(value) ? value.toString() : value);
        return TargetColumns.assign(typed.value(), typed.type(), column);
    }

    private static boolean isFinerThanMilliseconds(Object value) {
        LocalTime time = value instanceof LocalDateTime timestamp
                ? timestamp.toLocalTime()
                : value instanceof LocalTime alone ? alone : null;
        return time != null && !time.equals(time.truncatedTo(ChronoUnit.MILLIS));
    }

    private static Vector assign(Vector values, Column column) {
        if (values.type().equals(column.type())) {
            return values;
        }
        VectorBuilder builder = VectorBuilder.of(column.type(), values.size());
        for (int row = 0; row < values.size(); row++) {
            builder.appendValue(TargetColumns.assign(values.get(row), values.type(), column));
        }
        return builder.build();
    }

    private static Vector repeat(@Nullable Object value, DataType type, int rows) {
        VectorBuilder builder = VectorBuilder.of(type, 1);
        builder.appendValue(value);
        return builder.build().select(new int[rows], rows);
    }
}
