package io.sluice.engine.library;

import static io.sluice.engine.function.Times.MILLISECONDS_PER_DAY;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Arithmetic;
import io.sluice.engine.function.DatePart;
import io.sluice.engine.function.DateTemplate;
import io.sluice.engine.function.NumberTemplate;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Scalar;
import io.sluice.engine.function.Times;
import io.sluice.engine.function.Zones;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongBinaryOperator;

/** Dates, times and intervals. */
final class TimeFunctions {
    private TimeFunctions() {}

    static void addTo(Library library) {
        arithmetic(library);
        parts(library);
        truncation(library);
        conversion(library);
    }

    private static void arithmetic(Library library) {
        library.add("-(date, date) integer", (Long left, Long right) -> left - right);
        shift(library, "date", "integer", "date", Math::addExact);
        shift(library, "date", "days", "date", (date, length) -> date + length / MILLISECONDS_PER_DAY);
        shift(
                library,
                "date",
                "months",
                "date",
                (date, months) -> LocalDate.ofEpochDay(date).plusMonths(months).toEpochDay());
        library.add("-(timestamp, timestamp) duration", (Long left, Long right) -> Math.subtractExact(left, right));
        library.add("-(time, time) duration", (Long left, Long right) -> left - right);
        shift(library, "timestamp", "duration", "timestamp", Math::addExact);
        shift(
                library,
                "timestamp",
                "months",
                "timestamp",
                (time, months) -> Times.of(Times.local(time).plusMonths(months)));
        shift(
                library,
                "time",
                "duration",
                "time",
                (time, length) -> Math.floorMod(time + length % MILLISECONDS_PER_DAY, MILLISECONDS_PER_DAY));
        library.add("+(date, time) timestamp", (Long date, Long time) -> date * MILLISECONDS_PER_DAY + time);

        for (String interval : List.of("months", "days", "duration")) {
            library.add(
                    "*(%1$s, integer) %1$s".formatted(interval),
                    (Long left, Long right) -> Math.multiplyExact(left, (long) right));
            library.add(
                    "*(integer, %1$s) %1$s".formatted(interval),
                    (Long left, Long right) -> Math.multiplyExact(left, (long) right));
        }
        library.add("*(duration, double) duration", (Long length, Double factor) -> whole(length * factor));
        library.add("*(double, duration) duration", (Double factor, Long length) -> whole(length * factor));
        library.add(
                "/(duration, double) duration",
                (Long length, Double divisor) -> whole(Arithmetic.DIVIDE.apply(length, divisor, DataType.DOUBLE)));

        library.add("TIMESTAMPDIFF(text, timestamp, timestamp) bigint", TimeFunctions::difference);
        library.add("TIMESTAMPDIFF(text, time, time) bigint", TimeFunctions::difference);
    }

    private static void shift(Library library, String start, String amount, String result, LongBinaryOperator add) {
        library.add("+(%s, %s) %s".formatted(start, amount, result), (Long from, Long by) -> add.applyAsLong(from, by));
        library.add("+(%s, %s) %s".formatted(amount, start, result), (Long by, Long from) -> add.applyAsLong(from, by));
        library.add(
                "-(%s, %s) %s".formatted(start, amount, result),
                (Long from, Long by) -> add.applyAsLong(from, Math.negateExact(by)));
    }

    private static Object whole(Object milliseconds) {
        return Numbers.convert(milliseconds, DataType.BIGINT);
    }

    private static long difference(String unit, long start, long end) {
        return DatePart.named(unit).between(start, end);
    }

