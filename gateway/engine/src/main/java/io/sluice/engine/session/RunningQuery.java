package io.sluice.engine.session;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.StatementKind;
import io.sluice.engine.UserLimits;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Bindings;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Failures;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.execution.QueryState;
import io.sluice.engine.operator.Demand;
import io.sluice.engine.operator.LimitOperator;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.RowCounts;
import io.sluice.engine.operator.Stage;
import io.sluice.engine.plan.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement, from its start to its row in {@code system.queries}. Its own thread works a few batches ahead of the
 * front end, which can therefore answer its client on time whatever the query does. The lock guards the hand-over.
 */
final class RunningQuery implements Query {
    static final List<Column> COLUMNS = List.of(
            Column.of("id", DataType.VARCHAR),
            Column.of("user_name", DataType.VARCHAR),
            Column.of("sql", DataType.VARCHAR),
            Column.of("state", DataType.VARCHAR),
            Column.of("started", DataType.TIMESTAMP),
            Column.of("elapsed_ms", DataType.BIGINT),
            Column.of("rows_read", DataType.BIGINT),
            Column.of("bytes_read", DataType.BIGINT),
            Column.of("rows_returned", DataType.BIGINT),
            Column.of("error", DataType.VARCHAR),
            Column.of("rows_cached", DataType.BIGINT),
            Column.of("rows_skipped", DataType.BIGINT),
            Column.of("rows_written", DataType.BIGINT));

    private static final int BATCHES_AHEAD = 2;

    /** A query that has ended has no share of the memory, so it ends only when little is left for its client. */
    private static final int BYTES_LEFT_AT_THE_END = 64 << 10;

    private static final int LOGGED_SQL_LENGTH = 10_000;
    private static final long LONGEST_WAIT_NANOSECONDS = 200_000_000;
    private static final long BRIEF_NANOSECONDS = 20_000_000;

    private final String id;
    private final Instant started = Instant.now();
    private final Stopwatch elapsed = Stopwatch.createStarted();
    private final SharedState shared;
    private final Principal owner;
    private final String sql;
    private final QueryState state;
    private final Memory memory;
    private final Consumer<RunningQuery> onEnd;
    private final Trail trail;

    private final Deque<Batch> ready = new ArrayDeque<>();
    private volatile List<ResultColumn> columns = List.of();

    private boolean ended;
    private boolean closed;
    private @Nullable SluiceException failure;
    private long rowsReturned;
    private long rowsWritten;
    private boolean isHeldOpen;
    private volatile StatementKind kind = StatementKind.COMMAND;
    private Runnable leaveCount = () -> {};

    RunningQuery(
            SharedState shared,
            Principal owner,
            String sql,
            boolean isOnlyDescribed,
            QueryState state,
            Consumer<RunningQuery> onEnd) {
        this.id = state.id();
        this.shared = shared;
        this.owner = owner;
        this.sql = Ascii.truncate(sql, LOGGED_SQL_LENGTH, "...");
        this.state = state;
        this.memory = state.memory().share("the rows that wait for its client");
        this.onEnd = onEnd;
        this.trail = new Trail(shared, this, id, sql, isOnlyDescribed);
    }

    @Override
    public String id() {
        return id;
    }

    QueryState state() {
        return state;
    }

    Trail trail() {
        return trail;
    }

    /** Counts the query among its user's until it ends, which is before its client can tell that it has. */
    synchronized void count(RunningCounts counts, UserLimits limits) {
        if (!ended) {
            leaveCount = counts.enter(owner.name(), limits.runningQueries());
            state.limitBytesRead(limits.bytesScanned());
        }
    }

    Instant started() {
        return started;
    }

    @Override
    public StatementKind kind() {
        return kind;
    }

    @Override
    public synchronized long updateCount() {
        return rowsWritten;
    }

    synchronized void countWritten(long rows) {
        rowsWritten += rows;
        state.tally().countWritten(rows);
    }

    /** From now on a cancel only stops the work. A write can still succeed then, and only its own thread will know. */
    synchronized void holdOpen(StatementKind writing) {
        kind = writing;
        isHeldOpen = true;
    }

    /** Ends a query that may be held open, with its true outcome. */
    void finish(@Nullable SluiceException outcome) {
        end(outcome, true);
    }

    Principal owner() {
        return owner;
    }

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public List<String> warnings() {
        return state.warnings();
    }

    @Override
    public Query.Progress progress() {
        return new Query.Progress(state.rowsRead(), state.bytesRead());
    }

    void start(Plan plan, Bindings bindings, OptionalLong maxRows) {
        columns = plan.description().columns();
        kind = plan.description().kind();
        Execution execution = new Execution(state, bindings);
        Operator root = maxRows.isPresent()
                ? new LimitOperator(plan.root(), RowCounts.first(maxRows.getAsLong()))
                : plan.root();
        Supplier<List<Partition>> partitions =
                () -> root.start(execution, Demand.ALL).partitions();
        if (plan.description().kind() == StatementKind.STREAM) {
            follow(execution, root, () -> plan.requireGrants(shared.catalog(owner)));
        } else if (state.settings().pushdown() && root.isLookup(Set.of())) {
            attempt(() -> lookUp(execution, partitions.get()));
        } else {
            finishOnOwnThread(execution, () -> execution.gather(partitions.get()));
        }
    }

