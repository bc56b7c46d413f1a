package io.sluice.hbase.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.LongVector;
import io.sluice.api.scan.LongRange;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.formats.TextValues;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.util.Order;
import org.jspecify.annotations.Nullable;

/**
 * Numbers, booleans, dates and times that are written out as text.
 *
 * @param length of the form {@link Form#FIXED}
 */
public record TextCodec(DataType type, Form form, int length) implements Codec {
    private static final LongRange FOUR_DIGIT_YEARS = new LongRange(
            LocalDate.of(0, 1, 1).toEpochDay(), LocalDate.of(9999, 12, 31).toEpochDay());
    /** Integers as text do not sort as numbers, but a short range of them can be listed. */
    private static final int MAX_LISTED = 100;

    /** The spellings that are accepted. A key is found without a scan only if they are few. */
    public enum Form {
        ANY(".*"),
        /** An integer, perhaps with a plus sign or leading zeros. */
        DIGITS("[+-]?[0-9]+"),
        /** An integer as Java prints it. */
        SHORTEST("0|-?[1-9][0-9]*"),
        /** An integer that is not negative and is filled with leading zeros, or a date as 2024-01-31. */
        FIXED("[0-9][0-9-]*");

        private final Pattern pattern;

        Form(String expression) {
            pattern = Pattern.compile(expression);
        }
    }

    @Override
    public ValueDecoder decoder() {
        TextValues values = new TextValues();
        return (data, start, end, builder) -> {
            boolean allowed = form == Form.ANY
                    || form.pattern
                            .matcher(new String(data, start, end - start, ISO_8859_1))
                            .matches();
            return allowed && values.append(data, start, end, builder)
                    ? null
                    : "its " + (end - start) + " bytes are not the text of a value of that type"
                            + (form == Form.SHORTEST ? " with no leading zero" : "");
        };
    }

    @Override
    public ValueEncoder encoder() {
        if (form == Form.FIXED) {
            return (values, row) -> checkedFixed(((LongVector) values).getLong(row));
        }
        ValueEncoder encoder = (values, row) -> ascii(text(type, Objects.requireNonNull(values.get(row))));
        return type.isInteger() ? encoder : ValueEncoder.checked(this, encoder);
    }

    private byte[] checkedFixed(long value) {
        LongRange possible = fixedRange();
        if (value < possible.first() || value > possible.last()) {
            throw new SluiceException(
                    ErrorCode.OUT_OF_RANGE,
                    "its text must lie between %s and %s"
                            .formatted(
                                    new String(fixed(possible.first()), ISO_8859_1),
                                    new String(fixed(possible.last()), ISO_8859_1)));
        }
        return fixed(value);
    }

    /** A value that is not NULL, in its usual spelling. */
    public static String text(DataType type, Object value) {
        return switch (type.kind()) {
            case REAL -> Float.toString(((Double) value).floatValue());
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case DATE -> LocalDate.ofEpochDay((Long) value).toString();
            case TIME ->
                DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus((Long) value, ChronoUnit.MILLIS));
            case TIMESTAMP -> Instant.ofEpochMilli((Long) value).toString();
            default -> value.toString();
        };
    }

    @Override
    public int width() {
        return form == Form.FIXED ? length : VARIABLE;
    }

    @Override
    public @Nullable Cover cover(ValueSet values) {
        if (form == Form.FIXED) {
            return fixedCover(values.longRanges());
        }
        if (!type.isInteger()) {
            return null;
        }
        Cover cover = new Cover();
        for (LongRange range : values.longRanges()) {
            long distance = LongMath.saturatedSubtract(range.last(), range.first());
            if (distance >= MAX_LISTED) {
                return null;
            }
            for (long step = 0; step <= distance; step++) {
                cover.add(ascii(Long.toString(range.first() + step)));
            }
        }
        if (form == Form.DIGITS) {
            List.of("+", "-0", "0")
                    .forEach(longerSpelling -> cover.add(ByteRanges.startingWith(ascii(longerSpelling))));
        }
        return cover;
    }

    private LongRange fixedRange() {
        return type.kind() == Kind.DATE
                ? FOUR_DIGIT_YEARS
                : new LongRange(0, length > 18 ? Long.MAX_VALUE : LongMath.pow(10, length) - 1);
    }

    private Cover fixedCover(List<LongRange> ranges) {
        LongRange possible = fixedRange();
        Cover cover = new Cover();
        for (LongRange range : ranges) {
            long first = Math.max(range.first(), possible.first());
            long last = Math.min(range.last(), possible.last());
            if (first == last) {
                cover.add(fixed(first));
            } else if (first < last) {
                cover.add(ByteRanges.between(fixed(first), ByteRanges.afterPrefix(fixed(last))));
            }
        }
        return cover;
    }

    private byte[] fixed(long value) {
        return ascii(
                type.kind() == Kind.DATE
                        ? LocalDate.ofEpochDay(value).toString()
                        : Strings.padStart(Long.toString(value), length, '0'));
    }

    private static byte[] ascii(String text) {
        return text.getBytes(ISO_8859_1);
    }

    @Override
    public boolean isOneToOne() {
        return form == Form.FIXED || form == Form.SHORTEST;
    }

    @Override
    public Order order() {
        return form == Form.FIXED ? Order.EXACT : Order.NONE;
    }

    @Override
    public @Nullable String regularBytes() {
        int digitsThatAlwaysFit =
                switch (type.kind()) {
                    case TINYINT -> 2;
                    case SMALLINT -> 4;
                    case INTEGER -> 9;
                    case BIGINT -> 18;
                    default -> 0;
                };
        return digitsThatAlwaysFit == 0 ? null : "0|-?[1-9][0-9]{0," + (digitsThatAlwaysFit - 1) + "}";
    }
}
