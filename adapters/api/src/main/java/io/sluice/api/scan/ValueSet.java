package io.sluice.api.scan;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A set of one column's values, as sorted and disjoint ranges in SQL order.
 *
 * <p>The bounds are values as {@link DataType} describes them, except that text is a {@link Binary} of UTF-8, whose
 * order is that of code points. A bound need not fit the column: it can lie outside an INTEGER's range, or have more
 * digits than a DECIMAL's scale.
 */
public record ValueSet(ImmutableRangeSet<Comparable<?>> ranges, boolean includesNull) implements Serializable {
    public static final ValueSet ALL = new ValueSet(ImmutableRangeSet.of(Range.all()), true);
    public static final ValueSet NONE = new ValueSet(ImmutableRangeSet.of(), false);
    public static final ValueSet NULL = new ValueSet(ImmutableRangeSet.of(), true);
    public static final ValueSet NOT_NULL = NULL.complement();

    public static ValueSet of(Collection<?> values) {
        return new ValueSet(
                ImmutableRangeSet.unionOf(values.stream()
                        .map(value -> Range.<Comparable<?>>singleton(bound(value)))
                        .toList()),
                false);
    }

    public static ValueSet above(Object value, boolean inclusive) {
        return new ValueSet(ImmutableRangeSet.of(Range.downTo(bound(value), boundType(inclusive))), false);
    }

    public static ValueSet below(Object value, boolean inclusive) {
        return new ValueSet(ImmutableRangeSet.of(Range.upTo(bound(value), boundType(inclusive))), false);
    }

    /** The form that a value takes as a bound. */
    public static Comparable<?> bound(Object value) {
        if (value instanceof String text) {
            return Binary.ofText(text);
        }
        // Adding zero turns -0.0, which SQL holds equal to 0.0, into 0.0.
        return value instanceof Double number ? (Comparable<?>) (number + 0.0) : (Comparable<?>) value;
    }

    private static BoundType boundType(boolean inclusive) {
        return inclusive ? BoundType.CLOSED : BoundType.OPEN;
    }

    public ValueSet intersect(ValueSet other) {
        return new ValueSet(ranges.intersection(other.ranges), includesNull && other.includesNull);
    }

    public ValueSet union(ValueSet other) {
        return new ValueSet(ranges.union(other.ranges), includesNull || other.includesNull);
    }

    public ValueSet complement() {
        return new ValueSet(ranges.complement(), !includesNull);
    }

    public boolean contains(@Nullable Object value) {
        return value == null ? includesNull : ranges.contains(bound(value));
    }

    public boolean isAll() {
        return includesNull && ranges.encloses(Range.all());
    }

    public boolean isNone() {
        return !includesNull && ranges.isEmpty();
    }

    /** The values other than NULL, in order, if every range is a single value. */
    public Optional<List<Comparable<?>>> points() {
        return ranges.asRanges().stream().allMatch(ValueSet::isPoint)
                ? Optional.of(ranges.asRanges().stream()
                        .<Comparable<?>>map(Range::lowerEndpoint)
                        .toList())
                : Optional.empty();
    }

    /** The ranges of a column whose values are longs, in order, with both ends included. */
    public List<LongRange> longRanges() {
        return ranges.asRanges().stream()
                .flatMap(range -> LongRange.of(range).stream())
                .toList();
    }

    private static boolean isPoint(Range<Comparable<?>> range) {
        return range.hasLowerBound()
                && range.hasUpperBound()
                && Range.<Comparable<?>>singleton(range.lowerEndpoint()).encloses(range);
    }
}
