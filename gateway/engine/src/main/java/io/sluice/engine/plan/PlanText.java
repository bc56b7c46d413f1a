package io.sluice.engine.plan;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.expression.Literals;
import io.sluice.engine.function.Casts;
import io.sluice.engine.function.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Sarg;

/** Expressions as EXPLAIN shows them, with the names of their columns. */
final class PlanText {
    private static final int MAX_LENGTH = 400;

    private PlanText() {}

    static String of(List<? extends RexNode> expressions, RelDataType row) {
        String text = expressions.stream()
                .map(expression -> of(expression, row.getFieldNames()))
                .collect(Collectors.joining(", "));
        return Ascii.truncate(text, MAX_LENGTH, "...");
    }

    static String of(RexNode node, List<String> names) {
        if (node instanceof RexInputRef column) {
            return names.get(column.getIndex());
        }
        if (node instanceof RexFieldAccess field) {
            return of(field.getReferenceExpr(), names) + "." + field.getField().getName();
        }
        if (node instanceof RexLiteral literal) {
            return literal(literal);
        }
        if (!(node instanceof RexCall call)) {
            return node.toString();
        }
        if (call.getKind() == SqlKind.SEARCH
                && Objects.requireNonNull(((RexLiteral) call.getOperands().get(1)).getValueAs(Sarg.class))
                                .complexity()
                        < MAX_LENGTH) {
            return of(RexUtil.expandSearch(SluiceRexBuilder.INSTANCE, null, call), names);
        }
        List<String> operands = Lists.transform(
                call.getOperands(),
                operand -> operand instanceof RexCall inner && isInfix(inner) && isInfix(call)
                        ? "(" + of(operand, names) + ")"
                        : of(operand, names));
        String name = call.getOperator().getName();
        if (call.getKind() == SqlKind.CAST) {
            return "CAST(" + operands.get(0) + " AS " + call.getType() + ")";
        }
        if (call.getOperator().getSyntax() == SqlSyntax.POSTFIX) {
            return operands.get(0) + " " + name;
        }
        return isInfix(call) ? String.join(" " + name + " ", operands) : name + "(" + String.join(", ", operands) + ")";
    }

    private static boolean isInfix(RexCall call) {
        return call.getOperator().getSyntax() == SqlSyntax.BINARY;
    }

    private static String literal(RexLiteral literal) {
        if (literal.getTypeName() == SqlTypeName.SYMBOL || literal.getTypeName() == SqlTypeName.SARG) {
            return literal.getTypeName() == SqlTypeName.SARG ? "a long list" : String.valueOf(literal.getValue());
        }
        Object value = Literals.value(literal);
        DataType type = Types.of(literal.getType());
        if (value == null || type.isNested() || type.kind() == DataType.Kind.VARBINARY) {
            return value == null ? "NULL" : value.toString();
        }
        String text = String.valueOf(Casts.cast(value, type, DataType.VARCHAR));
        return Numbers.isNumeric(type) || value instanceof Boolean ? text : "'" + text + "'";
    }
}
