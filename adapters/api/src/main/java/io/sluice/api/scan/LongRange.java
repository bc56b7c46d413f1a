package io.sluice.api.scan;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import java.util.Optional;

/** The longs from {@code first} to {@code last}, both included. */
public record LongRange(long first, long last) {
    static Optional<LongRange> of(Range<Comparable<?>> range) {
        long first = range.hasLowerBound() ? (Long) range.lowerEndpoint() : Long.MIN_VALUE;
        long last = range.hasUpperBound() ? (Long) range.upperEndpoint() : Long.MAX_VALUE;
        if (range.hasLowerBound() && range.lowerBoundType() == BoundType.OPEN && first++ == Long.MAX_VALUE) {
            return Optional.empty();
        }
        if (range.hasUpperBound() && range.upperBoundType() == BoundType.OPEN && last-- == Long.MIN_VALUE) {
            return Optional.empty();
        }
        return first <= last ? Optional.of(new LongRange(first, last)) : Optional.empty();
    }
}
