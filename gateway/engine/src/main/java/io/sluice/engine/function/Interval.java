package io.sluice.engine.function;

import static io.sluice.engine.function.Times.MILLISECONDS_PER_DAY;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An interval as text. A value holds either its months or its milliseconds, since a month has no fixed length. */
public record Interval(long months, long milliseconds) {
    private static final int MAX_LENGTH = 200;
    private static final Pattern TERM = Pattern.compile(
            "\\G[ ,]*([+-]?) *(?:(\\d+):([0-5]?\\d)(?::([0-5]?\\d(?:\\.\\d+)?))?|(\\d+\\.?\\d*|\\.\\d+) *([a-z]*))");
    private static final Pattern ISO =
            Pattern.compile("p(?=.)(-?[\\d.]+y)?(-?[\\d.]+m)?(-?[\\d.]+w)?(-?[\\d.]+d)?(?:t(.+))?");

    /** Reads what PostgreSQL does, such as {@code 1 day 2 hours}, {@code 3 days 04:05:06 ago} or {@code P1DT2H}. */
    public static Interval parse(String text) {
        String terms = text.strip().toLowerCase(Locale.ROOT);
        if (terms.isEmpty() || terms.length() > MAX_LENGTH) {
            throw invalid(text);
        }
        Matcher iso = ISO.matcher(terms);
        if (iso.matches()) {
            String time = Objects.requireNonNullElse(iso.group(5), "");
            terms = iso.replaceFirst("$1$2$3$4").replace("m", "mon") + time;
        }
        boolean ago = terms.endsWith(" ago");
        Matcher term = TERM.matcher(terms).region(0, terms.length() - (ago ? " ago".length() : 0));
        BigDecimal months = BigDecimal.ZERO;
        BigDecimal milliseconds = BigDecimal.ZERO;
        int end = 0;
        while (term.find()) {
            long sign = term.group(1).equals("-") == ago ? 1 : -1;
            if (term.group(2) != null) {
                milliseconds = milliseconds
                        .add(times(term.group(2), sign * DatePart.HOUR.milliseconds))
                        .add(times(term.group(3), sign * DatePart.MINUTE.milliseconds))
                        .add(times(Objects.requireNonNullElse(term.group(4), "0"), sign * 1000));
            } else {
                DatePart unit = unit(term.group(6), term.end() == term.regionEnd());
                months = months.add(times(term.group(5), sign * unit.months));
                milliseconds = milliseconds.add(times(term.group(5), sign * unit.milliseconds));
            }
            end = term.end();
        }
        if (end < term.regionEnd()) {
            throw invalid(text);
        }
        // As in PostgreSQL, the fraction of a month is counted in months of 30 days.
        BigDecimal fraction = months.remainder(BigDecimal.ONE);
        milliseconds = milliseconds.add(fraction.multiply(BigDecimal.valueOf(30 * MILLISECONDS_PER_DAY)));
        return new Interval((Long) Numbers.convert(months.subtract(fraction), DataType.INTEGER), (Long)
                Numbers.convert(milliseconds, DataType.BIGINT));
    }

    /** A number with no unit is seconds at the end, and days before a time. */
    private static DatePart unit(String name, boolean isLast) {
        DatePart unit = name.isEmpty() ? isLast ? DatePart.SECOND : DatePart.DAY : DatePart.named(name);
        if (unit.months == 0 && unit.milliseconds == 0) {
            throw unit.unfit("a unit of an interval, which counts milliseconds");
        }
        return unit;
    }

    private static BigDecimal times(String count, long length) {
        return new BigDecimal(count).multiply(BigDecimal.valueOf(length));
    }

    private static SluiceException invalid(String text) {
        return new SluiceException(
                ErrorCode.INVALID_CAST, Texts.quote(text) + " is not a valid INTERVAL, such as '1 day 2 hours'");
    }

    /** The value of the text, in a type that has either months or milliseconds. */
    public static long parseAs(String text, boolean inMonths) {
        Interval interval = parse(text);
        if ((inMonths ? interval.milliseconds : interval.months) != 0) {
            throw new SluiceException(
                    ErrorCode.INVALID_CAST,
                    Texts.quote(text) + " is not an interval of " + (inMonths ? "months" : "days or less")
                            + ". Multiply instead, as in n * INTERVAL '1 month'");
        }
        return inMonths ? interval.months : interval.milliseconds;
    }

    /** As PostgreSQL prints it: {@code 1 year 2 mons} or {@code 3 days 04:05:06.7}. */
    public String format() {
        String date = count(months / 12, "year")
                + count(months % 12, "mon")
                + count(milliseconds / MILLISECONDS_PER_DAY, "day");
        long time = milliseconds % MILLISECONDS_PER_DAY;
        return time == 0 && !date.isEmpty()
                ? date.strip()
                : date + (time < 0 ? "-" : "") + Times.format(Math.abs(time), DataType.TIME);
    }

    private static String count(long count, String unit) {
        return count == 0 ? "" : count + " " + unit + (count == 1 ? " " : "s ");
    }
}
