package io.sluice.engine.dialect;

import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlTimestampLiteral;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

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
    static SqlNode isMoment(SqlNode time, Function<SqlNode, RelDataType> typeOf) {
        if (SqlTypeUtil.isDate(typeOf.apply(time)) || time instanceof SqlTimestampLiteral) {
            return truth(time, false);
        }
        if (!(time instanceof SqlCall call)) {
            return truth(
                    time,
                    !(time instanceof SqlIdentifier name && name.toString().equalsIgnoreCase("LOCALTIMESTAMP")));
        }
        return switch (call.getOperator().getName().toUpperCase(Locale.ROOT)) {
            // "AT TIME ZONE 'UTC'" is how PostgreSQL's users say that a column holds moments.
            case AT_ZONE ->
                call.operand(1) instanceof SqlCharStringLiteral zone
                                && zone.getValueAs(String.class).equalsIgnoreCase("UTC")
                        ? truth(call, true)
                        : Syntax.call(call, SqlStdOperatorTable.NOT, isMoment(call.operand(0), typeOf));
            case "CAST", "TRY_CAST" ->
                SqlTypeUtil.isCharacter(typeOf.apply(call.operand(0)))
                        ? Syntax.call(call, "$HAS_ZONE", call.<SqlNode>operand(0))
                        : isMoment(call.operand(0), typeOf);
            case "+", "-", "DATE_TRUNC", "DATE_BIN", "FLOOR", "CEIL", "$ROUND_SECONDS" ->
                call.getOperandList().stream()
                        .limit(2)
                        .filter(operand -> SqlTypeUtil.isDate(typeOf.apply(operand))
                                || SqlTypeUtil.isTimestamp(typeOf.apply(operand)))
                        .findFirst()
                        .map(operand -> isMoment(operand, typeOf))
                        .orElseGet(() -> truth(call, true));
            case "MAKE_TIMESTAMP", "LOCALTIMESTAMP" -> truth(call, false);
            default -> truth(call, true);
        };
    }

    private static SqlNode truth(SqlNode place, boolean value) {
        return SqlLiteral.createBoolean(value, place.getParserPosition());
    }
}
