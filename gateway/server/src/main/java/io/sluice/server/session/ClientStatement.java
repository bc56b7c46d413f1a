package io.sluice.server.session;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Traces;
import io.sluice.api.type.DataType;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.Description;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.jdbc.Writes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A place to run SQL, with at most one cursor. Another thread may close it at any time, which cancels the query. */
public final class ClientStatement {
    /** Only text and types: the plan lives in the engine's cache, so an idle statement holds next to nothing. */
    public record Prepared(String sql, Description description, OptionalLong maxRows) {}

    private final int id;
    private final Session engine;
    private final Accounts accounts;
    private @Nullable Prepared prepared;
    private volatile @Nullable Cursor cursor;
    private final AtomicReference<@Nullable CompletableFuture<Cursor>> onlyRun = new AtomicReference<>();
    private @Nullable Query planning;
    private boolean closed;
    private boolean stopped;
    private volatile boolean owesOutcome;
    private final Attachments attachments = new Attachments();

    ClientStatement(int id, Session engine, Accounts accounts) {
        this.id = id;
        this.engine = engine;
        this.accounts = accounts;
    }

    static SluiceException gone() {
        return new SluiceException(ErrorCode.NO_SUCH_STATEMENT, "The statement is closed");
    }

    public int id() {
        return id;
    }

    public Attachments attachments() {
        return attachments;
    }

    public Prepared prepare(String sql, OptionalLong maxRows) {
        return prepare(sql, Map.of(), maxRows);
    }

    public Prepared prepare(String sql, Map<Integer, DataType> statedTypes, OptionalLong maxRows) {
        Prepared described;
        try {
            described = new Prepared(sql, engine.describe(sql, statedTypes, this::watchPlanning), maxRows);
        } catch (SluiceException failure) {
            throw inItsQuery(failure);
        } finally {
            watchPlanning(null);
        }
        synchronized (this) {
            if (closed) {
                throw gone();
            }
            forgetPrepared();
            accounts.preparedText().acquire(engine.principal(), sql.length());
            prepared = described;
        }
        return described;
    }

    public synchronized Prepared prepared() {
        if (prepared == null) {
            throw new SluiceException(ErrorCode.NO_SUCH_STATEMENT, "The statement is not prepared");
        }
        return prepared;
    }

    public Cursor execute(String sql, List<@Nullable Object> parameters, OptionalLong maxRows) {
        return execute(sql, parameters, Map.of(), maxRows);
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see the annotated type argument of another module.
    public Cursor execute(
            String sql, List<@Nullable Object> parameters, Map<Integer, DataType> statedTypes, OptionalLong maxRows) {
        try {
            return open(() -> engine.execute(sql, parameters, statedTypes, maxRows, this::watchPlanning));
        } catch (SluiceException failure) {
            throw inItsQuery(failure);
        } finally {
            watchPlanning(null);
        }
    }

    public static void checkBatchSize(int entries) {
        if (entries > Writes.MAX_BATCH_ENTRIES) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "A batch can have at most " + Writes.MAX_BATCH_ENTRIES + " entries");
        }
    }

    /** It counts as a cursor while it runs. */
    public BatchOutcome executeBatch(List<BatchEntry> entries) {
        checkBatchSize(entries.size());
        replaceCursor(null);
        accounts.cursors().acquire(engine.principal(), 1);
        try {
            BatchOutcome outcome = engine.executeBatch(entries, this::watchPlanning);
            SluiceException failure = outcome.failure();
            return failure == null ? outcome : new BatchOutcome(outcome.counts(), inItsQuery(failure));
        } finally {
            watchPlanning(null);
            accounts.cursors().release(engine.principal(), 1);
        }
    }

    /** Cancels the write that runs or is yet to. Unlike closing, it leaves the statement there to report the outcome. */
    public void stop() {
        Query running;
        synchronized (this) {
            stopped = true;
            running = planning;
        }
        if (running != null) {
            running.close();
        }
    }

    /** The write that runs, or the query that is being planned. */
    public synchronized Optional<Query> working() {
        return Optional.ofNullable(planning);
    }

    /** Runs this the first time only. A request that is sent again waits for that run, and gets the same outcome. */
    public Cursor once(Supplier<Cursor> run) {
        CompletableFuture<Cursor> outcome = new CompletableFuture<>();
        CompletableFuture<Cursor> earlier = onlyRun.compareAndExchange(null, outcome);
        if (earlier == null) {
            try {
                outcome.complete(run.get());
            } catch (RuntimeException | Error failure) {
                outcome.completeExceptionally(Failures.forUser(failure));
            }
        }
        try {
            return Objects.requireNonNullElse(earlier, outcome).join();
        } catch (CompletionException failure) {
            throw Failures.forUser(Objects.requireNonNull(failure.getCause()));
        }
    }

    private SluiceException inItsQuery(SluiceException failure) {
        return working().map(query -> failure.inQuery(query.id())).orElse(failure);
    }

    private synchronized void watchPlanning(@Nullable Query query) {
        Traces.setQuery(query == null ? null : query.id());
        if (closed && query != null) {
            throw gone();
        }
        if (stopped && query != null) {
            throw new SluiceException(ErrorCode.CANCELLED, "The statement was cancelled");
        }
        planning = query;
    }

    /** Starts a query in place of the last one. A query with no columns is finished when this returns. */
    public Cursor open(Supplier<Query> start) {
        replaceCursor(null);
        Cursor opened = Cursor.open(start, engine.principal(), accounts);
        // A write that is durable has succeeded, even if its statement was closed meanwhile.
        if (!opened.kind().writes()) {
            replaceCursor(opened);
        }
        return opened;
    }

    public Cursor cursor() {
        Cursor current = cursor;
        if (current == null) {
            throw new SluiceException(ErrorCode.CURSOR_CLOSED, "The statement has no open result");
        }
        current.touch();
        return current;
    }

    boolean isRunning() {
        Cursor current = cursor;
        return (current != null && current.isRunning()) || working().isPresent();
    }

    /** Says whether a write has started whose outcome its client has yet to be sent. */
    public void setOwesOutcome(boolean owes) {
        owesOutcome = owes;
    }

    boolean hasWork() {
        Cursor current = cursor;
        return owesOutcome || working().isPresent() || (current != null && current.hasMoreForItsClient());
    }

    void endStream() {
        Cursor current = cursor;
        if (current != null && current.isLive() && current.isRunning()) {
            current.fail(new SluiceException(
                    ErrorCode.CURSOR_CLOSED, "The stream has ended, because its gateway is stopping. Run it again."));
        }
    }

    void expireCursor() {
        Cursor current = cursor;
        if (current != null) {
            current.expire();
        }
    }

    void close() {
        Cursor last;
        Query planned;
        synchronized (this) {
            closed = true;
            planned = planning;
            forgetPrepared();
            last = cursor;
            cursor = null;
        }
        if (last != null) {
            last.cancel();
        }
        if (planned != null) {
            planned.close();
        }
    }

    private void replaceCursor(@Nullable Cursor next) {
        Cursor unwanted;
        boolean refused;
        synchronized (this) {
            // The statement can be closed while its query is being planned.
            refused = closed;
            unwanted = refused ? next : cursor;
            cursor = refused ? null : next;
        }
        if (unwanted != null) {
            unwanted.cancel();
        }
        if (refused) {
            throw gone();
        }
    }

    private void forgetPrepared() {
        if (prepared != null) {
            accounts.preparedText().release(engine.principal(), prepared.sql().length());
            prepared = null;
        }
    }
}
