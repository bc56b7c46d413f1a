package io.sluice.engine.expression;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.scan.LongRange;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Tests a vector's rows against a set of values, with no object for each row. */
interface VectorTest {
    IntPredicate on(Vector vector);

    static VectorTest of(ValueSet values, DataType type) {
        VectorTest notNull =
                switch (type.kind()) {
                    case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP -> ofLongs(values.longRanges());
                    case VARCHAR, VARBINARY ->
                        ofBytes(values.ranges().asRanges().asList());
                    default -> vector -> row -> values.contains(vector.get(row));
                };
        return vector -> {
            IntPredicate test = notNull.on(vector);
            return row -> vector.isNull(row) ? values.includesNull() : test.test(row);
        };
    }

    private static VectorTest ofLongs(List<LongRange> ranges) {
        long[] firsts = ranges.stream().mapToLong(LongRange::first).toArray();
        long[] lasts = ranges.stream().mapToLong(LongRange::last).toArray();
        return vector -> row -> {
            long value = ((LongVector) vector).getLong(row);
            int found = Arrays.binarySearch(firsts, value);
            return found >= 0 || (found < -1 && value <= lasts[-found - 2]);
        };
    }

    private static VectorTest ofBytes(List<Range<Comparable<?>>> ranges) {
        return vector -> row -> {
            BytesVector bytes = (BytesVector) vector;
            int low = 0;
            int high = ranges.size();
            while (low < high) {
                int middle = (low + high) >>> 1;
                Range<Comparable<?>> range = ranges.get(middle);
                if (range.hasLowerBound()
                        && isOutside(-compare(bytes, row, range.lowerEndpoint()), range.lowerBoundType())) {
                    high = middle;
                } else if (range.hasUpperBound()
                        && isOutside(compare(bytes, row, range.upperEndpoint()), range.upperBoundType())) {
                    low = middle + 1;
                } else {
                    return true;
                }
            }
            return false;
        };
    }

    private static boolean isOutside(int beyond, BoundType bound) {
        return beyond > 0 || (beyond == 0 && bound == BoundType.OPEN);
    }

    private static int compare(BytesVector vector, int row, Comparable<?> bound) {
        byte[] bytes = ((Binary) bound).bytes();
        return Arrays.compareUnsigned(vector.data(), vector.start(row), vector.end(row), bytes, 0, bytes.length);
    }
}
