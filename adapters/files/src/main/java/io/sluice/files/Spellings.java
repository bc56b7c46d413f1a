package io.sluice.files;

import java.text.Normalizer;
import java.time.Month;
import java.time.YearMonth;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rewrites numbers and dates as people spell them into the forms that programs write. */
final class Spellings {
    /** No number or date that needs rewriting is longer. */
    static final int MAX_LENGTH = 100;

    private static final Set<String> MISSING = Set.of("null", "\\n", "na", "n/a", "#n/a");
    private static final Pattern WITH_POINT = numberPattern("[.]", "[, '\u2019]");
    private static final Pattern WITH_COMMA = numberPattern(",", "[. '\u2019]");
    private static final Pattern NOT_DIGIT = Pattern.compile("\\D");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
    private static final Pattern DATE = Pattern.compile(
            "(?i)(\\d{1,4}|[a-z]{3,9})([-/. ]) ?(\\d{1,2}|[a-z]{3,9})"
                    + "(?:\\2|,) ?(\\d{4}|\\d{1,2})"
                    + "(?:(?:T|,? )(\\d{1,2})(:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)(?: ?([ap])m)? ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    /**
     * What a text means under each of two conventions, or null where it means nothing. For a number the first has a
     * decimal point and the second a comma. For a date the first puts the day first, and the second the month.
     */
    record Readings(@Nullable String first, @Nullable String second) {
        static final Readings NONE = new Readings(null, null);

        boolean isNone() {
            return first == null && second == null;
        }

        boolean isAmbiguous() {
            return first != null && second != null && !first.equals(second);
        }

        /** Null if the convention cannot read the text, or is needed and not known. */
        @Nullable String under(Convention convention) {
            return switch (convention) {
                case FIRST -> first;
                case SECOND -> second;
                case UNKNOWN -> isAmbiguous() ? null : first != null ? first : second;
            };
        }
    }

    enum Convention {
        FIRST,
        SECOND,
        UNKNOWN
    }

    private Spellings() {}

    /** Makes full-width digits, no-break spaces and the typographic minus plain. */
    static String plain(String text) {
        boolean isAscii = true;
        for (int index = 0; index < text.length(); index++) {
            char next = text.charAt(index);
            isAscii &= next < 0x80;
            if (Character.getType(next) == Character.OTHER_NUMBER) {
                // Normalising would turn the exponent of 10² into a digit.
                return text;
            }
        }
        return isAscii
                ? text
                : Normalizer.normalize(text, Normalizer.Form.NFKC)
                        .replace('\u2212', '-')
                        .strip();
    }

    static boolean isMissing(String text) {
        return text.length() <= 4 && MISSING.contains(text.toLowerCase(Locale.ROOT));
    }

    static @Nullable Double notFinite(String text) {
        if (!NOT_FINITE.matcher(text).matches()) {
            return null;
        }
        return text.equalsIgnoreCase("nan")
                ? Double.NaN
                : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }

    static boolean isNumberOrDate(String text) {
        return text.length() <= MAX_LENGTH
                && !(number(text).isNone() && date(text).isNone());
    }

    static Readings number(String text) {
        return new Readings(number(text, WITH_POINT), number(text, WITH_COMMA));
    }

    private static Pattern numberPattern(String mark, String grouping) {
        return Pattern.compile("([-+(]?)(\\d+|[1-9]\\d{0,2}(" + grouping + ")\\d{3}(?:\\3\\d{3})*|)(?:" + mark
                + "(\\d+))?([eE][-+]?\\d{1,3})?([-)]?)");
    }

    private static @Nullable String number(String text, Pattern pattern) {
        Matcher parts = pattern.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String signs = parts.group(1) + parts.group(6);
        String whole = parts.group(2);
        String fraction = parts.group(4);
        boolean negative = signs.equals("-") || signs.equals("()");
        if ((whole.isEmpty() && fraction == null) || !(negative || signs.isEmpty() || signs.equals("+"))) {
            return null;
        }
        return (negative ? "-" : "")
                + (parts.group(3) == null ? whole : NOT_DIGIT.matcher(whole).replaceAll(""))
                + (fraction == null ? "" : "." + fraction)
                + Objects.requireNonNullElse(parts.group(5), "");
    }

    /** A date or timestamp in ISO 8601. A year of two digits is not read, since its century would be a guess. */
    static Readings date(String text) {
        Matcher parts = DATE.matcher(text);
        String time = parts.matches() ? time(parts) : null;
        if (time == null) {
            return Readings.NONE;
        }
        String one = parts.group(1);
        String two = parts.group(3);
        String three = parts.group(4);
        String only;
        if (Character.isLetter(one.charAt(0))) {
            only = date(three, one, two, time);
        } else if (Character.isLetter(two.charAt(0))) {
            only = one.length() == 4 ? date(one, two, three, time) : date(three, two, one, time);
        } else if (parts.group(2).equals(" ")
                || (one.length() == 4 && parts.group(2).equals(".") && two.length() + three.length() < 4)) {
            // 2024.1.2 is more often a version.
            only = null;
        } else if (one.length() == 4) {
            only = date(one, two, three, time);
        } else if (parts.group(2).equals(".")) {
            only = date(three, two, one, time);
        } else {
            return new Readings(date(three, two, one, time), date(three, one, two, time));
        }
        return new Readings(only, only);
    }

    private static @Nullable String date(String year, String month, String day, String time) {
        int monthNumber = month(month);
        if (year.length() != 4
                || day.length() > 2
                || !Character.isDigit(day.charAt(0))
                || monthNumber < 1
                || monthNumber > 12) {
            return null;
        }
        YearMonth whole = YearMonth.of(Integer.parseInt(year), monthNumber);
        return whole.isValidDay(Integer.parseInt(day)) ? whole.atDay(Integer.parseInt(day)) + time : null;
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, text, 0, text.length())) {
                return month.getValue();
            }
        }
        return 0;
    }

    private static @Nullable String time(Matcher parts) {
        if (parts.group(5) == null) {
            return "";
        }
        int hour = Integer.parseInt(parts.group(5));
        if (parts.group(7) != null) {
            if (hour < 1 || hour > 12) {
                return null;
            }
            hour = hour % 12 + (parts.group(7).equalsIgnoreCase("p") ? 12 : 0);
        }
        String offset = parts.group(8) == null || parts.group(8).equalsIgnoreCase("UTC") ? "" : parts.group(8);
        return (hour < 10 ? "T0" : "T") + hour + parts.group(6).replace(',', '.') + offset;
    }
}
