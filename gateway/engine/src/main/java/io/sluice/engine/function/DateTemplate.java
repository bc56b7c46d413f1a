package io.sluice.engine.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Strings;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A template of PostgreSQL's TO_CHAR, TO_DATE and TO_TIMESTAMP, such as {@code YYYY-MM-DD HH24:MI}. */
public final class DateTemplate {
    private static final int MAX_LENGTH = 1000;

    private record Digits(TemporalField field, int width) {}

    private static final Map<String, Digits> NUMBERS = Map.ofEntries(
            digits("YYYY", ChronoField.YEAR, 4),
            digits("YY", ChronoField.YEAR, 2),
            digits("IYYY", IsoFields.WEEK_BASED_YEAR, 4),
            digits("Q", IsoFields.QUARTER_OF_YEAR, 1),
            digits("MM", ChronoField.MONTH_OF_YEAR, 2),
            digits("WW", ChronoField.ALIGNED_WEEK_OF_YEAR, 2),
            digits("W", ChronoField.ALIGNED_WEEK_OF_MONTH, 1),
            digits("IW", IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2),
            digits("DDD", ChronoField.DAY_OF_YEAR, 3),
            digits("DD", ChronoField.DAY_OF_MONTH, 2),
            digits("D", WeekFields.SUNDAY_START.dayOfWeek(), 1),
            digits("ID", ChronoField.DAY_OF_WEEK, 1),
            digits("HH24", ChronoField.HOUR_OF_DAY, 2),
            digits("HH12", ChronoField.CLOCK_HOUR_OF_AMPM, 2),
            digits("HH", ChronoField.CLOCK_HOUR_OF_AMPM, 2),
            digits("MI", ChronoField.MINUTE_OF_HOUR, 2),
            digits("SS", ChronoField.SECOND_OF_MINUTE, 2),
            digits("MS", ChronoField.MILLI_OF_SECOND, 3),
            digits("FF3", ChronoField.MILLI_OF_SECOND, 3),
            digits("US", ChronoField.MICRO_OF_SECOND, 6),
            digits("FF6", ChronoField.MICRO_OF_SECOND, 6));

    /** The second group is a field. The third is one of PostgreSQL's that is refused, rather than copied as text. */
    private static final Pattern PART = Pattern.compile(
            "(?is)(FM)?(?:(?!SSSS|YYY(?!Y)|IDDD)(YYYY|YY|IYYY|Q|MONTH|MON|MM|WW|W|IW|DDD|DD|DAY|DY|D|ID|HH24|HH12|HH|MI|SS"
                    + "|MS|US|FF3|FF6|AM|PM|TZH|TZM|OF)|(SSSS|FF\\d|TZ|CC|RM|BC|AD|[AP]\\.M\\.|TM|FX|[YIJ]))(TH)?"
                    + "|\"([^\"]*)\"?|.");

    private static final Cache<String, DateTemplate> KNOWN =
            Caffeine.newBuilder().maximumSize(1000).build();

    /** With no field, text that is copied. */
    private record Part(String written, String field, boolean padded, String suffix) {}

    private final String template;
    private final List<Part> parts = new ArrayList<>();

