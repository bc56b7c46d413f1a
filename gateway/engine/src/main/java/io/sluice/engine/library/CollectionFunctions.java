package io.sluice.engine.library;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Casts;
import io.sluice.engine.function.Headers;
import io.sluice.engine.function.Texts;
import io.sluice.engine.function.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays and maps, and choosing among several values. */
final class CollectionFunctions {
    private static final int MAX_ELEMENTS = 1_000_000;

    private CollectionFunctions() {}

    static void addTo(Library library) {
        library.addTakingNulls("GREATEST(element...) element", x -> extreme(Arrays.asList(x), 1));
        library.addTakingNulls("LEAST(element...) element", x -> extreme(Arrays.asList(x), -1));
        library.add("ARRAY_MAX(elements) element", (List<?> array) -> extreme(array, 1));
        library.add("ARRAY_MIN(elements) element", (List<?> array) -> extreme(array, -1));

        library.add("CARDINALITY(elements) integer", (List<?> array) -> array.size());
        library.add("CARDINALITY(map) integer", (Map<?, ?> map) -> map.size());
        library.add("ARRAY_LENGTH(elements) integer", (List<?> array) -> array.size());
        library.add(
                "ARRAY_LENGTH(elements, integer) integer",
                (List<?> array, Long dimension) -> dimension == 1 && !array.isEmpty() ? array.size() : null);
        library.add(
                "ARRAY_CONTAINS(elements, element) boolean",
                (List<?> array, Object value) -> position(array, value) != null);
        library.addTakingNulls(
                "ARRAY_POSITION(elements, element) integer",
                x -> x[0] instanceof List<?> array ? position(array, x[1]) : null);
        library.addTakingNulls("$ANY(element, elements) boolean", CollectionFunctions::equalsAny);

        library.addTakingNulls("ARRAY_CAT(elements, elements) elements", x -> concatenate(x[0], x[1]));
        library.addTakingNulls(
                "ARRAY_APPEND(elements, element) elements", x -> concatenate(x[0], Collections.singletonList(x[1])));
        library.addTakingNulls("||(elements, elements) elements", x -> concatenate(x[0], x[1]));
        library.addTakingNulls(
                "||(elements, element) elements", x -> concatenate(x[0], Collections.singletonList(x[1])));
        library.addTakingNulls(
                "||(element, elements) elements", x -> concatenate(Collections.singletonList(x[0]), x[1]));
        library.add(
                "ARRAY_SORT(elements) elements",
                (List<?> array) -> array.stream().sorted(Values::compare).toList());
        library.add("ARRAY_DISTINCT(elements) elements", (List<?> array) -> {
            Set<@Nullable Object> seen = new TreeSet<>(Values::compare);
            return array.stream().filter(seen::add).toList();
        });
        library.addByType(
                "ARRAY_TO_STRING(elements, text, text?) text",
                types -> x -> join(x, types.get(0).fieldType(0)));
        library.addComputed(
                "GENERATE_SERIES(integer, integer, integer?) computed",
                (types, constants) -> DataType.array(DataType.BIGINT),
                x -> series((Long) x[0], (Long) x[1], Library.optional(x, 2, 1L)));
        library.addComputed(
                "GENERATE_SERIES(timestamp, timestamp, duration) computed",
                (types, constants) -> DataType.array(DataType.TIMESTAMP),
                x -> series((Long) x[0], (Long) x[1], (Long) x[2]));

        library.addComputed(
                "MAP_KEYS(map) computed",
                (types, constants) -> DataType.array(types.get(0).fieldType(0)),
                x -> new ArrayList<>(((Map<?, ?>) x[0]).keySet()));
        library.addComputed(
                "MAP_VALUES(map) computed",
                (types, constants) -> DataType.array(types.get(0).fieldType(1)),
                x -> new ArrayList<>(((Map<?, ?>) x[0]).values()));
        library.add("HEADER(elements, text) text", Headers::last);
    }

    private static @Nullable Object extreme(List<?> values, int sign) {
        return values.stream()
                .filter(Objects::nonNull)
                .max((left, right) -> sign * Values.compare(left, right))
                .orElse(null);
    }

    private static String join(Object[] arguments, DataType element) {
        List<@Nullable Object> texts = new ArrayList<>();
        for (Object value : (List<?>) arguments[0]) {
            texts.add(
                    value == null && arguments.length > 2
                            ? arguments[2]
                            : Casts.cast(value, element, DataType.VARCHAR));
        }
        return Texts.join(texts, (String) arguments[1]);
    }

    private static @Nullable Long position(List<?> array, @Nullable Object value) {
        for (int index = 0; index < array.size(); index++) {
            if (Values.compare(array.get(index), value) == 0) {
                return index + 1L;
            }
        }
        return null;
    }

    private static @Nullable Boolean equalsAny(Object[] arguments) {
        if (!(arguments[1] instanceof List<?> array) || (arguments[0] == null && !array.isEmpty())) {
            return null;
        }
        if (position(array, arguments[0]) != null) {
            return true;
        }
        return position(array, null) == null ? Boolean.FALSE : null;
    }

    /** As in PostgreSQL, a NULL array adds nothing. */
    private static @Nullable Object concatenate(@Nullable Object left, @Nullable Object right) {
        if (!(left instanceof List<?> first) || !(right instanceof List<?> second)) {
            return left == null ? right : left;
        }
        checkSize((long) first.size() + second.size());
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<Long> series(long first, long last, long step) {
        if (step == 0) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The step of GENERATE_SERIES cannot be zero");
        }
        long steps = Math.floorDiv(Math.subtractExact(last, first), step);
        checkSize(Math.addExact(steps, 1));
        return LongStream.rangeClosed(0, steps)
                .mapToObj(index -> first + index * step)
                .toList();
    }

    private static void checkSize(long size) {
        if (size > MAX_ELEMENTS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "A function can give an array of at most " + MAX_ELEMENTS + " elements");
        }
    }
}
