package io.sluice.engine.dialect;

import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Turns calls into expressions, where Calcite's way would change a value or does not know the function. */
final class Convertlets implements SqlRexConvertletTable {
    private static final RexBuilder BUILDER = SluiceRexBuilder.INSTANCE;

    @Override
    public @Nullable SqlRexConvertlet get(SqlCall call) {
        SqlOperator operator = call.getOperator();
        if (operator instanceof Overloads) {
            return Convertlets::library;
        }
        if (operator instanceof InList) {
            return InList::convert;
        }
        if (operator.equals(Operators.TO_DECIMAL) || operator.equals(Operators.TRY_DECIMAL)) {
            return (context, cast) -> BUILDER.makeAbstractCast(
                    context.getValidator().getValidatedNodeType(cast),
                    context.convertExpression(cast.operand(0)),
                    operator.equals(Operators.TRY_DECIMAL));
        }
        if (call.isA(EnumSet.of(SqlKind.CAST, SqlKind.SAFE_CAST))
                && !SqlUtil.isNullLiteral(call.operand(0), false)
                && !(call.operand(0) instanceof SqlDynamicParam)) {
            return Convertlets::explicitCast;
        }
        if (call.isA(SqlKind.BINARY_COMPARISON)
                && call.getOperandList().stream().allMatch(side -> side.getKind() == SqlKind.ROW)) {
            return Convertlets::rowComparison;
        }
        return StandardConvertletTable.INSTANCE.get(call);
    }

    private static RexNode library(SqlRexContext context, SqlCall call) {
        Overloads function = (Overloads) call.getOperator();
        List<RexNode> given =
                call.getOperandList().stream().map(context::convertExpression).toList();
        List<RelDataType> types = RexUtil.types(given);
        Match match = function.match(types).orElseThrow(() -> function.mismatch(call, types));
        RelDataType result = match.result(call);
        return BUILDER.makeCall(
                result,
                new ScalarFunction(match.signature(), result),
                IntStream.range(0, given.size())
                        .mapToObj(index ->
                                cast(given.get(index), match.arguments().get(index)))
                        .toList());
    }

    private static RexNode explicitCast(SqlRexContext context, SqlCall call) {
        RexNode operand = context.convertExpression(call.operand(0));
        // A cast that the validator has added may have no recorded type.
        RelDataType type = Objects.requireNonNullElseGet(
                context.getValidator().getValidatedNodeTypeIfKnown(call),
                () -> call.<SqlDataTypeSpec>operand(1).deriveType(context.getValidator()));
        return call.getKind() == SqlKind.SAFE_CAST
                ? BUILDER.makeAbstractCast(type, operand, true)
                : cast(operand, type);
    }

    /** Calcite folds the cast of a literal by rules of its own, so it gets only those that cannot change the value. */
    static RexNode cast(RexNode operand, RelDataType to) {
        RelDataType from = operand.getType();
        if (SqlTypeUtil.equalSansNullability(from, to)) {
            return operand;
        }
        RelDataType type = SluiceTypeFactory.INSTANCE.createTypeWithNullability(to, from.isNullable());
        if (RexLiteral.isNullLiteral(operand)) {
            return BUILDER.makeNullLiteral(type);
        }
        return operand instanceof RexLiteral && SqlTypeUtil.isExactNumeric(from) && Types.keepsValues(from, to)
                ? BUILDER.makeCast(type, operand)
                : BUILDER.makeAbstractCast(type, operand, false);
    }

    /** Field by field, so that a NULL makes the answer unknown only if no other field decides it. */
    private static RexNode rowComparison(SqlRexContext context, SqlCall call) {
        List<RexNode> left = Lists.transform(call.<SqlCall>operand(0).getOperandList(), context::convertExpression);
        List<RexNode> right = Lists.transform(call.<SqlCall>operand(1).getOperandList(), context::convertExpression);
        SqlKind kind = call.getKind();
        RexNode rest = compare(call.getOperator(), left, right, left.size() - 1);
        for (int field = left.size() - 2; field >= 0; field--) {
            rest = switch (kind) {
                case EQUALS, IS_NOT_DISTINCT_FROM ->
                    BUILDER.makeCall(SqlStdOperatorTable.AND, compare(call.getOperator(), left, right, field), rest);
                case NOT_EQUALS, IS_DISTINCT_FROM ->
                    BUILDER.makeCall(SqlStdOperatorTable.OR, compare(call.getOperator(), left, right, field), rest);
                default ->
                    BUILDER.makeCall(
                            SqlStdOperatorTable.OR,
                            compare(
                                    kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL
                                            ? SqlStdOperatorTable.LESS_THAN
                                            : SqlStdOperatorTable.GREATER_THAN,
                                    left,
                                    right,
                                    field),
                            BUILDER.makeCall(
                                    SqlStdOperatorTable.AND,
                                    compare(SqlStdOperatorTable.EQUALS, left, right, field),
                                    rest));
            };
        }
        return RexUtil.flatten(BUILDER, rest);
    }

    private static RexNode compare(SqlOperator comparison, List<RexNode> left, List<RexNode> right, int field) {
        List<RexNode> sides = List.of(left.get(field), right.get(field));
        RelDataType common = Coercion.commonType(RexUtil.types(sides));
        if (common == null) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, "Field " + (field + 1) + " of the rows cannot be compared");
        }
        return BUILDER.makeCall(comparison, Lists.transform(sides, side -> cast(side, common)));
    }
}
