package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** For the functions whose state is one object for each group. */
final class FoldAccumulator<S> implements Accumulator {
    /** What a function does. The states are its own, so it may change them. */
    interface Fold<S> {
        /** Null for a row that does not count. */
        @Nullable S start(Batch arguments, int row);

        S combine(S earlier, S later);

        /** The state is null for a group with no rows. */
        @Nullable Object result(@Nullable S state);

        /** The type of the values that states are saved as. */
        DataType savedType();

        Object save(S state);

        S load(Object saved);

        /** Asked again only when {@link #combine} returns another object. */
        long bytes(S state);
    }

    private final Fold<S> fold;
    private final List<@Nullable S> states = new ArrayList<>();
    private long bytes;

    FoldAccumulator(Fold<S> fold) {
        this.fold = fold;
    }

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        grow(groupCount);
        for (int row = 0; row < arguments.size(); row++) {
            add(groups[row], fold.start(arguments, row));
        }
    }

    private void add(int group, @Nullable S state) {
        if (state == null) {
            return;
        }
        S earlier = states.get(group);
        S combined = earlier == null ? state : fold.combine(earlier, state);
        if (combined != earlier) {
            bytes += fold.bytes(combined) - (earlier == null ? 0 : fold.bytes(earlier));
            states.set(group, combined);
        }
    }

    @Override
    public Vector save(int start, int end) {
        grow(end);
        VectorBuilder saved = VectorBuilder.of(fold.savedType(), end - start);
        for (S state : states.subList(start, end)) {
            saved.appendValue(state == null ? null : fold.save(state));
        }
        return saved.build();
    }

    @Override
    public void load(int[] groups, int groupCount, Vector saved) {
        grow(groupCount);
        for (int row = 0; row < saved.size(); row++) {
            Object value = saved.get(row);
            add(groups[row], value == null ? null : fold.load(value));
        }
    }

    @Override
    public void finish(int start, int end, VectorBuilder results) {
        grow(end);
        for (int group = start; group < end; group++) {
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
