package io.sluice.engine.function;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** Converts numbers between types and to and from text. A number is rounded to the type's scale, and never wraps. */
public final class Numbers {
    private static final int MAX_TEXT_LENGTH = 2 * DataType.MAX_DECIMAL_PRECISION;

    private Numbers() {}

    public static boolean isNumeric(DataType type) {
        return isExact(type) || isApproximate(type);
    }

    public static boolean isExact(DataType type) {
        return type.isInteger() || type.kind() == DataType.Kind.DECIMAL;
    }

    public static boolean isApproximate(DataType type) {
        return type.kind() == DataType.Kind.REAL || type.kind() == DataType.Kind.DOUBLE;
    }

    public static Object convert(Object number, DataType type) {
        if (isApproximate(type)) {
            Number value = (Number) number;
            double converted = type.kind() == DataType.Kind.REAL ? value.floatValue() : value.doubleValue();
            if (Double.isInfinite(converted) && !(number instanceof Double given && given.isInfinite())) {
                throw outOfRange(number, type);
            }
            return converted;
        }
        if (number instanceof Long whole && type.isInteger()) {
            return toInteger(whole, type);
        }
        if (number instanceof Double approximate) {
            if (!Double.isFinite(approximate)) {
                throw outOfRange(number, type);
            }
            return convert(
                    type.isInteger() ? new BigDecimal(Math.rint(approximate)) : BigDecimal.valueOf(approximate), type);
        }
        BigDecimal rounded = Values.decimal(number).setScale(type.scale(), RoundingMode.HALF_UP);
        if (type.isInteger()
                ? rounded.unscaledValue().bitLength() >= Long.SIZE
                : rounded.precision() > type.precision()) {
            throw outOfRange(number, type);
        }
        return type.isInteger() ? toInteger(rounded.longValue(), type) : rounded;
    }

    /** To so many digits after the point, or before it if negative. */
    public static Object round(Object number, long digits, RoundingMode mode) {
        int scale = (int) Math.max(-MAX_TEXT_LENGTH, Math.min(MAX_TEXT_LENGTH, digits));
        if (number instanceof Double value) {
            return Double.isFinite(value)
                    ? shortest(value, DataType.DOUBLE).setScale(scale, mode).doubleValue()
                    : value;
        }
        return Values.decimal(number).setScale(scale, mode);
    }

    static Long toInteger(long value, DataType type) {
        if (!type.holds(value)) {
            throw outOfRange(value, type);
        }
        return value;
    }

    /** A decimal, or a double for NaN and the infinities. Throws {@link NumberFormatException} for other text. */
    public static Object parse(String text) {
        String number = text.strip();
        return switch (number.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "infinity", "+infinity", "inf" -> Double.POSITIVE_INFINITY;
            case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
            default -> {
                // Both limits keep a short text from costing unbounded time in BigDecimal.
                BigDecimal decimal = number.length() > MAX_TEXT_LENGTH ? null : new BigDecimal(number);
                if (decimal == null || Math.abs((long) decimal.scale()) > MAX_TEXT_LENGTH) {
                    throw new NumberFormatException(number);
                }
                yield decimal;
            }
        };
    }

    /** As PostgreSQL prints it. */
    public static String format(Object number, DataType type) {
        if (!(number instanceof Double value)) {
            return Values.decimal(number).toPlainString();
        }
        if (!Double.isFinite(value)) {
            return value.toString();
        }
        BigDecimal digits = shortest(value, type).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -4 && exponent < 15
                ? digits.toPlainString()
                : String.format(
                        Locale.ROOT, "%se%+03d", digits.movePointLeft(exponent).toPlainString(), exponent);
    }

    /** The fewest digits that read back as the same REAL or DOUBLE. */
    static BigDecimal shortest(double value, DataType type) {
        return new BigDecimal(
                type.kind() == DataType.Kind.REAL
                        ? NumberOutput.toString((float) value, true)
                        : NumberOutput.toString(value, true));
    }

    static SluiceException outOfRange(Object value, DataType type) {
        return new SluiceException(ErrorCode.OUT_OF_RANGE, value + " is out of range for " + type);
    }
}
