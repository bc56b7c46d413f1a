package io.sluice.api.scan;

import io.sluice.api.batch.Batch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one split. Its caller may pause for minutes between calls, and closes it at the end or before. */
public interface SplitReader extends AutoCloseable {
    /**
     * The next rows, or null at the end. An empty batch means "nothing yet": a reader returns one sooner than wait
     * long, so that its caller can notice a cancel.
     */
    @Nullable Batch next();

    @Override
    void close();

    static SplitReader of(List<Batch> batches) {
        Iterator<Batch> remaining = batches.iterator();
        return new SplitReader() {
            @Override
            public @Nullable Batch next() {
                return remaining.hasNext() ? remaining.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
