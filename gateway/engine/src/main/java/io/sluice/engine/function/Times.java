package io.sluice.engine.function;

import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MILLI_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;

import com.google.common.math.LongMath;
import io.sluice.api.type.DataType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;

/** Dates and times as text: ISO 8601, with a space or a T. */
public final class Times {
    public static final long MILLISECONDS_PER_DAY = 86_400_000;

    public static final long FIRST_DAY = LocalDate.of(-4712, 1, 1).toEpochDay();
    public static final long LAST_DAY = LocalDate.of(294_276, 12, 31).toEpochDay();

    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendValue(ChronoField.YEAR, 4, 6, SignStyle.NORMAL)
            .appendPattern("-M-d[['T'][' ']H:mm[:ss")
            .optionalStart()
            .appendFraction(NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendPattern("][' '][XXX][XX][X][VV]]")
            .parseDefaulting(HOUR_OF_DAY, 0)
            .parseDefaulting(MINUTE_OF_HOUR, 0)
            .parseDefaulting(SECOND_OF_MINUTE, 0)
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
            default -> instant(fields, ZoneOffset.UTC);
        };
    }

    /** The timestamp in UTC, of text that is in the given zone unless it names its own. */
    public static long parseInstant(String text, ZoneId zone) {
        try {
            return instant(TIMESTAMP.parse(text.strip()), zone);
        } catch (DateTimeException e) {
            throw Casts.invalid(text, DataType.TIMESTAMP);
        }
    }

    /** Whether the text is a timestamp that names its zone or offset. */
    public static boolean hasZone(String text) {
        try {
            return TIMESTAMP.parse(text.strip()).query(TemporalQueries.zone()) != null;
        } catch (DateTimeException e) {
            return false;
        }
    }

    private static long instant(TemporalAccessor fields, ZoneId zone) {
        return Zones.toUniversal(
                LocalDateTime.from(fields), Objects.requireNonNullElse(fields.query(TemporalQueries.zone()), zone));
    }

    public static LocalDateTime local(long timestamp) {
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(timestamp), ZoneOffset.UTC);
    }

    public static long of(LocalDateTime time) {
        return time.toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    /** Refuses a computed date or timestamp that is outside PostgreSQL's years. */
    public static void checkRange(long value, DataType type) {
        long day = type.kind() == DataType.Kind.DATE ? value : Math.floorDiv(value, MILLISECONDS_PER_DAY);
        if (day < FIRST_DAY || day > LAST_DAY) {
            throw Numbers.outOfRange("The result", type);
        }
    }

    static String format(long value, DataType type) {
        return switch (type.kind()) {
            case DATE -> LocalDate.ofEpochDay(value).toString().replace("+", "");
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(value * 1_000_000));
            default ->
                format(Math.floorDiv(value, MILLISECONDS_PER_DAY), DataType.DATE) + " "
                        + format(Math.floorMod(value, MILLISECONDS_PER_DAY), DataType.TIME);
        };
    }

    public static long roundSeconds(long milliseconds, long digits) {
        long unit = LongMath.pow(10, 3 - (int) digits);
        return Math.floorDiv(milliseconds + unit / 2, unit) * unit;
    }
}
