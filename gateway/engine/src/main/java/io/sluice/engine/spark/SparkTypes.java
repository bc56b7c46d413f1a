package io.sluice.engine.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Times;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sluice's types, values and casts in Spark. Dates and times are plain counts there, so no time zone touches them. A
 * decimal keeps its scale and has at most 38 digits: a value that needs more is an error, and is never rounded.
 */
final class SparkTypes {
    static final int MAX_DIGITS = 38;

    /** A type that is cut to 38 digits keeps room for any long. */
    private static final int MAX_SCALE_WHEN_CUT = 19;

    /** Any other text is written in hex, since Spark expands {@code ${...}} and escapes in a statement. */
    private static final Pattern PLAIN_TEXT = Pattern.compile("[A-Za-z0-9 %_.,:/@+-]*");

    private SparkTypes() {}

    static String of(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP -> "BIGINT";
            case REAL, DOUBLE -> "DOUBLE";
            case VARCHAR -> "STRING";
            case VARBINARY -> "BINARY";
            case DECIMAL -> {
                if (type.precision() > MAX_DIGITS && type.scale() > MAX_SCALE_WHEN_CUT) {
                    throw new Unsuitable("the type " + type);
                }
                yield "DECIMAL(" + Math.min(MAX_DIGITS, type.precision()) + "," + type.scale() + ")";
            }
            case ARRAY, MAP, ROW -> throw new Unsuitable("a whole " + type.kind());
        };
    }

    static Term literal(@Nullable Object value, DataType type) {
        String name = of(type);
        return Term.of(type, value == null ? "CAST(NULL AS " + name + ")" : spelling(value, name));
    }

    private static String spelling(Object value, String type) {
        if (value instanceof String text) {
            if (!UTF_8.newEncoder().canEncode(text)) {
                throw new Unsuitable("text with half a character");
            }
            return PLAIN_TEXT.matcher(text).matches()
                    ? "'" + text + "'"
                    : "CAST(" + spelling(Binary.ofText(text), type) + " AS STRING)";
        }
        if (value instanceof Binary bytes) {
            return "X'" + HexFormat.of().formatHex(bytes.bytes()) + "'";
        }
        if (value instanceof Long whole && type.equals("BIGINT")) {
            return whole < 0 ? "(" + whole + "L)" : whole + "L";
        }
        return value instanceof Boolean
                ? value.toString()
                : "CAST('" + (value instanceof BigDecimal exact ? exact.toPlainString() : value) + "' AS " + type + ")";
    }

    /** The type in which values of these types compare as they do in Sluice. Spark's own choice can drop digits. */
    static DataType common(List<DataType> types) {
        DataType first = types.get(0);
        if (types.stream().allMatch(first::equals)) {
            return first;
        }
        if (types.stream().allMatch(DataType::isInteger)) {
            return DataType.BIGINT;
        }
        if (!types.stream().allMatch(Numbers::isNumeric)) {
            throw new Unsuitable("a comparison of " + types.stream().distinct().toList());
        }
        if (!types.stream().allMatch(Numbers::isExact)) {
            return DataType.DOUBLE;
        }
        int scale = types.stream().mapToInt(DataType::scale).max().orElseThrow();
        int whole = types.stream().mapToInt(SparkTypes::wholeDigits).max().orElseThrow();
        return DataType.decimal(Math.min(DataType.MAX_DECIMAL_PRECISION, whole + scale), scale);
    }

    static DataType asDecimal(DataType exact) {
        return exact.isInteger() ? DataType.decimal(wholeDigits(exact), 0) : exact;
    }

    private static int wholeDigits(DataType exact) {
        return switch (exact.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> exact.precision() - exact.scale();
        };
    }

    static Term cast(Term term, DataType to) {
        DataType from = term.type();
        if (from.equals(to)
                || (from.isInteger() && to.isInteger() && from.kind().compareTo(to.kind()) < 0)
                || (from.kind() == Kind.REAL && to.kind() == Kind.DOUBLE)) {
            return term.as(to);
        }
        if (Numbers.isExact(from) && to.isInteger()) {
            // Spark cuts a fraction off on the way to an integer, and rounds it on the way to a decimal.
            return narrowed(from.isInteger() ? term : castTo(term, DataType.decimal(MAX_DIGITS, 0)), to);
        }
        if ((Numbers.isExact(from) && (to.kind() == Kind.DECIMAL || to.kind() == Kind.DOUBLE))
                || (from.isInteger() && to.kind() == Kind.VARCHAR)) {
            return castTo(term, to);
        }
        if (from.kind() == Kind.TIMESTAMP && to.kind() == Kind.DATE) {
            return Term.of(
                    to, "(# div " + Times.MILLISECONDS_PER_DAY + "L)", floor(term, Times.MILLISECONDS_PER_DAY, 0));
        }
        if (from.kind() == Kind.DATE && to.kind() == Kind.TIMESTAMP) {
            return Term.of(to, "(# * " + Times.MILLISECONDS_PER_DAY + "L)", term);
        }
        throw new Unsuitable("a cast from " + from.kind() + " to " + to.kind());
    }

    /** Spark's own cast, for a result that it holds in another type than Sluice does. */
    static Term castTo(Term term, DataType to) {
        return Term.of(to, "CAST(# AS " + of(to) + ")", term);
    }

    /** Fails outside the range of the integer type. */
    static Term narrowed(Term whole, DataType to) {
        return castTo(to.kind() == Kind.BIGINT ? whole : Term.of(to, "CAST(# AS " + to + ")", whole), to);
    }

    /** The last multiple of the step, counted from the origin. */
    static Term floor(Term count, long step, long origin) {
        return Term.of(
                count.type(), "(# - pmod(# - " + Math.floorMod(origin, step) + "L, " + step + "L))", count, count);
    }
}
