package io.sluice.formats.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.formats.NumberText;
import io.sluice.formats.TextValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Base64;
import java.util.List;

/** Converts a given value to a field's type, the reverse of {@link ColumnSink}. What would change is refused. */
public final class Exact {
    private static final List<String> NOT_FINITE = List.of("NaN", "Infinity", "-Infinity");
    private static final long SECONDS_OF_A_DAY = 86_400;

    private Exact() {}

    public static boolean truth(Given given) {
        if (given.value() instanceof Boolean truth) {
            return truth;
        }
        String text = given.string();
        if (!"true".equals(text) && !"false".equals(text)) {
            throw given.misfit("true or false");
        }
        return "true".equals(text);
    }

    /** An integer, or the count that stands for a date or a time. One with no sign is returned as its 64 bits. */
    public static long whole(Given given, Scalar meaning, long least, long most) {
        if (meaning.kind() == Scalar.Kind.UNSIGNED) {
            BigInteger value = scaled(given, 0).unscaledValue();
            if (value.signum() < 0 || value.bitLength() > Long.SIZE) {
                throw outOfRange(given, "0", Long.toUnsignedString(-1));
            }
            return value.longValue();
        }
        try {
            long value = meaning.isNumber() || given.type().isInteger() ? integer(given) : count(given, meaning);
            if (value >= least && value <= most) {
                return value;
            }
        } catch (ArithmeticException overflow) {
            // It is out of range too.
        }
        throw outOfRange(given, meaning.text(least), meaning.text(most));
    }

    public static double fraction(Given given, Scalar meaning) {
        boolean isReal = meaning.type().kind() == Kind.REAL;
        String text = given.string();
        if (text != null && NOT_FINITE.contains(text)) {
            return Double.parseDouble(text);
        }
        if (given.value() instanceof Double value) {
            if (!isReal || value.isNaN() || (double) value.floatValue() == value) {
                return value;
            }
        } else {
            BigDecimal exact = number(given);
            double nearest = isReal ? (double) exact.floatValue() : exact.doubleValue();
            if (Double.isFinite(nearest) && new BigDecimal(meaning.text(nearest)).compareTo(exact) == 0) {
                return nearest;
            }
        }
        throw given.refusal(ErrorCode.OUT_OF_RANGE, "the schema's " + meaning.type() + " would round the value");
    }

    /** With the scale of the field, if it has one. */
    public static BigDecimal decimal(Given given, Scalar meaning) {
        DataType type = meaning.type();
        if (meaning.equals(Scalar.ANY_DECIMAL)) {
            return number(given);
        }
        BigDecimal value = scaled(given, meaning.kind() == Scalar.Kind.DECIMAL ? meaning.scale() : type.scale());
        if (type.kind() == Kind.DECIMAL
                && value.signum() != 0
                && value.precision() - value.scale() > type.precision() - type.scale()) {
            throw given.refusal(ErrorCode.OUT_OF_RANGE, "the value does not fit the schema's " + type);
        }
        return value;
    }

    public static String text(Given given, Scalar meaning) {
        if (meaning.kind() == Scalar.Kind.INSTANT) {
            Instant instant = instant(given);
            return requireNonNullElse(given.string(), instant.toString());
        }
        String text = given.string();
        Object value = given.value();
        if (text != null) {
            if (!(value instanceof String) && !UTF_8.newEncoder().canEncode(text)) {
                throw given.misfit("Unicode text");
            }
            return text;
        } else if (value instanceof Binary binary && Utf8.isWellFormed(binary.bytes())) {
            return binary.asText();
        } else if (value instanceof BigDecimal) {
            return number(given).toPlainString();
        } else if (value instanceof Double fraction) {
            return Scalar.number(given.type()).text((double) fraction);
        } else if (value instanceof Long whole) {
            return meaningOf(given.type()).text((long) whole);
        } else if (value instanceof Boolean) {
            return value.toString();
        }
        throw given.misfit("text in UTF-8");
    }

    /** Bytes as they are, or the unscaled value of a decimal. */
    public static byte[] bytes(Given given, Scalar meaning) {
        if (meaning.kind() == Scalar.Kind.DECIMAL) {
            return decimal(given, meaning).unscaledValue().toByteArray();
        } else if (meaning.kind() != Scalar.Kind.BYTES) {
            return text(given, meaning).getBytes(UTF_8);
        } else if (given.value() instanceof Binary binary) {
            return binary.bytes();
        }
        String text = given.string();
        if (text == null) {
            throw given.misfit("bytes");
        }
        try {
            return given.isBase64() ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
        } catch (IllegalArgumentException invalid) {
            throw given.misfit("bytes in Base64");
        }
    }