    /** The start is fixed before this returns, so that no record is missed which the client then causes. */
    private void follow(Execution execution, Operator root, Runnable requireGrants) {

        state.becomeStream();
        Stage stage = Planning.run(state, () -> root.start(execution, Demand.ALL));
        finishOnOwnThread(
                execution,
                () -> execution.gather(stage.partitions().stream()
                        .map(partition -> partition.checking(requireGrants))
                        .toList()));
    }

    private void finishOnOwnThread(Execution execution, Supplier<SplitReader> rows) {
        state.threads()
                .execute(() -> attempt(() -> {
                    execution.read(rows.get(), this::deliver);
                    awaitClient(this::hasLittleLeft);
                    end(null);
                }));
    }

    private void attempt(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            end(Failures.translate(e));
        }
    }

    /** Waking a thread and being woken by it cost more than a lookup does, so only one that drags on gets a thread. */
    private void lookUp(Execution execution, List<Partition> partitions) {
        if (partitions.size() > 1) {
            finishOnOwnThread(execution, () -> execution.gather(partitions));
            return;
        }
        SplitReader reader = execution.gather(partitions);
        boolean handedOver = false;
        try {
            if (!readBriefly(reader)) {
                finishOnOwnThread(execution, () -> reader);
                handedOver = true;
                return;
            }
        } finally {
            if (!handedOver) {
                reader.close();
            }
        }
        if (hasLittleLeft()) {
            end(null);
        } else {
            finishOnOwnThread(execution, () -> SplitReader.of(List.of()));
        }
    }

    /** Returns whether the reader has ended. It never waits for the client, whose thread this is. */
    private boolean readBriefly(SplitReader reader) {
        long began = System.nanoTime();
        while (hasRoom() && System.nanoTime() - began < BRIEF_NANOSECONDS) {
            Batch batch = reader.next();
            state.checkCancelled();
            if (batch == null) {
                return true;
            }
            deliver(batch);
        }
        return false;
    }

    private synchronized boolean hasRoom() {
        return ready.size() < BATCHES_AHEAD;
    }

    private boolean hasLittleLeft() {
        return memory.used() <= BYTES_LEFT_AT_THE_END;
    }

    /** The rows before a bad one are delivered, so that the error comes at the same place on every run. */
    private void deliver(Batch batch) {
        Batch good = batch.badRows().isEmpty()
                ? batch
                : batch.slice(0, batch.badRows().get(0).row());
        synchronized (this) {
            awaitClient(this::hasRoom);
            if (!ended && good.size() > 0) {
                memory.reserve(good.retainedBytes());
                ready.add(good);
                notifyAll();
            }
        }
        BadRows.requireNone(batch);
    }

    private synchronized void awaitClient(BooleanSupplier hasTakenEnough) {
        while (!hasTakenEnough.getAsBoolean() && !ended) {
            state.setWaitingForClient(true);
            pause(LONGEST_WAIT_NANOSECONDS);
        }
        state.setWaitingForClient(false);
    }

    /** Only the first call counts. */
    void end(@Nullable SluiceException reason) {
        end(reason, false);
    }

    private void end(@Nullable SluiceException reason, boolean isFinal) {
        SluiceException outcome;
        long rows;
        synchronized (this) {
            if (ended) {
                return;
            }
            if (isHeldOpen && !isFinal) {
                var unused = state.stop(Objects.requireNonNull(reason));
                return;
            }
            ended = true;
            elapsed.stop();
            leaveCount.run();
            SluiceException first = state.stop(
                    reason != null ? reason : new SluiceException(ErrorCode.CANCELLED, "The query has ended"));
            failure = reason == null || isHeldOpen ? reason : first;
            outcome = failure;
            rows = rowsReturned + ready.stream().mapToLong(Batch::size).sum();
            notifyAll();
        }
        onEnd.accept(this);
        trail.ended(outcome, rows, elapsed.elapsed());
    }

    void cancel(String reason) {
        synchronized (this) {
            if (ended) {
                return;
            }
            ready.clear();
        }
        end(new SluiceException(ErrorCode.CANCELLED, reason));
    }

    @Override
    public synchronized @Nullable Batch poll(Duration wait) {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(wait);
        while (ready.isEmpty() && !ended) {
            if (deadline - System.nanoTime() <= 0) {
                return Batch.EMPTY;
            }
            pause(deadline - System.nanoTime());
        }
        return take();
    }

    private synchronized @Nullable Batch take() {
        Batch batch = ready.poll();
        if (batch != null) {
            rowsReturned += batch.size();
            state.tally().countReturned(batch.size());
            memory.reserve(-batch.retainedBytes());
            notifyAll();
        } else if (failure != null) {
            throw failure.inQuery(id);
        } else if (closed) {
            throw new SluiceException(ErrorCode.CURSOR_CLOSED, "The result is closed");
        }
        return batch;
    }

    private synchronized void pause(long nanoseconds) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanoseconds);
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }

    @Override
    public void close() {
        cancel("The query was closed before its end");
        synchronized (this) {
            closed = true;
            ready.clear();
        }
    }

    synchronized List<@Nullable Object> row() {
        String outcome = failure == null ? "finished" : failure.code() == ErrorCode.CANCELLED ? "cancelled" : "failed";
        return Arrays.asList(
                id,
                owner.name(),
                sql,
                ended ? outcome : state.isQueued() ? "queued" : "running",
                started.toEpochMilli(),
                elapsed.elapsed().toMillis(),
                state.rowsRead(),
                state.bytesRead(),
                rowsReturned,
                failure == null ? null : failure.getMessage(),
                state.rowsCached(),
                state.rowsSkipped(),
                rowsWritten);
    }
}
