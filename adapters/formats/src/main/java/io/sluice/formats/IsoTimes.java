package io.sluice.formats;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/** Reads the commonest ISO 8601 forms straight from bytes, many times faster than a formatter reads them all. */
public final class IsoTimes {
    public static final long NONE = Long.MIN_VALUE;
    public static final int DATE_LENGTH = "2024-12-31".length();
    public static final long DAY_MILLIS = 86_400_000;

    private static final int SECONDS_LENGTH = "2024-12-31 23:59:59".length();

    private IsoTimes() {}

    /**
     * The milliseconds since 1970 of a date, or of a date with seconds, up to three more digits and an optional Z.
     * Any other text gives {@link #NONE}.
     */
    public static long millis(byte[] data, int start, int end) {
        if (end - start < DATE_LENGTH || data[start + 4] != '-' || data[start + 7] != '-') {
            return NONE;
        }
        int year = digits(data, start, 4);
        int month = digits(data, start + 5, 2);
        int day = digits(data, start + 8, 2);
        if (year < 0
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return NONE;
        }
        long time = end - start == DATE_LENGTH ? 0 : time(data, start, data[end - 1] == 'Z' ? end - 1 : end);
        return time < 0 ? NONE : LocalDate.of(year, month, day).toEpochDay() * DAY_MILLIS + time;
    }

    private static long time(byte[] data, int start, int end) {
        int places = end - start - SECONDS_LENGTH - 1;
        if (places < -1
                || places == 0
                || places > 3
                || (data[start + 10] != 'T' && data[start + 10] != ' ')
                || data[start + 13] != ':'
                || data[start + 16] != ':'
                || (places > 0 && data[start + SECONDS_LENGTH] != '.')) {
            return -1;
        }
        int hour = digits(data, start + 11, 2);
        int minute = digits(data, start + 14, 2);
        int second = digits(data, start + 17, 2);
        int fraction = digits(data, start + SECONDS_LENGTH + 1, places);
        if ((hour | minute | second | fraction) < 0 || hour > 23 || minute > 59 || second > 59) {
            return -1;
        }
        return ((hour * 60L + minute) * 60 + second) * 1000 + fraction * (places == 1 ? 100L : places == 2 ? 10 : 1);
    }

    private static int digits(byte[] data, int start, int count) {
        int value = 0;
        for (int position = start; position < start + count; position++) {
            int digit = data[position] - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            value = value * 10 + digit;
        }
        return value;
    }
}
