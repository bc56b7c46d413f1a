package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** For the functions whose state is one object for each group. Rows whose first argument is NULL are left out. */
final class FoldAccumulator<S> implements Accumulator {
    /** What a function does. The states are its own, so it may change them. */
    interface Fold<S> {
        S start(Batch arguments, int row);

        S combine(S earlier, S later);

        /** The state is null for a group with no rows. */
        @Nullable Object result(@Nullable S state);

        default boolean takesNull() {
            return false;
        }

        /** Whether the state holds every row, and so grows with them. */
        default boolean collects() {
            return false;
        }
    }

    private static final int BYTES_PER_VALUE = 64;

    private final Fold<S> fold;
    private final List<@Nullable S> states = new ArrayList<>();
    private long bytes;

    FoldAccumulator(Fold<S> fold) {
        this.fold = fold;
    }

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        grow(groupCount);
        long rowBytes = BYTES_PER_VALUE + arguments.retainedBytes() / Math.max(1, arguments.size());
        for (int row = 0; row < arguments.size(); row++) {
            if (fold.takesNull() || !arguments.column(0).isNull(row)) {
                bytes += fold.collects() || states.get(groups[row]) == null ? rowBytes : 0;
                add(groups[row], fold.start(arguments, row));
            }
        }
    }

    private void add(int group, S state) {
        S earlier = states.get(group);
        states.set(group, earlier == null ? state : fold.combine(earlier, state));
    }

    @Override
    @SuppressWarnings("unchecked") // Both come from the same function.
    public void merge(Accumulator other, int[] groups, int groupCount) {
        grow(groupCount);
        FoldAccumulator<S> folded = (FoldAccumulator<S>) other;
        for (int group = 0; group < folded.states.size(); group++) {
            S state = folded.states.get(group);
            if (state != null) {
                add(groups[group], state);
            }
        }
        bytes += folded.bytes;
    }

    @Override
    public void finish(int groupCount, VectorBuilder results) {
        grow(groupCount);
        for (int group = 0; group < groupCount; group++) {
            results.appendValue(fold.result(states.get(group)));
        }
    }

    private void grow(int groupCount) {
        while (states.size() < groupCount) {
            states.add(null);
        }
    }

    @Override
    public long retainedBytes() {
        return bytes + (long) Long.BYTES * states.size();
    }
}
