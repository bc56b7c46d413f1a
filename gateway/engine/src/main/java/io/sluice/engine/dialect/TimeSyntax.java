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
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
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
        if (!isDate && Times.hasZone(text)) {
            // The offset must stay in sight of ClockTimes.
            return call(
                    place,
                    SqlStdOperatorTable.CAST,
                    Syntax.text(place, text),
                    Syntax.type(place, SqlTypeName.TIMESTAMP));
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
}
