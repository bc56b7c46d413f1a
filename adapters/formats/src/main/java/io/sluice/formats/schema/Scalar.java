package io.sluice.formats.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;

/**
 * What a writer means by a single value.
 *
 * @param type the type of its column, unless another is declared
 * @param scale the digits after the point: of a decimal, or of the seconds of a time
 */
public record Scalar(Kind kind, DataType type, int scale) {
    public static final int MILLIS = 3;
    public static final int MICROS = 6;
    public static final int NANOS = 9;

    public static final Scalar BOOLEAN = new Scalar(Kind.BOOLEAN, DataType.BOOLEAN, 0);
    public static final Scalar INTEGER = number(DataType.INTEGER);
    public static final Scalar BIGINT = number(DataType.BIGINT);
    public static final Scalar REAL = number(DataType.REAL);
    public static final Scalar DOUBLE = number(DataType.DOUBLE);
    public static final Scalar UNSIGNED = new Scalar(Kind.UNSIGNED, DataType.decimal(20, 0), 0);
    public static final Scalar TEXT = new Scalar(Kind.TEXT, DataType.VARCHAR, 0);
    public static final Scalar BYTES = new Scalar(Kind.BYTES, DataType.VARBINARY, 0);
    public static final Scalar DATE = new Scalar(Kind.DATE, DataType.DATE, 0);

    /** A decimal whose scale each value states. No DECIMAL type holds them all, so it is text. */
    public static final Scalar ANY_DECIMAL = number(DataType.VARCHAR);

    /** Longer numbers fit no DECIMAL, and printing them would take more than linear time. */
    private static final int MAX_DECIMAL_BYTES = DataType.MAX_DECIMAL_PRECISION / 2;

    private static final long SECONDS_OF_A_DAY = 86_400;

    public enum Kind {
        BOOLEAN,
        NUMBER,
        /** The 64 bits of a long, with no sign. */
        UNSIGNED,
        /** Bytes are the unscaled value, big-endian in two's complement. */
        DECIMAL,
        TEXT,
        BYTES,
        DATE,
        TIME,
        INSTANT,
        LOCAL_TIMESTAMP
    }

    public static Scalar number(DataType type) {
        return new Scalar(Kind.NUMBER, type, 0);
    }

    public static Scalar decimal(int precision, int scale) {
        long digits = scale < 0 ? (long) precision - scale : Math.max(precision, scale);
        return new Scalar(
                Kind.DECIMAL,
                digits < 1 || digits > DataType.MAX_DECIMAL_PRECISION
                        ? DataType.VARCHAR
                        : DataType.decimal((int) digits, Math.max(0, scale)),
                scale);
    }

    public static Scalar time(int scale) {
        return new Scalar(Kind.TIME, DataType.TIME, scale);
    }

    public static Scalar instant(int scale) {
        return new Scalar(Kind.INSTANT, DataType.TIMESTAMP, scale);
    }

    public static Scalar localTimestamp(int scale) {
        return new Scalar(Kind.LOCAL_TIMESTAMP, DataType.TIMESTAMP, scale);
    }

    /** The digits of a number that is given as a big-endian unscaled value. */
    public static String digits(byte[] data, int start, int end, long scale) {
        if (end - start > MAX_DECIMAL_BYTES || Math.abs((double) scale) > DataType.MAX_DECIMAL_PRECISION) {
            throw new BadData("a decimal has more than " + DataType.MAX_DECIMAL_PRECISION + " digits");
        }
        BigInteger unscaled = start == end ? BigInteger.ZERO : new BigInteger(data, start, end - start);
        return new BigDecimal(unscaled, (int) scale).toPlainString();
    }

    static void checkText(byte[] data, int start, int end) {
        if (!Utf8.isWellFormed(data, start, end - start)) {
            throw new BadData("it holds text that is not UTF-8");
        }
    }

    boolean isNumber() {
        return kind == Kind.NUMBER || kind == Kind.UNSIGNED || kind == Kind.DECIMAL;
    }

    boolean hasTimeOfDay() {
        return kind == Kind.TIME || kind == Kind.INSTANT || kind == Kind.LOCAL_TIMESTAMP;
    }

    boolean isFinerThanMillis() {
        return hasTimeOfDay() && scale > MILLIS;
    }

    /** Times are in ISO 8601 with every digit. One that is no time of a day stays a number. */
    String text(long value) {
        return switch (kind) {
            case BOOLEAN -> Boolean.toString(value != 0);
            case UNSIGNED -> Long.toUnsignedString(value);
            case DATE -> value == (int) value ? LocalDate.ofEpochDay(value).toString() : Long.toString(value);
            case TIME ->
                value < 0 || value / LongMath.pow(10, scale) >= SECONDS_OF_A_DAY
                        ? Long.toString(value)
                        : DateTimeFormatter.ISO_LOCAL_TIME.format(
                                LocalTime.ofNanoOfDay(value * LongMath.pow(10, NANOS - scale)));
            case INSTANT -> instantOf(value).toString();
            case LOCAL_TIMESTAMP -> instantOf(value).toString().replace("Z", "");
            default -> Long.toString(value);
        };
    }

    String text(double value) {
        return type.kind() == DataType.Kind.REAL ? Float.toString((float) value) : Double.toString(value);
    }

    String text(byte[] data, int start, int end) {
        if (kind == Kind.DECIMAL) {
            return digits(data, start, end, scale);
        }
        if (kind == Kind.BYTES) {
            return Base64.getEncoder().encodeToString(Arrays.copyOfRange(data, start, end));
        }
        checkText(data, start, end);
        return new String(data, start, end - start, UTF_8);
    }

    private Instant instantOf(long value) {
        long perSecond = LongMath.pow(10, scale);
        return Instant.ofEpochSecond(
                Math.floorDiv(value, perSecond), Math.floorMod(value, perSecond) * LongMath.pow(10, NANOS - scale));
    }
}
