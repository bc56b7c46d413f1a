package io.sluice.engine.function;

import static io.sluice.engine.function.Times.MILLISECONDS_PER_DAY;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A unit of time, or a field of a date. Weeks are ISO 8601's, and start on Monday. */
public enum DatePart {
    MICROSECOND(0, 0, "us usec"),
    MILLISECOND(1, 0, "ms msec"),
    SECOND(1000, 0, "s sec"),
    MINUTE(60_000, 0, "m min"),
    HOUR(3_600_000, 0, "h hr"),
    DAY(MILLISECONDS_PER_DAY, 0, "d"),
    WEEK(7 * MILLISECONDS_PER_DAY, 0, "w"),
    MONTH(0, 1, "mon"),
    QUARTER(0, 3, "qtr"),
    YEAR(0, 12, "y yr"),
    DECADE(0, 120, "dec"),
    CENTURY(0, 1200, "centuries"),
    MILLENNIUM(0, 12_000, "millennia"),
    DOW(0, 0, "dayofweek"),
    ISODOW(0, 0, "isodow"),
    DOY(0, 0, "dayofyear"),
    ISOYEAR(0, 0, "isoyear"),
    EPOCH(0, 0, "epoch");

    private static final Map<String, DatePart> BY_NAME = new HashMap<>();

    static {
        for (DatePart part : values()) {
            for (String name : (part.name().toLowerCase(Locale.ROOT) + " " + part.otherNames).split(" ", -1)) {
                BY_NAME.put(name, part);
                BY_NAME.put("sql_tsi_" + name, part);
                BY_NAME.putIfAbsent(name + "s", part);
            }
        }
    }

    final long milliseconds;
    final long months;
    private final String otherNames;

    DatePart(long milliseconds, long months, String otherNames) {
        this.milliseconds = milliseconds;
        this.months = months;
        this.otherNames = otherNames;
    }

    public static DatePart named(String name) {
        DatePart part = BY_NAME.get(name.toLowerCase(Locale.ROOT));
        if (part == null) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, Texts.quote(name) + " is not a unit of time, such as 'day' or 'hour'");
        }
        return part;
    }

    public boolean hasFraction() {
        return this == SECOND || this == EPOCH;
    }

    public Number ofTimestamp(long time) {
        if (this == EPOCH || compareTo(HOUR) <= 0) {
            return ofTime(this == EPOCH ? time : Math.floorMod(time, MILLISECONDS_PER_DAY));
        }
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(time, MILLISECONDS_PER_DAY));
        return (long)
                switch (this) {
                    case DAY -> date.getDayOfMonth();
                    case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
                    case MONTH -> date.getMonthValue();
                    case QUARTER -> date.get(IsoFields.QUARTER_OF_YEAR);
                    case DECADE -> Math.floorDiv(date.getYear(), 10);
                    case CENTURY -> Math.floorDiv(date.getYear() + 99, 100);
                    case MILLENNIUM -> Math.floorDiv(date.getYear() + 999, 1000);
                    case DOW -> date.getDayOfWeek().getValue() % 7;
                    case ISODOW -> date.getDayOfWeek().getValue();
                    case DOY -> date.getDayOfYear();
                    case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
                    default -> date.getYear();
                };
    }

    public Number ofTime(long time) {
        return switch (this) {
            case MICROSECOND -> (Number) (time % 60_000 * 1000);
            case MILLISECOND -> (Number) (time % 60_000);
            case SECOND -> BigDecimal.valueOf(time % 60_000, 3);
            case MINUTE -> (Number) (time / milliseconds % 60);
            case HOUR -> (Number) (time / milliseconds % 24);
            case EPOCH -> BigDecimal.valueOf(time, 3);
            default -> throw unfit("a field of a time or an interval");
        };
    }

    public Number ofDuration(long length) {
        return this == DAY ? (Number) (length / milliseconds) : months > 0 ? ofMonths(0) : ofTime(length);
    }

    public Number ofMonths(long count) {
        return switch (this) {
            case MONTH -> (Number) (count % 12);
            case QUARTER -> (Number) (count % 12 / 3 + 1);
            // As in PostgreSQL, a year has 365.25 days and a month 30.
            case EPOCH -> (Number) (count / 12 * 31_557_600 + count % 12 * 2_592_000);
            default -> months > 0 ? (Number) (count / months) : ofDuration(0);
        };
    }

    public long floor(long time) {
        if (months == 0) {
            // 1970 began three days after a Monday.
            return this == MICROSECOND ? time : time - Math.floorMod(time + 3 * MILLISECONDS_PER_DAY, length());
        }
        LocalDateTime local = Times.local(time);
        // Centuries and millennia start with their year 1.
        LocalDate origin = LocalDate.of(months > DECADE.months ? 1 : 0, 1, 1);
        long month = (local.getYear() - origin.getYear()) * 12L + local.getMonthValue() - 1;
        return Times.of(origin.plusMonths(month - Math.floorMod(month, months)).atStartOfDay());
    }

    public long ceiling(long time) {
        long floor = floor(time);
        return floor == time ? time : Times.of(Times.local(floor).plusMonths(months)) + milliseconds;
    }

    /** The number of whole units. */
    public long between(long start, long end) {
        if (months > 0) {
            return ChronoUnit.MONTHS.between(Times.local(start), Times.local(end)) / months;
        }
        long difference = Math.subtractExact(end, start);
        return this == MICROSECOND ? Math.multiplyExact(difference, 1000) : difference / length();
    }

    private long length() {
        if (milliseconds == 0) {
            throw unfit("a length of time");
        }
        return milliseconds;
    }

    SluiceException unfit(String role) {
        return new SluiceException(ErrorCode.INVALID_ARGUMENT, this + " is not " + role);
    }
}
