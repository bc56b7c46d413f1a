package io.sluice.engine.function;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts a value for a column. Unlike a cast, it refuses what it would have to cut or round. */
public final class Assignment {
    private static final Pattern FINER_THAN_MILLISECONDS = Pattern.compile(":[0-9]{2}\\.[0-9]{3}0*+[1-9]");
    private static final Pattern STARTS_WITH_DATE = Pattern.compile("\\s*+[0-9]++-");

    private Assignment() {}

    /** Whether any value of the type can be assigned. Text is read as what the column holds. */
    public static boolean isPossible(DataType from, DataType to) {
        if (from.kind() == Kind.VARCHAR || to.kind() == Kind.VARCHAR) {
            return true;
        }
        if (from.kind() == Kind.MAP && to.kind() == Kind.ARRAY) {
            return isPossible(entriesOf(from), to);
        }
        if (from.isNested()) {
            return from.kind() == to.kind()
                    && (namesFieldsOf(from, to)
                            || from.fields().size() == to.fields().size());
        }
        return from.kind() == to.kind()
                || (Numbers.isNumeric(from) && Numbers.isNumeric(to))
                || Set.of(Kind.DATE, Kind.TIMESTAMP).containsAll(List.of(from.kind(), to.kind()));
    }

    public static SluiceException impossible(DataType from, DataType to) {
        return new SluiceException(
                ErrorCode.WRONG_TYPE,
                "a value of type " + from + " cannot be stored as " + to
                        + (Numbers.isNumeric(from) && to.kind() == Kind.TIMESTAMP
                                ? ". For milliseconds since 1970, use TIMESTAMP_MILLIS"
                                : ""));
    }

    public static @Nullable Object assign(@Nullable Object value, DataType from, DataType to) {
        if (value == null || from.equals(to)) {
            return value;
        }
        if (!isPossible(from, to)) {
            throw impossible(from, to);
        }
        if (to.kind() == Kind.VARCHAR) {
            return Casts.cast(value, from, to);
        }
        if (value instanceof String text) {
            return fromText(text, to);
        }
        if (from.isNested()) {
            return nested(value, from, to);
        }
        if (Numbers.isNumeric(from)) {
            return number(value, from, to);
        }
        Object result = Casts.cast(value, from, to);
        if (!value.equals(Casts.cast(result, to, from))) {
            throw misfit(Times.format((Long) value, from), to, "Cast it to DATE");
        }
        return result;
    }

    /** Refuses the text of a time that has digits after the milliseconds. */
    public static void requireMilliseconds(String text) {
        if (FINER_THAN_MILLISECONDS.matcher(text).find()) {
            throw new SluiceException(
                    ErrorCode.OUT_OF_RANGE,
                    Texts.quote(text) + " is finer than the milliseconds that are stored. Cut it to three digits");
        }
    }

    private static @Nullable Object fromText(String text, DataType to) {
        if (to.kind() == Kind.ARRAY && text.startsWith("{")) {
            // PostgreSQL's drivers write an array so when its elements do not tell their type.
            return assign(PostgresText.array(text), DataType.array(DataType.VARCHAR), to);
        }
        if (to.isNested()) {
            return JsonAssignment.assign(text, to);
        }
        if (Numbers.isNumeric(to)) {
            try {
                return number(Numbers.parse(text), DataType.DOUBLE, to);
            } catch (NumberFormatException e) {
                throw Casts.invalid(text, to);
            }
        }
        Object result = Casts.cast(text, DataType.VARCHAR, to);
        if (to.kind() == Kind.DATE || to.kind() == Kind.TIME || to.kind() == Kind.TIMESTAMP) {
            requireMilliseconds(text);
        }
        if ((to.kind() == Kind.DATE && Times.parse(text, DataType.TIME) != 0)
                || (to.kind() == Kind.TIME && STARTS_WITH_DATE.matcher(text).lookingAt())) {
            throw misfit(Texts.quote(text), to, "Cast it to " + to);
        }
        return result;
    }

    /** The type counts only for a double, whose digits depend on it. */
    private static Object number(Object value, DataType from, DataType to) {
        if (value instanceof Long && to.isInteger()) {
            return Numbers.convert(value, to);
        }
        if (value instanceof Double given) {
            Object same = Numbers.isApproximate(to) || !Double.isFinite(given) ? Numbers.convert(given, to) : null;
            if (given.equals(same)) {
                return given;
            }
            boolean isWhole = to.isInteger() && given == Math.rint(given);
            return number(isWhole ? new BigDecimal(given) : Numbers.shortest(given, from), from, to);
        }
        BigDecimal exact = Values.decimal(value);
        Object result = Numbers.convert(exact, to);
        if (result instanceof Double nearest ? !hasDigits(nearest, to, exact) : Values.compare(result, exact) != 0) {
            throw misfit(exact.stripTrailingZeros().toPlainString(), to, "Use ROUND or CAST");
        }
        return result;
    }

    /** No double is 0.1, so one holds a number if it gives that number's digits back. */
    private static boolean hasDigits(double nearest, DataType type, BigDecimal digits) {
        MathContext given = new MathContext(digits.stripTrailingZeros().precision());
        return Numbers.shortest(nearest, type).compareTo(digits) == 0
                || new BigDecimal(nearest).round(given).compareTo(digits) == 0;
    }

    private static @Nullable Object nested(Object value, DataType from, DataType to) {
        if (value instanceof Map<?, ?> map) {
            if (to.kind() == Kind.ARRAY) {
                return assign(
                        map.entrySet().stream()
                                .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                                .toList(),
                        entriesOf(from),
                        to);
            }
            Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> put(
                    entries,
                    assign(key, from.fieldType(0), to.fieldType(0)),
                    assign(entry, from.fieldType(1), to.fieldType(1))));
            return entries;
        }
        List<?> parts = (List<?>) value;
        boolean isRow = to.kind() == Kind.ROW;
        boolean byName = isRow && namesFieldsOf(from, to);
        @Nullable Object[] result = new Object[isRow ? to.fields().size() : parts.size()];
        for (int part = 0; part < parts.size(); part++) {
            int place = byName ? names(to).indexOf(from.fields().get(part).name()) : part;
            result[place] = assign(parts.get(part), from.fieldType(isRow ? part : 0), to.fieldType(isRow ? place : 0));
        }
        return Arrays.asList(result);
    }

    static void put(Map<Object, @Nullable Object> entries, @Nullable Object key, @Nullable Object value) {
        if (key == null || entries.containsKey(key)) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "a map's keys must differ, and cannot be NULL");
        }
        entries.put(key, value);
    }

    /** Two topics can have the same fields in another order, so fields go by name wherever they can. */
    private static boolean namesFieldsOf(DataType from, DataType to) {
        return from.kind() == Kind.ROW && names(to).containsAll(names(from));
    }

    static List<String> names(DataType row) {
        return Lists.transform(row.fields(), DataType.Field::name);
    }

    private static DataType entriesOf(DataType map) {
        return DataType.array(DataType.row(map.fields()));
    }

    private static SluiceException misfit(String value, DataType to, String wayForward) {
        return new SluiceException(
                ErrorCode.OUT_OF_RANGE,
                Ascii.truncate(value, 100, "...") + " does not fit " + to + " without losing a part. " + wayForward);
    }
}
