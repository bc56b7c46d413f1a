package io.sluice.engine.dialect;

import io.sluice.engine.function.Times;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlTimestampLiteral;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * Tells a time on some zone's clocks from a moment by how it is written. PostgreSQL tells them by the types TIMESTAMP
 * and TIMESTAMP WITH TIME ZONE.
 */
final class ClockTimes {
    /** Takes a time, a zone, and whether the time is a moment. */
    static final String AT_ZONE = "$AT_TIME_ZONE";

    private ClockTimes() {}

    /** The last operand is set once the types are known. */
    static SqlNode atZone(SqlCall call) {
        return Syntax.call(call, AT_ZONE, call.operand(0), call.operand(1), truth(call, true));
    }

    /** A condition, since text may have an offset in one row and none in the next. */
    static SqlNode isMoment(SqlNode time, SqlValidatorScope scope) {
        Function<SqlNode, RelDataType> typeOf = node -> scope.getValidator().deriveType(scope, node);
        if (SqlTypeUtil.isDate(typeOf.apply(time)) || time instanceof SqlTimestampLiteral) {
            return truth(time, false);
        }
        if (time instanceof SqlIdentifier name) {
            SqlCall function = scope.getValidator().makeNullaryCall(name);
            return function == null ? truth(name, !isClockColumn(name, scope)) : isMoment(function, scope);
        }
        if (!(time instanceof SqlCall call)) {
            return truth(time, true);
        }
        return switch (call.getOperator().getName().toUpperCase(Locale.ROOT)) {
            // "AT TIME ZONE 'UTC'" is how PostgreSQL's users say that a column holds moments.
            case AT_ZONE ->
                call.operand(1) instanceof SqlCharStringLiteral zone
                                && zone.getValueAs(String.class).equalsIgnoreCase("UTC")
                        ? truth(call, true)
                        : not(isMoment(call.operand(0), scope));
            case "CAST", "TRY_CAST" ->
                SqlTypeUtil.isCharacter(typeOf.apply(call.operand(0)))
                        ? hasZone(call.operand(0))
                        : isMoment(call.operand(0), scope);
            case "+", "-", "DATE_TRUNC", "DATE_BIN", "FLOOR", "CEIL", "$ROUND_SECONDS" ->
                call.getOperandList().stream()
                        .limit(2)
                        .filter(operand -> SqlTypeUtil.isDate(typeOf.apply(operand))
                                || SqlTypeUtil.isTimestamp(typeOf.apply(operand)))
                        .findFirst()
                        .map(operand -> isMoment(operand, scope))
                        .orElseGet(() -> truth(call, true));
            case "AS" -> isMoment(call.operand(0), scope);
            case "MAKE_TIMESTAMP", "LOCALTIMESTAMP" -> truth(call, false);
            default -> truth(call, true);
        };
    }

    private static boolean isClockColumn(SqlIdentifier name, SqlValidatorScope scope) {
        SqlQualified column = scope.fullyQualify(name);
        return column.namespace != null
                && column.suffix().size() == 1
                && isClockColumn(
                        column.namespace.resolve().getNode(),
                        column.namespace
                                .getRowType()
                                .getFieldNames()
                                .indexOf(column.suffix().get(0)),
                        scope.getValidator());
    }

    /** Whether a subquery's column is a clock time in every row. */
    private static boolean isClockColumn(@Nullable SqlNode query, int index, SqlValidator validator) {
        if (query == null || index < 0) {
            return false;
        }
        if (query instanceof SqlSelect select) {
            SelectScope scope = validator.getRawSelectScope(select);
            List<SqlNode> items = scope == null ? null : scope.getExpandedSelectList();
            return items != null
                    && isMoment(items.get(index), validator.getSelectScope(select)) instanceof SqlLiteral isMoment
                    && !isMoment.booleanValue();
        }
        return switch (query.getKind()) {
            case WITH -> isClockColumn(((SqlWith) query).body, index, validator);
            case WITH_ITEM -> isClockColumn(((SqlWithItem) query).query, index, validator);
            case AS -> {
                SqlValidatorNamespace named = validator.getNamespace(((SqlCall) query).operand(0));
                yield named != null && isClockColumn(named.resolve().getNode(), index, validator);
            }
            default -> false;
        };
    }

    private static SqlNode hasZone(SqlNode text) {
        return text instanceof SqlCharStringLiteral literal
                ? truth(text, Times.hasZone(literal.getValueAs(String.class)))
                : Syntax.call(text, "$HAS_ZONE", text);
    }

    private static SqlNode not(SqlNode condition) {
        return condition instanceof SqlLiteral literal
                ? truth(condition, !literal.booleanValue())
                : CallSyntax.negated(true, condition);
    }

    private static SqlNode truth(SqlNode place, boolean value) {
        return SqlLiteral.createBoolean(value, place.getParserPosition());
    }
}
