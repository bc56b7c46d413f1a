package io.sluice.engine.execution;

import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A part of an operator's rows, which one thread reads while others read the other parts. */
public interface Partition {
    SplitReader open();

    /** The function sees only batches that have rows. */
    default Partition map(UnaryOperator<Batch> function) {
        return expand(batch -> List.of(function.apply(batch)).iterator());
    }

    /** Turns each batch that has rows into any number of batches, which are made one at a time. */
    default Partition expand(Function<Batch, Iterator<Batch>> function) {
        return () -> {
            SplitReader input = open();
            return new SplitReader() {
                private Iterator<Batch> pending = Collections.emptyIterator();

                @Override
                public @Nullable Batch next() {
                    if (!pending.hasNext()) {
                        Batch batch = input.next();
                        if (batch == null || batch.size() == 0) {
                            return batch;
                        }
                        pending = function.apply(batch);
                    }
                    return pending.hasNext() ? pending.next() : Batch.EMPTY;
                }

                @Override
                public void close() {
                    input.close();
                }
            };
        };
    }

    /** These rows, and then those of another partition, which is opened only then. */
    default Partition then(Partition following) {
        return () -> new SplitReader() {
            private SplitReader current = open();
            private boolean first = true;

            @Override
            public @Nullable Batch next() {
                Batch batch = current.next();
                if (batch != null || !first) {
                    return batch;
                }
                SplitReader finished = current;
                current = following.open();
                first = false;
                finished.close();
                return Batch.EMPTY;
            }

            @Override
            public void close() {
                current.close();
            }
        };
    }

    /** The rows of a large batch, cut to the usual size. */
    static Partition of(Batch whole) {
        return of(whole, IntStream.range(0, whole.size()).toArray());
    }

    /** Some rows of a large batch, in the given order, cut to the usual size. */
    static Partition of(Batch whole, int[] rows) {
        int step = rowsPerBatch(whole.retainedBytes() / Math.max(1, whole.size()));
        Partition single = () -> SplitReader.of(List.of(whole));
        return single.expand(batch -> IntStream.iterate(0, start -> start < rows.length, start -> start + step)
                .mapToObj(start -> Arrays.copyOfRange(rows, start, Math.min(rows.length, start + step)))
                .map(part -> batch.select(part, part.length))
                .iterator());
    }

    static int rowsPerBatch(long bytesPerRow) {
        return (int) Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / Math.max(1, bytesPerRow)));
    }
}
