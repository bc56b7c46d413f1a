package io.sluice.engine.expression;

import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.InList;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.function.LikePattern;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * What a condition says of one column: the values that it can have where the condition is true. The values are worked
 * out when the query runs, since they can depend on parameters and the time.
 *
 * @param exact whether the condition is true for all of these values, too
 */
record ColumnCondition(Function<Execution, ValueSet> values, boolean exact) {
    private static final ColumnCondition ANY = new ColumnCondition(execution -> ValueSet.ALL, false);

    static ColumnCondition of(RexNode condition, RexInputRef column) {
        DataType type = Types.of(column.getType());
        if (type.isNested()) {
            return ANY;
        }
        if (isColumn(condition, column)) {
            return exactly(ValueSet.of(List.of(true)));
        }
        if (!(condition instanceof RexCall call) || call.getOperands().isEmpty()) {
            return ANY;
        }
        List<RexNode> operands = call.getOperands();
        if (call.getKind() == SqlKind.AND || call.getKind() == SqlKind.OR) {
            return connect(
                    call.getKind(),
                    operands.stream().map(operand -> of(operand, column)).toList());
        }
        if (call.isA(SqlKind.BINARY_COMPARISON) && isColumn(operands.get(1), column)) {
            return comparison(call.getKind().reverse(), operands.get(0), type);
        }
        if (!isColumn(operands.get(0), column)) {
            return ANY;
        }
        if (call.getOperator() instanceof InList) {
            return among(operands.subList(1, operands.size()), type);
        }
        return switch (call.getKind()) {
            case IS_NULL -> exactly(ValueSet.NULL);
            case IS_NOT_NULL -> exactly(ValueSet.NOT_NULL);
            case NOT -> exactly(ValueSet.of(List.of(false)));
            case SEARCH ->
                Ranges.canCompare(type, Types.of(operands.get(1).getType()))
                        ? exactly(Ranges.of((RexLiteral) operands.get(1), type))
                        : ANY;
            case LIKE -> call.getOperator().equals(SqlStdOperatorTable.LIKE) ? like(operands) : ANY;
            default -> call.isA(SqlKind.BINARY_COMPARISON) ? comparison(call.getKind(), operands.get(1), type) : ANY;
        };
    }

    /** Sees through a cast that changes no value. */
    private static boolean isColumn(RexNode node, RexInputRef column) {
        if (node.isA(SqlKind.CAST)) {
            RexNode operand = ((RexCall) node).getOperands().get(0);
            return isColumn(operand, column) && Types.keepsValues(operand.getType(), node.getType());
        }
        return node instanceof RexInputRef input && input.getIndex() == column.getIndex();
    }

    private static ColumnCondition exactly(ValueSet values) {
        return new ColumnCondition(execution -> values, true);
    }

    private static ColumnCondition comparison(SqlKind kind, RexNode other, DataType type) {
        if (kind == SqlKind.IS_DISTINCT_FROM
                || kind == SqlKind.IS_NOT_DISTINCT_FROM
                || !Expressions.isSameForAllRows(other)
                || !Ranges.canCompare(type, Types.of(other.getType()))) {
            return ANY;
        }
        Expression constant = Expressions.of(other);
        return new ColumnCondition(execution -> Ranges.of(kind, constant.value(execution), type), true);
    }

    private static ColumnCondition among(List<RexNode> items, DataType type) {
        if (!items.stream()
                .allMatch(item ->
                        Expressions.isSameForAllRows(item) && Ranges.canCompare(type, Types.of(item.getType())))) {
            return ANY;
        }
        Expression values = Expressions.once(Membership.sorted(items));
        return new ColumnCondition(
                execution -> Ranges.among((Object[]) Objects.requireNonNull(values.value(execution)), type), true);
    }

    private static ColumnCondition like(List<RexNode> operands) {
        if (!operands.stream().skip(1).allMatch(Expressions::isSameForAllRows)) {
            return ANY;
        }
        Expression pattern = Calls.likePattern(operands, text -> text);
        return new ColumnCondition(
                execution -> pattern.value(execution) instanceof LikePattern like
                        ? Ranges.startingWith(like.prefix())
                        : ValueSet.NONE,
                false);
    }

    private static ColumnCondition connect(SqlKind kind, List<ColumnCondition> parts) {
        return new ColumnCondition(
                execution -> {
                    List<ValueSet> sets = parts.stream()
                            .map(part -> part.values.apply(execution))
                            .toList();
                    return kind == SqlKind.OR
                            ? Ranges.union(sets)
                            : sets.stream().reduce(ValueSet.ALL, ValueSet::intersect);
                },
                parts.stream().allMatch(ColumnCondition::exact));
    }
}
