package io.sluice.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Moves between {@code java.time} and JDBC's older classes. Sluice's dates and times have no zone, so their fields are
 * kept, in the calendar that the application gives or else in the JVM's zone.
 */
@SuppressWarnings({"JavaUtilDate", "JavaLocalTimeGetNano", "JavaLocalDateTimeGetNano"
}) // JDBC is defined on these classes.
final class Times {
    static final LocalDate EPOCH = LocalDate.ofEpochDay(0);

    private Times() {}

    /** Any other value is returned as it is. */
    static Object toJdbc(Object value) {
        if (value instanceof LocalDateTime) {
            return timestamp((LocalDateTime) value, null);
        } else if (value instanceof LocalDate) {
            return date((LocalDate) value, null);
        }
        return value instanceof LocalTime ? time((LocalTime) value, null) : value;
    }

    static Timestamp timestamp(LocalDateTime value, @Nullable Calendar zone) {
        return zone == null && value.getYear() > 0 ? Timestamp.valueOf(value) : new Timestamp(millis(value, zone));
    }

    static Date date(LocalDate value, @Nullable Calendar zone) {
        return new Date(timestamp(value.atStartOfDay(), zone).getTime());
    }

    static Time time(LocalTime value, @Nullable Calendar zone) {
        return new Time(timestamp(value.atDate(EPOCH), zone).getTime());
    }

    private static long millis(LocalDateTime value, @Nullable Calendar zone) {
        Calendar fields = gregorian(zone);
        fields.clear();
        fields.set(Calendar.ERA, value.get(ChronoField.ERA));
        fields.set(
                value.get(ChronoField.YEAR_OF_ERA),
                value.getMonthValue() - 1,
                value.getDayOfMonth(),
                value.getHour(),
                value.getMinute(),
                value.getSecond());
        return fields.getTimeInMillis() + value.get(ChronoField.MILLI_OF_SECOND);
    }

    /** What the clocks show at that moment, as the class of {@code java.time} that matches the moment's own. */
    static Object fromJdbc(java.util.Date moment, @Nullable Calendar zone) {
        Calendar fields = gregorian(zone);
        fields.setTimeInMillis(moment.getTime());
        int year = fields.get(Calendar.YEAR);
        LocalDateTime value = LocalDateTime.of(
                fields.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
                fields.get(Calendar.MONTH) + 1,
                fields.get(Calendar.DAY_OF_MONTH),
                fields.get(Calendar.HOUR_OF_DAY),
                fields.get(Calendar.MINUTE),
                fields.get(Calendar.SECOND),
                moment instanceof Timestamp
                        ? ((Timestamp) moment).getNanos()
                        : fields.get(Calendar.MILLISECOND) * 1_000_000);
        return moment instanceof Date ? value.toLocalDate() : moment instanceof Time ? value.toLocalTime() : value;
    }

    /** Only the zone of the application's calendar counts. It may be a Buddhist or a Japanese one. */
    private static Calendar gregorian(@Nullable Calendar zone) {
        return new GregorianCalendar(zone == null ? TimeZone.getDefault() : zone.getTimeZone(), Locale.ROOT);
    }
}