    private DateTemplate(String template) {
        this.template = template;
        if (template.length() > MAX_LENGTH) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "A template can have at most " + MAX_LENGTH + " characters");
        }
        for (Matcher part = PART.matcher(template); part.find(); ) {
            if (part.group(3) != null) {
                throw new SluiceException(
                        ErrorCode.NOT_SUPPORTED,
                        "'" + part.group(3) + "' is not supported in a template. Put plain text in double quotes");
            }
            parts.add(
                    part.group(2) == null
                            ? new Part(Objects.requireNonNullElse(part.group(5), part.group()), "", true, "")
                            : new Part(
                                    part.group(2),
                                    part.group(2).toUpperCase(Locale.ROOT),
                                    part.group(1) == null,
                                    Objects.requireNonNullElse(part.group(4), "")));
        }
    }

    private static Map.Entry<String, Digits> digits(String name, TemporalField field, int width) {
        return Map.entry(name, new Digits(field, width));
    }

    public static DateTemplate of(String template) {
        return KNOWN.get(template, DateTemplate::new);
    }

    public String format(long timestamp) {
        LocalDateTime time = Times.local(timestamp);
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            text.append(
                    switch (part.field) {
                        case "" -> part.written;
                        case "MONTH", "MON" -> name(part, time.getMonth().name());
                        case "DAY", "DY" -> name(part, time.getDayOfWeek().name());
                        case "AM", "PM" -> inCaseOf(part.written, time.getHour() < 12 ? "AM" : "PM");
                        case "OF", "TZH" -> "+00";
                        case "TZM" -> "00";
                        default -> number(part, time);
                    });
        }
        return text.toString();
    }

    private static String name(Part part, String name) {
        boolean whole = part.field.equals("MONTH") || part.field.equals("DAY");
        return inCaseOf(
                part.written,
                whole ? Texts.pad(name, part.padded ? 9 : name.length(), " ", false) : name.substring(0, 3));
    }

    private static String inCaseOf(String written, String capitals) {
        if (Character.isUpperCase(written.charAt(1))) {
            return capitals;
        }
        return Character.isUpperCase(written.charAt(0))
                ? Texts.capitalize(capitals)
                : capitals.toLowerCase(Locale.ROOT);
    }

    private static String number(Part part, LocalDateTime time) {
        Digits digits = Objects.requireNonNull(NUMBERS.get(part.field));
        int value = part.field.equals("YY") ? time.getYear() % 100 : time.get(digits.field);
        String text =
                Strings.padStart(Integer.toString(value), part.padded || isFraction(digits) ? digits.width : 0, '0');
        int last = value % 100 / 10 == 1 || value % 10 > 3 ? 0 : Math.abs(value % 10);
        return part.suffix.isEmpty()
                ? text
                : text + inCaseOf(part.suffix, List.of("TH", "ST", "ND", "RD").get(last));
    }

    private static boolean isFraction(Digits digits) {
        return digits.field.equals(ChronoField.MILLI_OF_SECOND) || digits.field.equals(ChronoField.MICRO_OF_SECOND);
    }

    /** The timestamp, in UTC if the text has an offset. Fields that the text ends before keep their least values. */
    public long parse(String text) {
        try {
            return new Reading(text).all();
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new SluiceException(
                    ErrorCode.INVALID_CAST,
                    Texts.quote(text) + " is not a valid time in the form " + Texts.quote(template),
                    e);
        }
    }

    private final class Reading {
        private final String text;
        private final Map<TemporalField, Integer> fields = new HashMap<>();
        private int position;
        private int offsetSign = 1;
        private int offsetMinutes;

        Reading(String text) {
            this.text = text.strip();
        }

        long all() {
            if (text.isEmpty()) {
                throw new DateTimeException("The text is empty");
            }
            for (int index = 0; index < parts.size() && position < text.length(); index++) {
                read(parts.get(index), index + 1 < parts.size() && NUMBERS.containsKey(parts.get(index + 1).field));
            }
            Integer clockHour = fields.remove(ChronoField.CLOCK_HOUR_OF_AMPM);
            int afternoon = 12 * Objects.requireNonNullElse(fields.remove(ChronoField.AMPM_OF_DAY), 0);
            if (clockHour != null) {
                fields.put(
                        ChronoField.HOUR_OF_DAY,
                        ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(clockHour) % 12 + afternoon);
            }
            // Larger fields first, so that the day is checked against its own month.
            LocalDateTime time = LocalDateTime.of(1, 1, 1, 0, 0);
            for (TemporalField field : fields.keySet().stream()
                    .sorted(Comparator.comparing(
                                    (TemporalField each) -> each.getBaseUnit().getDuration())
                            .reversed())
                    .toList()) {
                time = time.with(field, Objects.requireNonNull(fields.get(field)));
            }
            return Times.of(time.minusMinutes((long) offsetSign * offsetMinutes));
        }

        private void read(Part part, boolean digitsFollow) {
            while (!part.field.isEmpty() && text.charAt(position) == ' ') {
                position++;
            }
            switch (part.field) {
                case "" -> part.written.chars().forEach(this::skip);
                case "MONTH", "MON" ->
                    fields.put(ChronoField.MONTH_OF_YEAR, 1 + name(Month.values(), part.field.equals("MON")));
                case "DAY", "DY" -> name(DayOfWeek.values(), part.field.equals("DY"));
                case "AM", "PM" -> fields.put(ChronoField.AMPM_OF_DAY, name(new String[] {"AM", "PM"}, false));
                case "TZH", "OF" -> {
                    offsetSign = name(new String[] {"+", "-"}, false) == 0 ? 1 : -1;
                    offsetMinutes += 60 * Integer.parseInt(digits(2));
                    if (part.field.equals("OF") && text.startsWith(":", position)) {
                        position++;
                        offsetMinutes += Integer.parseInt(digits(2));
                    }
                }
                case "TZM" -> offsetMinutes += Integer.parseInt(digits(2));
                default -> number(part, digitsFollow);
            }
        }

        /** Any separator matches any other, and one that is missing is no fault. */
        private void skip(int expected) {
            if (position < text.length()
                    && (Character.isLetterOrDigit(expected) || !Character.isLetterOrDigit(text.charAt(position)))
                    && !(expected == ' '
                            && "+-".indexOf(text.charAt(position)) >= 0
                            && fields.containsKey(ChronoField.MINUTE_OF_HOUR))) {
                position++;
            }
        }

        private void number(Part part, boolean digitsFollow) {
            Digits form = Objects.requireNonNull(NUMBERS.get(part.field));
            String digits = digits(digitsFollow || isFraction(form) ? form.width : 9);
            int value = Integer.parseInt(
                    isFraction(form) && !digits.isEmpty() ? Texts.pad(digits, form.width, "0", false) : digits);
            fields.put(form.field, part.field.equals("YY") && value < 100 ? value + (value < 70 ? 2000 : 1900) : value);
            position = Math.min(text.length(), position + part.suffix.length());
        }

        private String digits(int most) {
            int start = position;
            while (position < Math.min(text.length(), start + most) && Character.isDigit(text.charAt(position))) {
                position++;
            }
            return text.substring(start, position);
        }

        private int name(Object[] names, boolean shortened) {
            for (int index = 0; index < names.length; index++) {
                String name = names[index].toString();
                int length = shortened ? 3 : name.length();
                if (text.regionMatches(true, position, name, 0, length)) {
                    position += length;
                    return index;
                }
            }
            throw new DateTimeException("No name fits");
        }
    }
}
