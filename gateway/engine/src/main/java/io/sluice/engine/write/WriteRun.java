package io.sluice.engine.write;

import com.google.common.base.CharMatcher;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.Writing;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.catalog.FoundTarget;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.Targets;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Failures;
import io.sluice.engine.execution.QueryState;
import io.sluice.engine.spill.Spool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one write, or a batch of them, with one {@link Writing} for each source. */
public final class WriteRun {
    /** How long a statement starts again while others keep changing its first rows. */
    private static final Duration TIME_FOR_CONFLICTS = Duration.ofSeconds(10);

    private static final long LONGEST_PAUSE_NANOSECONDS = 50_000_000;

    /** Rows may have been written although none is counted, if a store's answer was lost. */
    public record Result(BatchOutcome outcome, long rowsWritten, boolean mayHaveWritten) {}

    private final QueryState state;
    private final Targets targets;
    private final List<BoundWrite> writes;
    private final Writings writings;
    private final List<Long> counts = new ArrayList<>();

    /** Rows of VALUES that go to the source together, though each may be a statement of its own. */
    private final List<List<@Nullable Object>> pending = new ArrayList<>();

    private @Nullable WritePlan current;

    /** The statements from the first on whose rows are durable. */
    private int done;

    private WriteRun(QueryState state, Targets targets, List<BoundWrite> writes) {
        this.state = state;
        this.targets = targets;
        this.writes = writes;
        this.writings = new Writings(state);
    }

    /** Never throws. */
    public static Result run(QueryState state, Targets targets, List<BoundWrite> writes) {
        WriteRun run = new WriteRun(state, targets, writes);
        SluiceException failure = null;
        try {
            run.writeAll();
        } catch (RuntimeException | Error e) {
            failure = Failures.translate(e);
        } finally {
            run.writings.close();
        }
        return run.result(failure);
    }

    private void writeAll() {
        refuseUnseenWrites();
        // A value that does not fit is found before the first row is sent.
        List<List<List<@Nullable Object>>> constants = new ArrayList<>();
        for (BoundWrite write : writes) {
            state.checkCancelled();
            constants.add(write.isConstant() ? inEntry(constants.size(), () -> write.listedRows(state)) : List.of());
        }
        for (BoundWrite write : writes) {
            if (current != null
                    && (!write.isConstant()
                            || !current.request().equals(write.plan().request()))) {
                settle();
            }
            current = write.plan();
            if (write.plan().isListed()) {
                List<List<@Nullable Object>> rows =
                        write.isConstant() ? constants.get(counts.size()) : write.listedRows(state);
                pending.addAll(rows);
                counts.add((long) rows.size());
            } else {
                counts.add(writeSelected(write));
            }
        }
        settle();
        state.checkCancelled();
        writings.commitAtomic();
        done = counts.size();
    }

    private <T> T inEntry(int index, Supplier<T> work) {
        try {
            return work.get();
        } catch (SluiceException failure) {
            throw writes.size() == 1 ? failure : inEntry(index, failure);
        }
    }

    /** Says which statement of a batch failed. */
    public static SluiceException inEntry(int index, SluiceException failure) {
        return new SluiceException(
                failure.code(), "Entry " + (index + 1) + " of the batch: " + failure.getMessage(), failure);
    }

    /** A query sees only committed rows, so it would answer as if the batch's earlier statements had not run. */
    private void refuseUnseenWrites() {
        Map<FoundTarget, Set<WriteKind>> uncommitted = new HashMap<>();
        for (BoundWrite write : writes) {
            WritePlan plan = write.plan();
            WriteKind kind = plan.request().kind();
            if (!write.isConstant()) {
                uncommitted.forEach((written, kinds) -> {
                    // Deleting a key again changes nothing.
                    boolean onlyDeletes = kind == WriteKind.DELETE && kinds.equals(Set.of(kind));
                    if (plan.reads()
                            .anyMatch(read -> targets.shows(read, written) && !(onlyDeletes && isChosenFrom(read)))) {
                        throw new SluiceException(
                                ErrorCode.NOT_SUPPORTED,
                                "A statement of the batch reads " + written.label()
                                        + ", and could not see what an earlier one writes there. Run them one by one");
                    }
                });
            }
            if (writing(plan).isAtomic()) {
                uncommitted
                        .computeIfAbsent(plan.found(), absent -> EnumSet.noneOf(WriteKind.class))
                        .add(kind);
            }
        }
    }