    /** An integer counts nanoseconds. */
    public static Instant instant(Given given) {
        if (given.value() instanceof Long count && given.type().kind() != Kind.TIME) {
            return switch (given.type().kind()) {
                case TIMESTAMP -> Instant.ofEpochMilli(count);
                case DATE -> Instant.ofEpochSecond(count * SECONDS_OF_A_DAY);
                default -> Instant.ofEpochSecond(0, count);
            };
        }
        try {
            return TextValues.instantOf(text(given, Scalar.TEXT));
        } catch (DateTimeException invalid) {
            throw given.misfit("a date or timestamp in ISO 8601");
        }
    }

    public static SluiceException outOfRange(Given given, String least, String most) {
        return given.refusal(ErrorCode.OUT_OF_RANGE, "the schema takes only values from " + least + " to " + most);
    }

    private static long integer(Given given) {
        return given.value() instanceof Long whole ? whole : scaled(given, 0).longValueExact();
    }

    private static long count(Given given, Scalar meaning) {
        Instant instant = meaning.kind() == Scalar.Kind.TIME ? timeOfDay(given) : instant(given);
        if (meaning.kind() == Scalar.Kind.DATE) {
            if (instant.getNano() != 0 || instant.getEpochSecond() % SECONDS_OF_A_DAY != 0) {
                throw given.misfit("a date with no time of day");
            }
            return instant.getEpochSecond() / SECONDS_OF_A_DAY;
        }
        if (instant.getNano() % LongMath.pow(10, Scalar.NANOS - meaning.scale()) != 0) {
            throw given.refusal(
                    ErrorCode.OUT_OF_RANGE, "the schema keeps only " + meaning.scale() + " digits of a second");
        }
        return BigDecimal.valueOf(instant.getEpochSecond())
                .add(BigDecimal.valueOf(instant.getNano(), Scalar.NANOS))
                .movePointRight(meaning.scale())
                .longValueExact();
    }

    private static Instant timeOfDay(Given given) {
        try {
            return Instant.ofEpochSecond(
                    0, LocalTime.parse(text(given, Scalar.TEXT)).toNanoOfDay());
        } catch (DateTimeException invalid) {
            throw given.misfit("a time of day in ISO 8601");
        }
    }

    private static BigDecimal scaled(Given given, int scale) {
        // A DOUBLE column over integers holds them exactly, and its print may not.
        BigDecimal value = scale == 0 && given.value() instanceof Double whole && Double.isFinite(whole)
                ? new BigDecimal(whole)
                : number(given);
        if (Math.abs((long) scale) > DataType.MAX_DECIMAL_PRECISION
                || (value.scale() > scale
                        && value.signum() != 0
                        && value.stripTrailingZeros().scale() > scale)) {
            throw given.refusal(ErrorCode.OUT_OF_RANGE, "the schema's scale of " + scale + " would round the value");
        }
        return value.setScale(scale, RoundingMode.UNNECESSARY);
    }

    private static BigDecimal number(Given given) {
        if (given.value() instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        }
        BigDecimal value = given.value() instanceof BigDecimal decimal ? decimal : parse(given);
        if (Math.abs((long) value.scale()) > DataType.MAX_DECIMAL_PRECISION
                || value.precision() > DataType.MAX_DECIMAL_PRECISION) {
            throw given.refusal(
                    ErrorCode.OUT_OF_RANGE, "a number has at most " + DataType.MAX_DECIMAL_PRECISION + " digits");
        }
        return value;
    }

    private static BigDecimal parse(Given given) {
        String text = text(given, Scalar.TEXT);
        byte[] digits = text.getBytes(UTF_8);
        if (!new NumberText().parse(digits, 0, digits.length)) {
            throw given.misfit("a finite number");
        }
        return new BigDecimal(text);
    }

    private static Scalar meaningOf(DataType type) {
        return switch (type.kind()) {
            case DATE -> Scalar.DATE;
            case TIME -> Scalar.time(Scalar.MILLIS);
            case TIMESTAMP -> Scalar.instant(Scalar.MILLIS);
            default -> Scalar.BIGINT;
        };
    }
}
