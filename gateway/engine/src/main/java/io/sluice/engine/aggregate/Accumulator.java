package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;

/** One aggregate function's state for many groups, which are numbered from 0. For one thread. */
public interface Accumulator {
    /** Adds each row of the arguments to the group at its index. */
    void add(int[] groups, int groupCount, Batch arguments);

    /** The state of some groups, a value for each, which can go to disk or to another thread. */
    Vector save(int start, int end);

    /** Adds each saved state to the group at its index, as if its rows came now. */
    void load(int[] groups, int groupCount, Vector states);

    /** Appends the results of some groups. More rows can be added afterwards. */
    void finish(int start, int end, VectorBuilder results);

    long retainedBytes();

    /** Whether a state is as large as its rows. */
    default boolean holdsRows() {
        return false;
    }
}
