package io.sluice.engine.dialect;

import static io.sluice.engine.dialect.Syntax.call;
import static io.sluice.engine.function.Times.MILLISECONDS_PER_DAY;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Casts;
import io.sluice.engine.function.DatePart;
import io.sluice.engine.function.Interval;
import io.sluice.engine.function.Times;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;

/** Literals of dates, times and intervals, read as casts read them, and the syntax that surrounds them. */
final class TimeSyntax {
    /** The months and the rest of one interval, which can only be added to a time one after the other. */
    private static final SqlOperator MIXED = new SqlSpecialOperator("INTERVAL", SqlKind.OTHER) {
        @Override
        public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
            throw Syntax.error(
                    call,
                    ErrorCode.NOT_SUPPORTED,
                    "An interval with both months and days can only be added to a time, or subtracted from it");
        }
    };

    private TimeSyntax() {}

    /** A literal such as {@code DATE '2024-01-31'}. */
    static SqlNode literal(SqlNode place, String type, String text) {
        return Syntax.at(place, () -> switch (type) {
            case "DATE", "TIME", "TIMESTAMP" -> time(place, text, DataType.scalar(DataType.Kind.valueOf(type)));
            case "INTERVAL" -> interval(place, Interval.parse(text));
            case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
                instant(Syntax.text(place, text));
            default -> throw new SluiceException(ErrorCode.NOT_SUPPORTED, "The type " + type + " is not supported");
        });
    }

    private static SqlNode time(SqlNode place, String text, DataType type) {
        long value = (Long) Objects.requireNonNull(Casts.cast(text, DataType.VARCHAR, type));
        SqlParserPos position = place.getParserPosition();
        if (type.kind() == DataType.Kind.TIME) {
            return SqlLiteral.createTime(TimeString.fromMillisOfDay((int) value), 3, position);
        }
        boolean isDate = type.kind() == DataType.Kind.DATE;
        int year = Times.local(isDate ? value * MILLISECONDS_PER_DAY : value).getYear();
        if (year < 1 || year > 9999) {
            throw new SluiceException(ErrorCode.OUT_OF_RANGE, "The year of a literal is from 1 to 9999");
        }
        return isDate
                ? SqlLiteral.createDate(DateString.fromDaysSinceEpoch((int) value), position)
                : SqlLiteral.createTimestamp(
                        SqlTypeName.TIMESTAMP, TimestampString.fromMillisSinceEpoch(value), 3, position);
    }

    /** A cast to TIMESTAMP WITH TIME ZONE. */
    static SqlNode instant(SqlNode value) {
        return call(value, "$INSTANT", value, call(value, Operators.CURRENT_TIMEZONE));
    }

    private static SqlNode interval(SqlNode place, Interval interval) {
        long months = interval.months();
        long length = Math.abs(interval.milliseconds());
        SqlParserPos position = place.getParserPosition();
        if (months != 0) {
            SqlNode part = SqlLiteral.createInterval(
                    months < 0 ? -1 : 1, Long.toString(Math.abs(months)), Syntax.MONTHS, position);
            return length == 0
                    ? part
                    : call(place, MIXED, part, interval(place, new Interval(0, interval.milliseconds())));
        }
        long time = length % MILLISECONDS_PER_DAY;
        return SqlLiteral.createInterval(
                interval.milliseconds() < 0 ? -1 : 1,
                length / MILLISECONDS_PER_DAY + (time == 0 ? "" : " " + TimeString.fromMillisOfDay((int) time)),
                time == 0 ? Syntax.DAYS : Syntax.DURATION,
                position);
    }

    /** The standard's literal, such as {@code INTERVAL '1.5' HOUR}. Calcite reads those of several fields. */
    static SqlNode standardInterval(SqlIntervalLiteral literal) {
        SqlIntervalLiteral.IntervalValue value = literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
        SqlIntervalQualifier unit = value.getIntervalQualifier();
        return unit.isSingleDatetimeField()
                ? literal(
                        literal,
                        "INTERVAL",
                        value.getIntervalLiteral() + " " + Syntax.word(unit) + (value.getSign() < 0 ? " ago" : ""))
                : literal;
    }

    static SqlNode units(SqlNode count, SqlNode unit) {
        return call(
                count,
                "*",
                count,
                literal(unit, "INTERVAL", "1 " + Syntax.at(unit, () -> DatePart.named(Syntax.word(unit)))));
    }

    /** Takes an interval of both months and days apart. */
    static SqlNode sum(SqlCall sum) {
        for (int side = 1; side >= (sum.getKind() == SqlKind.PLUS ? 0 : 1); side--) {
            if (sum.operand(side) instanceof SqlCall parts
                    && parts.getOperator().equals(MIXED)) {
                return call(
                        sum,
                        sum.getOperator(),
                        call(sum, sum.getOperator(), sum.operand(1 - side), parts.operand(0)),
                        parts.operand(1));
            }
        }
        return sum;
    }

    /**
     * Whether a timestamp, as it is written, shows a clock in some zone. Every other timestamp is a moment in UTC. This
     * is what PostgreSQL tells by the types TIMESTAMP and TIMESTAMP WITH TIME ZONE.
     */
    static boolean isLocal(SqlNode time) {
        if (time instanceof SqlUnknownLiteral literal) {
            return literal.tag.equals("TIMESTAMP") && hasNoZone(literal.getValue());
        }
        if (!(time instanceof SqlCall call)) {
            return time instanceof SqlIdentifier name && name.toString().equalsIgnoreCase("LOCALTIMESTAMP");
        }
        return switch (call.getOperator().getName().toUpperCase(Locale.ROOT)) {
            // "AT TIME ZONE 'UTC'" is how PostgreSQL's users say that a column holds moments.
            case "AT TIME ZONE" ->
                !isLocal(call.operand(0))
                        && !(call.operand(1) instanceof SqlCharStringLiteral zone
                                && zone.getValueAs(String.class).equalsIgnoreCase("UTC"));
            case "CAST", "::" ->
                call.operand(1) instanceof SqlDataTypeSpec type
                        && Set.of("TIMESTAMP", "DATE")
                                .contains(type.getTypeName().toString())
                        && (call.operand(0) instanceof SqlCharStringLiteral text
                                ? hasNoZone(text.getValueAs(String.class))
                                : isLocal(call.operand(0)));
            case "+", "-", "DATE_TRUNC", "DATE_BIN", "FLOOR", "CEIL" ->
                call.getOperandList().stream().limit(2).anyMatch(TimeSyntax::isLocal);
            case "MAKE_TIMESTAMP" -> true;
            default -> false;
        };
    }

    private static boolean hasNoZone(String text) {
        return Times.parseInstant(text, ZoneOffset.UTC) != Times.parseInstant(text, ZoneOffset.MAX);
    }
}
