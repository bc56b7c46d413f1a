package io.sluice.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Utf8;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Base64;
import java.util.Locale;

/**
 * Reads values that are written as text, for one thread: numbers, {@code true} and {@code false}, ISO 8601 dates and
 * times (in UTC unless they give an offset), and bytes in Base64.
 */
public final class TextValues {
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .appendPattern("[XXX][XX][X]")
            .optionalEnd()
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final NumberText number = new NumberText();

    /** Whether the bytes are UTF-8 with no control characters other than white space and a terminal's escape. */
    public static boolean looksLikeText(byte[] bytes) {
        for (byte value : bytes) {
            if (value >= 0 && value < ' ' && value != '\t' && value != '\n' && value != '\r' && value != 0x1B) {
                return false;
            }
        }
        return Utf8.isWellFormed(bytes);
    }

    /** Keeps every digit. Throws {@link DateTimeException} unless the text is a date or a timestamp. */
    public static Instant instantOf(String text) {
        return OffsetDateTime.parse(text.replace(' ', 'T'), TIMESTAMP).toInstant();
    }

    /** Appends the value if the text is one of the builder's type. Otherwise appends nothing and returns false. */
    public boolean append(byte[] data, int start, int end, VectorBuilder builder) {
        switch (builder.type().kind()) {
            case VARCHAR -> {
                boolean valid = Utf8.isWellFormed(data, start, end - start);
                if (valid) {
                    ((BytesVector.Builder) builder).append(data, start, end - start);
                }
                return valid;
            }
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> {
                return number.parse(data, start, end) && number.appendTo(builder);
            }
            default -> {
                try {
                    return appendUsualTime(data, start, end, builder)
                            || appendOther(new String(data, start, end - start, ISO_8859_1), builder);
                } catch (DateTimeException | IllegalArgumentException | ArithmeticException notOfTheType) {
                    return false;
                }
            }
        }
    }

    private static boolean appendUsualTime(byte[] data, int start, int end, VectorBuilder builder) {
        boolean isDay = builder.type().kind() == DataType.Kind.DATE && end - start == IsoTimes.DATE_LENGTH;
        long millis = isDay || builder.type().kind() == DataType.Kind.TIMESTAMP
                ? IsoTimes.millis(data, start, end)
                : IsoTimes.NONE;
        if (millis != IsoTimes.NONE) {
            ((LongVector.Builder) builder).append(isDay ? millis / IsoTimes.DAY_MILLIS : millis);
        }
        return millis != IsoTimes.NONE;
    }

    private static boolean appendOther(String text, VectorBuilder builder) {
        if (builder instanceof BytesVector.Builder bytes) {
            bytes.append(Base64.getDecoder().decode(text));
            return true;
        }
        if (!(builder instanceof LongVector.Builder longs)) {
            return false;
        }
        switch (builder.type().kind()) {
            case DATE -> {
                int day = Math.toIntExact(LocalDate.parse(text).toEpochDay());
                longs.append(day);
            }
            case TIME -> longs.append(LocalTime.parse(text).getLong(ChronoField.MILLI_OF_DAY));
            case TIMESTAMP -> longs.append(instantOf(text).toEpochMilli());
            default -> {
                boolean truth = text.equalsIgnoreCase("true");
                if (!truth && !text.equalsIgnoreCase("false")) {
                    return false;
                }
                longs.append(truth ? 1 : 0);
            }
        }
        return true;
    }
}
