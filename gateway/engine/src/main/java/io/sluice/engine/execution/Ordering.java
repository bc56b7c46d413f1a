package io.sluice.engine.execution;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.engine.function.Values;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One key of a sort. */
public record Ordering(int column, boolean descending, boolean nullsFirst) {
    public static Optional<List<Ordering>> through(List<Ordering> order, IntUnaryOperator place) {
        List<Ordering> moved = order.stream()
                .map(key -> new Ordering(place.applyAsInt(key.column), key.descending, key.nullsFirst))
                .toList();
        return moved.stream().allMatch(key -> key.column >= 0) ? Optional.of(moved) : Optional.empty();
    }

    public static List<Integer> columns(List<Ordering> order) {
        return order.stream().map(Ordering::column).toList();
    }

    /** Compares a row of one batch with a row of another, or of the same. */
    public static IntComparator comparator(List<Ordering> order, Batch left, Batch right) {
        IntComparator[] keys = order.stream()
                .map(key -> key.comparator(left.column(key.column), right.column(key.column)))
                .toArray(IntComparator[]::new);
        return (first, second) -> {
            for (IntComparator key : keys) {
                int result = key.compare(first, second);
                if (result != 0) {
                    return result;
                }
            }
            return 0;
        };
    }

    private IntComparator comparator(Vector left, Vector right) {
        IntComparator values = values(left, right);
        return (first, second) -> {
            if (left.isNull(first) || right.isNull(second)) {
                return Boolean.compare(left.isNull(first), right.isNull(second)) * (nullsFirst ? -1 : 1);
            }
            return descending ? -values.compare(first, second) : values.compare(first, second);
        };
    }

    private static IntComparator values(Vector left, Vector right) {
        if (left instanceof LongVector a && right instanceof LongVector b) {
            return (first, second) -> Long.compare(a.getLong(first), b.getLong(second));
        }
        if (left instanceof DoubleVector a && right instanceof DoubleVector b) {
            return (first, second) -> Values.compareDoubles(a.getDouble(first), b.getDouble(second));
        }
        if (left instanceof DecimalVector a && right instanceof DecimalVector b) {
            return (first, second) -> a.isWide(first) || b.isWide(second)
                    ? a.getDecimal(first).compareTo(b.getDecimal(second))
                    : Long.compare(a.getUnscaled(first), b.getUnscaled(second));
        }
        if (left instanceof BytesVector a && right instanceof BytesVector b) {
            return (first, second) -> Arrays.compareUnsigned(
                    a.data(), a.start(first), a.end(first), b.data(), b.start(second), b.end(second));
        }
        return (first, second) -> Values.compare(left.get(first), right.get(second));
    }

    /** The rows in order. Those that tie stay as they came. */
    public static int[] sort(Batch batch, List<Ordering> order, Execution execution) {
        BadRows.requireNone(batch, columns(order));
        int[] rows = IntStream.range(0, batch.size()).toArray();
        IntComparator keys = comparator(order, batch, batch);
        IntArrays.parallelQuickSort(rows, (first, second) -> {
            if (((first + second) & 0xFFFF) == 0) {
                execution.state().checkCancelled();
            }
            int result = keys.compare(first, second);
            return result != 0 ? result : Integer.compare(first, second);
        });
        return rows;
    }
}
