package io.sluice.engine.function;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MILLI_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;

import com.google.common.math.LongMath;
import io.sluice.api.type.DataType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** Dates and times as text: ISO 8601, with a space or a T. */
public final class Times {
    public static final long MILLISECONDS_PER_DAY = 86_400_000;

    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("uuuu-M-d[['T'][' ']H:mm[:ss")
            .optionalStart()
            .appendFraction(NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendPattern("][' '][XXX][XX][X]['UTC']]")
            .parseDefaulting(HOUR_OF_DAY, 0)
            .parseDefaulting(MINUTE_OF_HOUR, 0)
            .parseDefaulting(SECOND_OF_MINUTE, 0)
            .parseDefaulting(OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Times() {}

    /** A timestamp with an offset becomes UTC. A date is the one that is written. */
    static long parse(String text, DataType type) {
        boolean timeAlone = type.kind() == DataType.Kind.TIME && text.indexOf('-') < 0;
        TemporalAccessor fields = TIMESTAMP.parse(timeAlone ? "1970-01-01 " + text.strip() : text.strip());
        return switch (type.kind()) {
            case DATE -> LocalDate.from(fields).toEpochDay();
            case TIME -> fields.getLong(MILLI_OF_DAY);
            default -> Instant.from(fields).toEpochMilli();
        };
    }

    static String format(long value, DataType type) {
        return switch (type.kind()) {
            case DATE -> LocalDate.ofEpochDay(value).toString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(value * 1_000_000));
            default ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME
                        .format(LocalDateTime.ofInstant(Instant.ofEpochMilli(value), ZoneOffset.UTC))
                        .replace('T', ' ');
        };
    }

    public static long roundSeconds(long milliseconds, long digits) {
        long unit = LongMath.pow(10, 3 - (int) digits);
        return Math.floorDiv(milliseconds + unit / 2, unit) * unit;
    }

    /** An interval of days or less, as in {@code 3 days 04:05:06.7}. */
    public static String formatDuration(long milliseconds) {
        long days = Math.abs(milliseconds) / MILLISECONDS_PER_DAY;
        String sign = milliseconds < 0 ? "-" : "";
        String time = sign + format(Math.abs(milliseconds) % MILLISECONDS_PER_DAY, DataType.TIME);
        return days == 0 ? time : sign + days + (days == 1 ? " day " : " days ") + time;
    }

    public static String formatMonths(long months) {
        return months + (Math.abs(months) == 1 ? " month" : " months");
    }
}
