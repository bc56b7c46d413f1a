package io.sluice.server.session;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.StatementKind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A client's hold on a result. It is running, finished or closed. It lets go of the query as soon as that ends, because
 * clients do not always say when they are done. A closed cursor keeps its reason, and never looks like a finished one.
 */
public final class Cursor {
    /** A client that waits inside its call to execute asks again at once, so one that does not has gone. */
    private static final Duration WAITING_CLIENT_TIMEOUT = Duration.ofSeconds(15);

    private final Principal owner;
    private final Accounts accounts;
    private final List<ResultColumn> columns;
    private final Query query;
    private final AtomicBoolean running = new AtomicBoolean(true);
    private final AtomicReference<@Nullable SluiceException> closedBecause = new AtomicReference<>();
    private final AtomicReference<@Nullable Object> reader = new AtomicReference<>();
    private volatile long lastUsed;
    private volatile boolean polling;
    private volatile boolean clientWaits;
    private volatile boolean holdsRows;

    private Cursor(Query query, Principal owner, Accounts accounts) {
        this.owner = owner;
        this.accounts = accounts;
        this.columns = query.columns();
        this.query = query;
        this.lastUsed = accounts.ticker().read();
    }

    static Cursor open(Supplier<Query> start, Principal owner, Accounts accounts) {
        accounts.cursors().acquire(owner, 1);
        Cursor cursor;
        try {
            cursor = new Cursor(start.get(), owner, accounts);
        } catch (RuntimeException | Error failure) {
            accounts.cursors().release(owner, 1);
            throw failure;
        }
        if (cursor.columns.isEmpty()) {
            cursor.release();
        }
        return cursor;
    }

    public List<ResultColumn> columns() {
        return columns;
    }

    public StatementKind kind() {
        return query.kind();
    }

    /** Whether it follows a log, so that no row should wait for another. */
    public boolean isLive() {
        return query.kind() == StatementKind.STREAM;
    }

    public long updateCount() {
        return query.updateCount();
    }

    public String queryId() {
        return query.id();
    }

    public Query.Progress progress() {
        return query.progress();
    }

    public List<String> warnings() {
        return query.warnings();
    }

    /** The next rows, an empty batch if none came within the wait, or null at the end. One thread at a time. */
    public @Nullable Batch poll(Duration wait) {
        polling = true;
        try {
            Batch batch = running.get() ? query.poll(wait) : null;
            checkNotClosed();
            if (batch == null) {
                release();
            }
            return batch;
        } catch (RuntimeException | Error failure) {
            throw fail(Failures.forUser(failure));
        } finally {
            touch();
            polling = false;
        }
    }

    /** The front end's position in this result, made on first use and dropped when the cursor closes. */
    public <T> T reader(Class<T> type, Supplier<T> create) {
        return type.cast(reader.updateAndGet(existing -> {
            if (existing != null) {
                return existing;
            }
            checkNotClosed();
            return create.get();
        }));
    }

    /** Says whether the client was just told to ask again for the first rows, or for the next of a stream. */
    public void setClientWaits(boolean waits) {
        clientWaits = waits;
    }

    /** Says whether the front end has read rows, or the end, that its client has yet to be sent. */
    public void setHoldsRows(boolean holds) {
        holdsRows = holds;
    }

    boolean hasMoreForItsClient() {
        return isRunning() || (holdsRows && closedBecause.get() == null);
    }

    public void cancel() {
        close(new SluiceException(
                ErrorCode.CANCELLED, "The query was cancelled, because its statement was closed or run again"));
    }

    /** Stops the query, and returns the reason that readers get from now on, which is the first one given. */
    public SluiceException close(SluiceException reason) {
        SluiceException first = fail(reason);
        reader.set(null);
        return first;
    }

    /** As {@link #close}, but the front end keeps its position, to deliver the rows that came before the failure. */
    public SluiceException fail(SluiceException cause) {
        // A catalog listing has no id.
        SluiceException reason = query.id().isEmpty() ? cause : cause.inQuery(query.id());
        SluiceException earlier = closedBecause.compareAndExchange(null, reason);
        release();
        return earlier == null ? reason : earlier;
    }

    void touch() {
        lastUsed = accounts.ticker().read();
    }

    boolean isRunning() {
        return running.get();
    }

    void expire() {
        Duration timeout = accounts.limits().cursorTimeout();
        if (!polling
                && (closedBecause.get() == null || reader.get() != null)
                && accounts.hasPassed(timeout, lastUsed)) {
            close(new SluiceException(
                    ErrorCode.CURSOR_CLOSED,
                    "The result expired: no rows were fetched for " + timeout.toSeconds()
                            + " seconds. Run the query again, or raise server.cursor-timeout."));
        } else if (!polling && clientWaits && accounts.hasPassed(WAITING_CLIENT_TIMEOUT, lastUsed)) {
            close(new SluiceException(
                    ErrorCode.CANCELLED,
                    "The query was cancelled, because its client stopped waiting for "
                            + (isLive() ? "rows" : "the first rows")));
        }
    }

    private void checkNotClosed() {
        SluiceException reason = closedBecause.get();
        if (reason != null) {
            throw reason;
        }
    }

    private void release() {
        if (running.getAndSet(false)) {
            accounts.cursors().release(owner, 1);
            query.close();
        }
    }
}
