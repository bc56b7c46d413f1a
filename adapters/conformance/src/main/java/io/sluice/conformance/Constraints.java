package io.sluice.conformance;

import io.sluice.api.scan.ValueSet;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Makes the value sets that the engine might ask for. */
public final class Constraints {
    private Constraints() {}

    /** Points, ranges, NULL and their combinations, with bounds at and beside a column's values. */
    public static ValueSet around(List<? extends @Nullable Object> column, Random random) {
        List<Object> values = column.stream()
                .filter(Objects::nonNull)
                .<Object>map(Objects::requireNonNull)
                .toList();
        if (values.isEmpty()) {
            return random.nextBoolean() ? ValueSet.NULL : ValueSet.NOT_NULL;
        }
        Object first = near(values, random);
        Object second = near(values, random);
        return switch (random.nextInt(12)) {
            case 0 -> ValueSet.above(first, random.nextBoolean());
            case 1 -> ValueSet.below(first, random.nextBoolean());
            case 2, 3 ->
                ValueSet.above(first, random.nextBoolean()).intersect(ValueSet.below(second, random.nextBoolean()));
            case 4 -> around(values, random).union(around(values, random));
            case 5 -> around(values, random).complement();
            case 6 -> ValueSet.of(List.of(first)).complement().intersect(ValueSet.NOT_NULL);
            case 7 -> random.nextBoolean() ? ValueSet.NULL : ValueSet.NULL.union(ValueSet.of(List.of(first)));
            case 8, 9 -> ValueSet.of(List.of(first, second, near(values, random)));
            default -> ValueSet.of(List.of(first));
        };
    }

    private static Object near(List<Object> values, Random random) {
        Object value = values.get(random.nextInt(values.size()));
        if (random.nextInt(4) > 0) {
            return value;
        }
        if (value instanceof Long number) {
            return number + (random.nextBoolean() ? 1 : -1) * (random.nextInt(4) == 0 ? 1L << 32 : 1);
        }
        if (value instanceof Double number) {
            return random.nextBoolean() ? Math.nextUp(number) : Math.nextDown(number);
        }
        if (value instanceof BigDecimal number) {
            return number.add(number.ulp().movePointLeft(1));
        }
        if (value instanceof String text) {
            int half = text.offsetByCodePoints(0, text.codePointCount(0, text.length()) / 2);
            return random.nextBoolean() ? text.substring(0, half) : text + "\0 -|~".charAt(random.nextInt(5));
        }
        return value;
    }
}
