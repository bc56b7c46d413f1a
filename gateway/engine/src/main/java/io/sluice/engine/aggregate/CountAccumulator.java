package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** Counts the rows in which no argument is NULL. */
final class CountAccumulator implements Accumulator {
    private long[] counts = new long[0];

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        counts = LongArrays.grow(counts, groupCount);
        Vector[] columns = arguments.columns().toArray(Vector[]::new);
        for (int row = 0; row < arguments.size(); row++) {
            boolean counted = true;
            for (Vector column : columns) {
                counted &= !column.isNull(row);
            }
            counts[groups[row]] += counted ? 1 : 0;
        }
    }

    @Override
    public void merge(Accumulator other, int[] groups, int groupCount) {
        counts = LongArrays.grow(counts, groupCount);
        long[] others = ((CountAccumulator) other).counts;
        for (int group = 0; group < Math.min(groups.length, others.length); group++) {
            counts[groups[group]] += others[group];
        }
    }

    long count(int group) {
        return group < counts.length ? counts[group] : 0;
    }

    @Override
    public void finish(int groupCount, VectorBuilder results) {
        for (int group = 0; group < groupCount; group++) {
            ((LongVector.Builder) results).append(count(group));
        }
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * counts.length;
    }
}
