package io.sluice.engine.expression;

import com.google.common.collect.Lists;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** A column, or a field inside it. Fields go by name, since a scan leaves out those that the query does not need. */
public record ColumnValue(int column, List<String> path) implements Expression {
    /** The column or field that an expression is, if it is no more than that. */
    public static Optional<ColumnValue> of(RexNode node) {
        if (node instanceof RexInputRef input) {
            return Optional.of(new ColumnValue(input.getIndex(), List.of()));
        }
        return node instanceof RexFieldAccess access
                ? of(access.getReferenceExpr())
                        .map(parent -> new ColumnValue(
                                parent.column,
                                Stream.concat(
                                                parent.path.stream(),
                                                Stream.of(access.getField().getName()))
                                        .toList()))
                : Optional.empty();
    }

    public Vector vector(Batch batch) {
        Vector vector = batch.column(column);
        for (String name : path) {
            vector = ((RowVector) vector)
                    .field(Lists.transform(vector.type().fields(), DataType.Field::name)
                            .indexOf(name));
        }
        return vector;
    }

    @Override
    public Evaluator bind(Batch batch, Execution execution) {
        return vector(batch)::get;
    }
}
