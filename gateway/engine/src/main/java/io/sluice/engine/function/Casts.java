package io.sluice.engine.function;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.common.primitives.Longs;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** CAST, as PostgreSQL does it. Calcite's own drops milliseconds, ignores offsets and accepts impossible dates. */
public final class Casts {
    private Casts() {}

    public static @Nullable Object cast(@Nullable Object value, DataType from, DataType to) {
        if (value == null) {
            return null;
        }
        if (from.isNested() && from.kind() == to.kind()) {
            return nested(value, from, to);
        }
        if (Numbers.isNumeric(from) && Numbers.isNumeric(to)) {
            boolean fromReal = from.kind() == Kind.REAL && to.kind() == Kind.DECIMAL && Double.isFinite((Double) value);
            return Numbers.convert(fromReal ? Numbers.shortest((Double) value, from) : value, to);
        }
        if (from.kind() == to.kind()) {
            return value;
        }
        Object result = from.kind() == Kind.VARCHAR
                ? fromText((String) value, to)
                : to.kind() == Kind.VARCHAR ? toText(value, from) : other(value, from, to);
        if (result == null) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, from + " cannot be cast to " + to);
        }
        return result;
    }

    private static @Nullable Object other(Object value, DataType from, DataType to) {
        if (from.kind() == Kind.TIMESTAMP && to.kind() == Kind.DATE) {
            return Math.floorDiv((Long) value, Times.MILLISECONDS_PER_DAY);
        }
        if (from.kind() == Kind.TIMESTAMP && to.kind() == Kind.TIME) {
            return Math.floorMod((Long) value, Times.MILLISECONDS_PER_DAY);
        }
        if (from.kind() == Kind.DATE && to.kind() == Kind.TIMESTAMP) {
            return (Long) value * Times.MILLISECONDS_PER_DAY;
        }
        if (from.kind() == Kind.BOOLEAN && Numbers.isNumeric(to)) {
            return Numbers.convert((Boolean) value ? 1L : 0L, to);
        }
        if (Numbers.isNumeric(from) && to.kind() == Kind.BOOLEAN) {
            return Values.compare(value, 0L) != 0;
        }
        return null;
    }

    private static @Nullable Object fromText(String text, DataType to) {
        try {
            return switch (to.kind()) {
                case TINYINT, SMALLINT, INTEGER, BIGINT -> Numbers.convert(wholeNumber(text), to);
                case REAL, DOUBLE, DECIMAL -> Numbers.convert(Numbers.parse(text), to);
                case DATE, TIME, TIMESTAMP -> Times.parse(text, to);
                case VARBINARY -> Binary.ofText(text);
                case BOOLEAN ->
                    switch (text.strip().toLowerCase(Locale.ROOT)) {
                        case "true", "t", "yes", "y", "on", "1" -> true;
                        case "false", "f", "no", "n", "off", "0" -> false;
                        default -> throw invalid(text, to);
                    };
                default -> null;
            };
        } catch (NumberFormatException | DateTimeException | ArithmeticException e) {
            throw invalid(text, to);
        }
    }

    private static Object wholeNumber(String text) {
        Long quick = Longs.tryParse(text);
        if (quick != null) {
            return quick;
        }
        // Throws for a fraction, since rounding it would make '1.5' equal to 2 in a comparison.
        Object number = Numbers.parse(text);
        return number instanceof BigDecimal decimal ? decimal.setScale(0) : number;
    }

    private static @Nullable String toText(Object value, DataType from) {
        return switch (from.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT -> value.toString();
            case REAL, DOUBLE, DECIMAL -> Numbers.format(value, from);
            case DATE, TIME, TIMESTAMP -> Times.format((Long) value, from);
            case VARBINARY -> utf8((Binary) value);
            default -> JsonWriter.write(value, from);
        };
    }

    static String utf8(Binary bytes) {
        if (!Utf8.isWellFormed(bytes.bytes())) {
            throw new SluiceException(
                    ErrorCode.INVALID_CAST,
                    "The bytes " + Ascii.truncate(bytes.toString(), 64, "...") + " are not UTF-8");
        }
        return bytes.asText();
    }

    private static Object nested(Object value, DataType from, DataType to) {
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(
                    cast(key, from.fieldType(0), to.fieldType(0)), cast(entry, from.fieldType(1), to.fieldType(1))));
            return entries;
        }
        List<@Nullable Object> parts = new ArrayList<>();
        for (Object part : (List<?>) value) {
            int field = to.kind() == Kind.ROW ? parts.size() : 0;
            parts.add(cast(part, from.fieldType(field), to.fieldType(field)));
        }
        return parts;
    }

    static SluiceException invalid(String text, DataType to) {
        String kind = to.kind() == Kind.DECIMAL ? "number" : to.toString();
        return new SluiceException(
                ErrorCode.INVALID_CAST,
                Texts.quote(text) + " is not a valid " + kind + ". TRY_CAST gives NULL for such text");
    }
}
