package io.sluice.engine;

import io.sluice.api.batch.Batch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running statement. It works a few batches ahead of its reader, and then waits. */
public interface Query extends AutoCloseable {
    /** What has been fetched from the sources so far. */
    record Progress(long rowsRead, long bytesRead) {}

    /** The id in {@code system.queries}. */
    String id();

    /** None if the statement, like SET or INSERT, has no result. It has then already had its effect. */
    List<ResultColumn> columns();

    /**
     * The next rows, an empty batch if none came within the wait, or null at the end. A failure is thrown after the
     * rows that came before it. One thread at a time calls this.
     */
    @Nullable Batch poll(Duration wait);

    default StatementKind kind() {
        return columns().isEmpty() ? StatementKind.COMMAND : StatementKind.QUERY;
    }

    /** The rows that a statement with no result wrote. */
    default long updateCount() {
        return 0;
    }

    List<String> warnings();

    default Progress progress() {
        return new Progress(0, 0);
    }

    /** Stops the work and frees what it holds. Any thread may call this; a waiting or later poll then fails. */
    @Override
    void close();
}
