package io.sluice.engine.execution;

import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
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
                        pending = Collections.emptyIterator();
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
        return () -> inTurn(List.of(this, following).iterator());
    }

    /** Runs a check before each batch is handed on, also one that has no rows. */
    default Partition checking(Runnable check) {
        return () -> {
            SplitReader input = open();
            return new SplitReader() {
                @Override
                public @Nullable Batch next() {
                    Batch batch = input.next();
                    check.run();
                    return batch;
                }

                @Override
                public void close() {
                    input.close();
                }
            };
        };
    }

    /** Runs an action when the reader is closed. */
    default Partition closing(Runnable action) {
        return () -> {
            SplitReader input = open();
            return new SplitReader() {
                private @Nullable SplitReader open = input;

                @Override
                public @Nullable Batch next() {
                    return open == null ? null : open.next();
                }

                @Override
                public void close() {
                    if (open != null) {
                        open.close();
                        open = null;
                        action.run();
                    }
                }
            };
        };
    }

    /** Reads one partition after another, and lets go of each before it asks for the next. */
    static SplitReader inTurn(Iterator<Partition> partitions) {
        return new SplitReader() {
            private @Nullable SplitReader current;

            @Override
            public @Nullable Batch next() {
                if (current == null) {
                    if (!partitions.hasNext()) {
                        return null;
                    }
                    current = partitions.next().open();
                }
                Batch batch = current.next();
                if (batch != null) {
                    return batch;
                }
                close();
                return Batch.EMPTY;
            }

            @Override
            public void close() {
                if (current != null) {
                    current.close();
                    current = null;
                }
            }
        };
    }

    static SplitReader reader(Iterator<Batch> batches) {
        return new SplitReader() {
            @Override
            public @Nullable Batch next() {
                return batches.hasNext() ? batches.next() : null;
            }

            @Override
            public void close() {}
        };
    }

    /** The rows of a large batch, cut to the usual size. */
    static Partition of(Batch whole) {
        return () -> reader(Batches.cut(whole));
    }

    static int rowsPerBatch(long bytesPerRow) {
        return (int) Math.max(1, Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / Math.max(1, bytesPerRow)));
    }
}
