package io.sluice.engine.spark;

import static io.sluice.engine.function.Times.MILLISECONDS_PER_DAY;

import io.sluice.api.ErrorCode;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.engine.SparkScan;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.expression.Expressions;
import io.sluice.engine.function.DatePart;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Times;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions of the library that have a twin in Spark. Letter case and regular expressions are not among them. */
record LibraryTerms(Terms terms, RexCall call, DataType type) {
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;

    Term term() {
        return switch (name()) {
            case "LENGTH", "CHAR_LENGTH", "CHARACTER_LENGTH" -> counted("length(#)", operand(0, Kind.VARCHAR));
            case "OCTET_LENGTH" -> counted("octet_length(#)", terms.of(node(0)));
            case "||" -> Term.of(type, "concat(#, #)", operand(0, Kind.VARCHAR), operand(1, Kind.VARCHAR));
            case "SUBSTRING", "SUBSTR" -> substring(count(1, 1), arity() > 2 ? count(2, 0) : Integer.MAX_VALUE);
            case "LEFT" -> substring(1, count(1, 0));
            case "ABS" -> magnitude();
            case "EXTRACT", "DATE_PART" -> part(unit(0), time(1));
            case "YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE" -> part(DatePart.named(name()), time(0));
            case "DATE_TRUNC" -> inRange(floor(unit(0), time(1)));
            case "FLOOR" -> inRange(floor(unit(1), time(0)));
            case "DATE_BIN" -> inRange(SparkTypes.floor(time(1), positive(0), constant(2, Long.class)));
            case "$TUMBLE" ->
                inRange(SparkTypes.floor(time(0), positive(1), arity() > 2 ? constant(2, Long.class) : 0));
            case "$WINDOW_END" -> inRange(shifted("+"));
            case "+", "-" -> inRange(shifted(name()));
            default -> throw unsuitable();
        };
    }

    private String name() {
        return call.getOperator().getName();
    }

    private int arity() {
        return call.getOperands().size();
    }

    private Unsuitable unsuitable() {
        String name = name().replace("$", "");
        return new Unsuitable(Character.isLetter(name.charAt(0)) ? name : "the operator " + name);
    }

    private RexNode node(int index) {
        if (index >= arity()) {
            throw unsuitable();
        }
        return call.getOperands().get(index);
    }

    private Term operand(int index, Kind kind) {
        if (Types.of(node(index).getType()).kind() != kind) {
            throw unsuitable();
        }
        return terms.of(node(index));
    }

    private Term time(int index) {
        return operand(index, Kind.TIMESTAMP);
    }

    private <T> T constant(int index, Class<T> wanted) {
        Object value = Expressions.isSameForAllRows(node(index)) ? terms.constant(node(index)) : null;
        if (value == null || !wanted.isInstance(value)) {
            throw unsuitable();
        }
        return wanted.cast(value);
    }

    /** A small count. The two engines differ on negative ones. */
    private int count(int index, int least) {
        long count = constant(index, Long.class);
        if (count < least || count > Short.MAX_VALUE) {
            throw unsuitable();
        }
        return (int) count;
    }

    private long positive(int index) {
        long length = constant(index, Long.class);
        if (length <= 0) {
            throw unsuitable();
        }
        return length;
    }

    /** A third operand would be a time zone. */
    private DatePart unit(int index) {
        if (arity() != 2) {
            throw unsuitable();
        }
        return DatePart.named(constant(index, String.class));
    }

    private Term counted(String form, Term... operands) {
        return SparkTypes.castTo(Term.of(type, form, operands), type);
    }

    private Term substring(int start, int length) {
        return Term.of(type, "substring(#, " + start + ", " + length + ")", operand(0, Kind.VARCHAR));
    }

    private Term magnitude() {
        if (!Numbers.isExact(type)) {
            throw unsuitable();
        }
        Term magnitude = Term.of(type, "abs(#)", terms.of(node(0), type));
        return type.isInteger() ? SparkTypes.narrowed(magnitude, type) : magnitude;
    }

    private Term part(DatePart part, Term time) {
        return switch (part) {
            case YEAR, QUARTER, MONTH, DAY -> counted(part + "(#)", date(time));
            case HOUR -> counted("(pmod(#, " + MILLISECONDS_PER_DAY + "L) div " + HOUR + "L)", time);
            case MINUTE -> counted("(pmod(#, " + HOUR + "L) div " + MINUTE + "L)", time);
            default -> throw unsuitable();
        };
    }

    /** As Spark's own DATE, which has the same calendar. */
    private static Term date(Term time) {
        return Term.of(DataType.DATE, "date_from_unix_date(CAST(# AS INTEGER))", SparkTypes.cast(time, DataType.DATE));
    }

    private Term floor(DatePart unit, Term time) {
        return switch (unit) {
            case SECOND, MINUTE, HOUR, DAY, WEEK ->
                SparkTypes.floor(time, unit.ceiling(1) - unit.floor(1), unit.floor(1));
            case MONTH, QUARTER, YEAR ->
                Term.of(type, "(unix_date(trunc(#, '" + unit + "')) * " + MILLISECONDS_PER_DAY + "L)", date(time));
            default -> throw unsuitable();
        };
    }

    /** A date or a timestamp, moved by a fixed length of time. */
    private Term shifted(String sign) {
        boolean isInterval = SqlTypeUtil.isInterval(node(1).getType());
        if ((type.kind() != Kind.DATE && type.kind() != Kind.TIMESTAMP)
                || (isInterval
                        ? node(1).getType().getSqlTypeName().isYearMonth()
                        : !SqlTypeUtil.isIntType(node(1).getType()))) {
            throw unsuitable();
        }
        long length = constant(1, Long.class) / (isInterval && type.kind() == Kind.DATE ? MILLISECONDS_PER_DAY : 1);
        return Term.of(
                type, "(# " + sign + " #)", operand(0, type.kind()), SparkTypes.literal(length, DataType.BIGINT));
    }

    /** As {@link Times#checkRange}. */
    private Term inRange(Term result) {
        long unit = type.kind() == Kind.DATE ? 1 : MILLISECONDS_PER_DAY;
        return Term.of(
                type,
                "if(# < " + Times.FIRST_DAY * unit + "L OR # >= " + (Times.LAST_DAY + 1) * unit + "L, raise_error('"
                        + SparkScan.FAILURE_PREFIX + ErrorCode.OUT_OF_RANGE + ": A date is out of range'), #)",
                result,
                result,
                result);
    }
}