    private static void parts(Library library) {
        part(library, "timestamp", DatePart::ofTimestamp);
        part(library, "time", DatePart::ofTime);
        part(library, "duration", DatePart::ofDuration);
        part(library, "months", DatePart::ofMonths);
        for (String name :
                List.of("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "DAYOFYEAR")) {
            DatePart part = DatePart.named(name);
            library.add(
                    name + "(timestamp) integer",
                    (Long time) -> part.ofTimestamp(time).longValue());
            if (part.compareTo(DatePart.HOUR) <= 0) {
                library.add(
                        name + "(time) integer",
                        (Long time) -> part.ofTime(time).longValue());
            }
        }
        library.alias("DAY", "DAYOFMONTH");
        library.add(
                "DAYOFWEEK(timestamp) integer",
                (Long time) -> DatePart.DOW.ofTimestamp(time).longValue() + 1);
        library.add(
                "DAYNAME(timestamp) text",
                (Long time) -> DateTemplate.of("FMDay").format(time));
        library.add(
                "MONTHNAME(timestamp) text",
                (Long time) -> DateTemplate.of("FMMonth").format(time));
    }

    private static void part(Library library, String source, BiFunction<DatePart, Long, Number> part) {
        Scalar code = x -> part.apply(DatePart.named((String) x[0]), (Long) x[1]);
        library.addAny("DATE_PART(text, " + source + ") double", code);
        library.addComputed(
                "EXTRACT(text, " + source + ") computed",
                (types, constants) -> constants.get(0) instanceof String name
                                && !DatePart.named(name).hasFraction()
                        ? DataType.decimal(12, 0)
                        : DataType.decimal(19, 3),
                code);
    }

    private static void truncation(Library library) {
        library.add(
                "DATE_TRUNC(text, timestamp) timestamp",
                (String unit, Long time) -> DatePart.named(unit).floor(time));
        library.add(
                "DATE_TRUNC(text, timestamp, text) timestamp",
                (String unit, Long time, String zone) -> Zones.floor(time, DatePart.named(unit), zone));
        rounding(library, "FLOOR", DatePart::floor);
        rounding(library, "CEIL", DatePart::ceiling);
        library.add("DATE_BIN(duration, timestamp, timestamp) timestamp", (Long stride, Long time, Long origin) -> {
            if (stride <= 0) {
                throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The interval of DATE_BIN must be above zero");
            }
            return time - Math.floorMod(Math.subtractExact(time, origin), (long) stride);
        });
        library.add(
                "LAST_DAY(timestamp) date",
                (Long time) -> Times.local(time)
                        .toLocalDate()
                        .with(TemporalAdjusters.lastDayOfMonth())
                        .toEpochDay());
        library.add("$ROUND_SECONDS(timestamp, integer) timestamp", Times::roundSeconds);
        library.add(
                "$ROUND_SECONDS(time, integer) time",
                (Long time, Long digits) -> Times.roundSeconds(time, digits) % MILLISECONDS_PER_DAY);
    }

    private static void rounding(Library library, String name, BiFunction<DatePart, Long, Long> round) {
        library.add(
                name + "(date, text) date",
                (Long date, String unit) ->
                        round.apply(DatePart.named(unit), date * MILLISECONDS_PER_DAY) / MILLISECONDS_PER_DAY);
        library.add(
                name + "(timestamp, text) timestamp",
                (Long time, String unit) -> round.apply(DatePart.named(unit), time));
        library.add(
                name + "(time, text) time",
                (Long time, String unit) ->
                        Math.floorMod(round.apply(DatePart.named(unit), time), MILLISECONDS_PER_DAY));
    }

    private static void conversion(Library library) {
        library.add("MAKE_DATE(integer, integer, integer) date", TimeFunctions::date);
        library.add("MAKE_TIME(integer, integer, double) time", TimeFunctions::time);
        library.addAny(
                "MAKE_TIMESTAMP(integer, integer, integer, integer, integer, double) timestamp",
                x -> date((Long) x[0], (Long) x[1], (Long) x[2]) * MILLISECONDS_PER_DAY
                        + time((Long) x[3], (Long) x[4], (Double) x[5]));

        library.add(
                "TO_CHAR(timestamp, text) text",
                (Long time, String template) -> DateTemplate.of(template).format(time));
        library.add(
                "TO_CHAR(time, text) text",
                (Long time, String template) -> DateTemplate.of(template).format(time));
        library.addByType(
                "TO_CHAR(number, text) text", types -> x -> NumberTemplate.format(x[0], types.get(0), (String) x[1]));
        library.add(
                "TO_DATE(text, text) date",
                (String text, String template) ->
                        Math.floorDiv(DateTemplate.of(template).parse(text), MILLISECONDS_PER_DAY));
        library.add("TO_TIMESTAMP(double) timestamp", (Double seconds) -> whole(seconds * 1000));
        library.alias("TO_TIMESTAMP", "FROM_UNIXTIME");
        library.add(
                "TO_TIMESTAMP(text, text) timestamp",
                (String text, String template) -> DateTemplate.of(template).parse(text));
        library.add("TIMESTAMP_SECONDS(integer) timestamp", (Long seconds) -> Math.multiplyExact(seconds, 1000L));
        library.add("TIMESTAMP_MILLIS(integer) timestamp", (Long milliseconds) -> milliseconds);
        library.add("TIMESTAMP_MICROS(integer) timestamp", (Long microseconds) -> Math.floorDiv(microseconds, 1000L));
        library.add("UNIX_SECONDS(timestamp) bigint", (Long time) -> Math.floorDiv(time, 1000L));
        library.add("UNIX_MILLIS(timestamp) bigint", (Long time) -> time);

        library.add("$HAS_ZONE(text) boolean", Times::hasZone);
        library.add(
                "$AT_TIME_ZONE(timestamp, text, boolean) timestamp",
                (Long time, String zone, Boolean isMoment) ->
                        isMoment ? Zones.toLocal(time, zone) : Zones.toUniversal(time, zone));
        library.add(
                "CONVERT_TIMEZONE(text, text, timestamp) timestamp",
                (String from, String to, Long time) -> Zones.toLocal(Zones.toUniversal(time, from), to));
        library.add("CONVERT_TIMEZONE(text, timestamp) timestamp", (String to, Long time) -> Zones.toLocal(time, to));
        library.add(
                "$INSTANT(text, text) timestamp",
                (String text, String zone) -> Times.parseInstant(text, Zones.named(zone)));
        library.add(
                "$INSTANT(date, text) timestamp",
                (Long date, String zone) -> Zones.toUniversal(date * MILLISECONDS_PER_DAY, zone));
        library.add("$INSTANT(timestamp, text) timestamp", (Long time, String zone) -> time);
    }

    private static long date(long year, long month, long day) {
        return LocalDate.of(Math.toIntExact(year), Math.toIntExact(month), Math.toIntExact(day))
                .toEpochDay();
    }

    private static long time(long hour, long minute, double second) {
        if (!(second >= 0 && second < 60)) {
            throw new DateTimeException("A second is at least 0 and less than 60");
        }
        return LocalTime.of(Math.toIntExact(hour), Math.toIntExact(minute)).toSecondOfDay() * 1000L
                + Math.min(59_999, Math.round(second * 1000));
    }
}
