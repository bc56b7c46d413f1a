package io.sluice.engine.plan;

import io.sluice.engine.expression.ColumnValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;

/**
 * The values that a step needs of its input, each with its column. Planning runs from the top, and each step asks only
 * for what it needs, so a scan decodes no column, and no field of one, that the query does not use.
 */
final class Needs {
    private final Map<RexNode, Integer> columns = new LinkedHashMap<>();

    /** Asks the input for this whole value. */
    int column(RexNode value) {
        return columns.computeIfAbsent(value, absent -> columns.size());
    }

    /** Asks the input for the columns, fields and window calls in an expression, and rewrites it to read them. */
    RexNode localize(RexNode expression) {
        return replaceLeaves(expression, leaf -> new RexInputRef(column(leaf), leaf.getType()));
    }

    List<RexNode> values() {
        return List.copyOf(columns.keySet());
    }

    int size() {
        return columns.size();
    }

    static RexNode replaceLeaves(RexNode expression, UnaryOperator<RexNode> replacement) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return replacement.apply(column);
            }

            @Override
            public RexNode visitFieldAccess(RexFieldAccess field) {
                return ColumnValue.of(field).isPresent() ? replacement.apply(field) : super.visitFieldAccess(field);
            }

            @Override
            public RexNode visitOver(RexOver over) {
                return replacement.apply(over);
            }
        });
    }

    static RexNode replaceColumns(RexNode expression, Function<RexInputRef, RexNode> replacement) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
                return replacement.apply(column);
            }
        });
    }

    static RexNode moveColumns(RexNode expression, IntUnaryOperator place) {
        return replaceColumns(
                expression, column -> new RexInputRef(place.applyAsInt(column.getIndex()), column.getType()));
    }
}
