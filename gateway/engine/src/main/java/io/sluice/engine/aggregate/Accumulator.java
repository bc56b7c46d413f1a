package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.VectorBuilder;

/** One aggregate function's state for many groups, which are numbered from 0. For one thread. */
public interface Accumulator {
    /** Adds each row of the arguments to the group at its index. */
    void add(int[] groups, int groupCount, Batch arguments);

    /** Takes over another of its kind, whose groups have these numbers here. */
    void merge(Accumulator other, int[] groups, int groupCount);

    /** Appends each group's result. */
    void finish(int groupCount, VectorBuilder results);

    long retainedBytes();
}
