package io.sluice.api.write;

import io.sluice.api.batch.Batch;

/**
 * The writes of one statement, or one batch of statements, to the tables of one source. One thread at a time uses it.
 * While it waits for the store it checks for a cancel.
 */
public interface Writing extends AutoCloseable {
    /** Whether committed readers see all of it or none. Then {@link #commit} is called once, and otherwise any number of times. */
    boolean isAtomic();

    /**
     * Sends rows, and need not wait for the store. Rows of one key take effect in the order given. If a value does not fit, no
     * row of its batch is sent. A chosen row that has changed since it was read fails with {@code WRITE_CONFLICT}.
     */
    void write(WriteRequest request, Batch rows);

    /** Returns once all rows so far are durable. Fails with {@code OUTCOME_UNKNOWN} if nobody can tell whether they are. */
    void commit();

    /** The rows that the store has confirmed, and that stay. Exact after {@link #close}. */
    long rowsWritten();

    /** The rows that were sent, and that the store has neither confirmed nor refused. Exact after {@link #close}. */
    long rowsInDoubt();

    /** Takes back what an atomic writing has not committed. Any other waits for the rows that are on their way. Never throws. */
    @Override
    void close();
}
