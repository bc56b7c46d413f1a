package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.FoldAccumulator.Fold;
import io.sluice.engine.execution.Sizes;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The aggregate functions that keep one of the values that they are given, or one of its type. */
final class Folds {
    private Folds() {}

    /** Keeps one value, which two values are reduced to. NULL does not count. */
    static Fold<Object> reducing(DataType type, BinaryOperator<Object> reduce) {
        return new Keeping(type, (arguments, row) -> arguments.column(0).get(row), reduce, state -> state);
    }

    /** Keeps one whole row of the arguments, of those that count, and gives its first value. */
    static Fold<Object> choosing(List<DataType> types, Predicate<List<?>> counts, BinaryOperator<List<?>> choose) {
        return new Keeping(
                States.row(types),
                (arguments, row) ->
                        Optional.of(arguments.row(row)).filter(counts).orElse(null),
                (earlier, later) -> choose.apply((List<?>) earlier, (List<?>) later),
                state -> ((List<?>) state).get(0));
    }

    private interface Reader {
        @Nullable Object read(Batch arguments, int row);
    }

    /** A fold whose state is a value of a SQL type, and so is saved as it is. */
    private record Keeping(
            DataType savedType, Reader reader, BinaryOperator<Object> reduce, Function<Object, @Nullable Object> answer)
            implements Fold<Object> {
        @Override
        public @Nullable Object start(Batch arguments, int row) {
            return reader.read(arguments, row);
        }

        @Override
        public Object combine(Object earlier, Object later) {
            return reduce.apply(earlier, later);
        }

        @Override
        public @Nullable Object result(@Nullable Object state) {
            return state == null ? null : answer.apply(state);
        }

        @Override
        public Object save(Object state) {
            return state;
        }

        @Override
        public Object load(Object saved) {
            return saved;
        }

        @Override
        public long bytes(Object state) {
            return Sizes.ofValue(state);
        }
    }
}
