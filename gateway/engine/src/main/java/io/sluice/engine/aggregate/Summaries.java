package io.sluice.engine.aggregate;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.HoldingAccumulator.Summary;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/** The aggregate functions that need all rows of a group, in order. */
final class Summaries {
    static final Set<String> OF_SORTED_VALUES = Set.of("MEDIAN", "MODE");

    private Summaries() {}

    /** Null for a function of another kind. A percentile's argument is its fraction, and its values are the last column. */
    static @Nullable Summary of(SqlAggFunction function, int argumentCount, DataType result) {
        return switch (function.getKind()) {
            case ARRAY_AGG -> (all, rows) -> values(all.column(0), rows);
            case COLLECT -> ofValues((all, rows) -> values(all.column(0), rows), 0);
            case LISTAGG, STRING_AGG -> ofValues((all, rows) -> join(all, rows, argumentCount > 1), 0);
            case MODE -> ofValues(Summaries::mostFrequent, 0);
            default ->
                switch (function.getName()) {
                    case "MEDIAN" ->
                        ofValues((all, rows) -> between(all.column(0), rows, new BigDecimal("0.5"), result), 0);
                    case "PERCENTILE_CONT" ->
                        ofValues((all, rows) -> between(all.column(1), rows, fraction(all, rows), result), 1);
                    case "PERCENTILE_DISC" -> ofValues(Summaries::firstAtFraction, 1);
                    default -> null;
                };
        };
    }

    /** Gives the rows in their order to a function that needs none. */
    static Summary inOrder(Supplier<Accumulator> function, int argumentCount, DataType result) {
        return (all, rows) -> {
            Accumulator accumulator = function.get();
            accumulator.add(
                    new int[rows.length], 1, BadRows.keep(all, argumentCount).select(rows, rows.length));
            VectorBuilder value = VectorBuilder.of(result, 1);
            accumulator.finish(0, 1, value);
            return value.build().get(0);
        };
    }

    /** Leaves out the rows that are NULL in a column. The result is NULL for none. */
    private static Summary ofValues(Summary summary, int column) {
        return (all, rows) -> {
            int[] known = Arrays.stream(rows)
                    .filter(row -> !all.column(column).isNull(row))
                    .toArray();
            return known.length == 0 ? null : summary.of(all, known);
        };
    }

    private static @Nullable List<?> values(Vector column, int[] rows) {
        List<@Nullable Object> values = new ArrayList<>(rows.length);
        Arrays.stream(rows).forEach(row -> values.add(column.get(row)));
        return values.isEmpty() ? null : values;
    }

    private static String join(Batch all, int[] rows, boolean hasSeparator) {
        StringBuilder text = new StringBuilder().append(all.column(0).get(rows[0]));
        for (int index = 1; index < rows.length; index++) {
            text.append(hasSeparator ? Objects.requireNonNullElse(all.column(1).get(rows[index]), "") : ",")
                    .append(all.column(0).get(rows[index]));
        }
        return text.toString();
    }

    /** Of several, the first in the order. */
    private static @Nullable Object mostFrequent(Batch all, int[] rows) {
        List<Ordering> byValue = List.of(new Ordering(0, false, false));
        int best = 0;
        int bestCount = 0;
        for (int start = 0, end = 1; start < rows.length; start = end++) {
            while (end < rows.length && Ordering.compare(byValue, all, rows[start], all, rows[end]) == 0) {
                end++;
            }
            if (end - start > bestCount) {
                best = start;
                bestCount = end - start;
            }
        }
        return all.column(0).get(rows[best]);
    }

    private static BigDecimal fraction(Batch all, int[] rows) {
        Object value = all.column(0).get(rows[0]);
        if (value == null || Values.compare(value, 0L) < 0 || Values.compare(value, 1L) > 0) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "A percentile is from 0 to 1, not " + value);
        }
        return new BigDecimal(value.toString());
    }

    private static @Nullable Object firstAtFraction(Batch all, int[] rows) {
        int count = fraction(all, rows)
                .multiply(BigDecimal.valueOf(rows.length))
                .setScale(0, RoundingMode.CEILING)
                .intValue();
        return all.column(1).get(rows[Math.max(0, count - 1)]);
    }

    private static Object between(Vector values, int[] rows, BigDecimal fraction, DataType result) {
        BigDecimal position = fraction.multiply(BigDecimal.valueOf(rows.length - 1L));
        int index = position.intValue();
        BigDecimal part = position.subtract(BigDecimal.valueOf(index));
        Object low = Objects.requireNonNull(values.get(rows[index]));
        Object high = part.signum() == 0 ? low : Objects.requireNonNull(values.get(rows[index + 1]));
        if (low instanceof Double first && high instanceof Double second) {
            double weight = part.doubleValue();
            return first.equals(second) ? first : (Object) (first * (1 - weight) + second * weight);
        }
        BigDecimal first = Values.decimal(low);
        return Numbers.convert(first.add(Values.decimal(high).subtract(first).multiply(part)), result);
    }
}
