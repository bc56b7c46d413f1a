package io.sluice.hbase.scan;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.key.KeyLayout;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A table's size and regions when it was last sampled. They steer how it is read, and never what is found.
 *
 * @param regionStarts in order, from the empty key
 * @param rowBytes of an average row, with its cells' keys
 * @param cellBytes how many of those belong to each cell, for a bounded number of cells
 */
public record Statistics(List<Binary> regionStarts, long rows, long rowBytes, Map<CellName, Long> cellBytes) {
    public static final Statistics UNKNOWN = new Statistics(List.of(new Binary(ByteRanges.NO_BYTES)), 0, 1, Map.of());

    /** A scan of more would push other applications' blocks out of the region servers' cache. */
    private static final long MAX_CACHED_BYTES = 16 << 20;

    private static final double SHARE_OF_A_VALUE = 0.05;
    private static final double SHARE_OF_A_RANGE = 0.3;

    /** How much of an average row these columns leave unread. */
    long bytesBeside(List<CellColumn> columns) {
        long unread = rowBytes;
        for (CellColumn column : columns) {
            unread -= column.cell() == null ? 0 : cellBytes.getOrDefault(column.cell(), 0L);
        }
        return unread;
    }

    public boolean isFew(long rowCount) {
        return rowCount <= MAX_CACHED_BYTES / rowBytes;
    }

    /** Takes each part of a key to have as many values as any other, and the columns to be independent. */
    public long estimateRows(KeyLayout layout, Constraint constraint) {
        if (constraint.isNone()) {
            return 0;
        }
        double shareOfAKeyValue =
                Math.pow((double) Math.max(1, rows), -1.0 / layout.parts().size());
        double estimate = (double) rows;
        double mostValues = 1;
        int listedParts = 0;
        for (Map.Entry<String, ValueSet> entry : constraint.columns().entrySet()) {
            ValueSet values = entry.getValue();
            boolean key = layout.names().contains(entry.getKey());
            int count = values.ranges().asRanges().size() + (values.includesNull() ? 1 : 0);
            if (values.points().isPresent()) {
                estimate *= Math.min(1, count * (key ? shareOfAKeyValue : SHARE_OF_A_VALUE));
                listedParts += key ? 1 : 0;
                mostValues *= key ? count : 1;
            } else if (values.ranges().span().hasLowerBound()
                    || values.ranges().span().hasUpperBound()) {
                estimate *= Math.min(1, count * SHARE_OF_A_RANGE);
            }
        }
        return Math.max(
                1, Math.round(listedParts == layout.parts().size() ? Math.min(estimate, mostValues) : estimate));
    }

    /** The regions that the ranges may touch, in order. There is at least one range. */
    List<Range<Binary>> regionsOf(RangeSet<Binary> ranges) {
        Range<Binary> span = ranges.span();
        int last = span.hasUpperBound() ? regionOf(span.upperEndpoint()) : regionStarts.size() - 1;
        return IntStream.rangeClosed(regionOf(span.lowerEndpoint()), last)
                .mapToObj(index -> ByteRanges.between(
                        regionStarts.get(index).bytes(),
                        index + 1 == regionStarts.size()
                                ? null
                                : regionStarts.get(index + 1).bytes()))
                .toList();
    }

    private int regionOf(Binary key) {
        int found = Collections.binarySearch(regionStarts, key);
        return found >= 0 ? found : -found - 2;
    }
}