    private static boolean isChosenFrom(Relation read) {
        return read instanceof FoundTable found && FoundTarget.CHANGEABLE.equals(found.function());
    }

    private Writing writing(WritePlan plan) {
        return writings.of(plan.found());
    }

    /** Sends what is pending, and lets later statements see it where the store allows. */
    private void settle() {
        WritePlan plan = Objects.requireNonNull(current);
        Writing writing = writing(plan);
        List<DataType> types = Lists.transform(plan.columns(), Column::type);
        for (List<List<@Nullable Object>> rows : Lists.partition(pending, Batch.TARGET_ROWS)) {
            state.checkCancelled();
            writing.write(plan.request(), Batch.ofRows(types, rows));
        }
        pending.clear();
        if (!writing.isAtomic()) {
            writing.commit();
            while (done < counts.size() && !writing(writes.get(done).plan()).isAtomic()) {
                done++;
            }
        }
    }

    /** A conflict before any row is written costs nothing to repeat, which makes {@code SET n = n + 1} safe for a key. */
    private long writeSelected(BoundWrite write) {
        WritePlan plan = write.plan();
        Stopwatch trying = Stopwatch.createStarted();
        for (int attempt = 1; ; attempt++) {
            Writing writing = writing(plan);
            long before = writing.rowsWritten();
            try {
                return selectAndSend(write, writing);
            } catch (SluiceException failure) {
                if (failure.code() != ErrorCode.WRITE_CONFLICT
                        || trying.elapsed().compareTo(TIME_FOR_CONFLICTS) > 0) {
                    throw failure;
                }
                writings.abandon(plan.found());
                if (writing.rowsWritten() > before || writing.rowsInDoubt() > 0) {
                    throw failure;
                }

                LockSupport.parkNanos(ThreadLocalRandom.current()
                        .nextLong(Math.min(attempt * 1_000_000L, LONGEST_PAUSE_NANOSECONDS)));
                state.checkCancelled();
            }
        }
    }

    private long selectAndSend(BoundWrite write, Writing writing) {
        WritePlan plan = write.plan();
        LongAdder rows = new LongAdder();
        Consumer<Batch> send = batch -> {
            writing.write(plan.request(), batch);
            rows.add(batch.size());
        };
        try (Execution execution = Execution.partOf(state, write.bindings())) {
            if (couldMeetOwnRows(plan, writing)) {
                Spool all = new Spool(execution);
                write.selectRows(execution, all::add);
                all.replay(send);
            } else {
                write.selectRows(execution, send);
            }
        }
        if (!writing.isAtomic()) {
            writing.commit();
        }
        return rows.sum();
    }

    /** UPDATE and DELETE pass each row that they choose from once, and move none. */
    private boolean couldMeetOwnRows(WritePlan plan, Writing writing) {
        return (!writing.isAtomic() || state.readsUncommitted())
                && plan.reads()
                        .anyMatch(read -> targets.shows(read, plan.found())
                                && !(plan.request().kind().choosesRows() && isChosenFrom(read)));
    }

    private Result result(@Nullable SluiceException failure) {
        SluiceException told = failure == null
                ? null
                : new SluiceException(
                        failure.code(),
                        CharMatcher.is('.').trimTrailingFrom(String.valueOf(failure.getMessage()))
                                + (String.valueOf(failure.getMessage()).endsWith("?") ? " " : ". ")
                                + writings.report(),
                        failure);
        return new Result(
                new BatchOutcome(List.copyOf(counts.subList(0, done)), told),
                writings.rowsWritten(),
                writings.rowsWritten() + writings.rowsInDoubt() > 0);
    }
}
