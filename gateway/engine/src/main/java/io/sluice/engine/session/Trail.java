package io.sluice.engine.session;

import com.google.common.collect.Comparators;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.ActivityListener;
import io.sluice.engine.ActivityListener.Activity;
import io.sluice.engine.ActivityListener.Ending;
import io.sluice.engine.ActivityListener.Outcome;
import io.sluice.engine.Meters;
import io.sluice.engine.StatementKind;
import io.sluice.engine.execution.Access;
import io.sluice.engine.execution.QueryState;
import io.sluice.engine.plan.Plan;
import io.sluice.engine.syntax.Shapes;
import io.sluice.engine.syntax.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells the listener of one statement, so that nothing of its result reaches a client unrecorded. */
final class Trail {
    private enum Stage {
        SENT,
        PARSED,
        PLANNED
    }

    private final SharedState shared;
    private final String id;
    private final RunningQuery query;
    private final boolean isOnlyDescribed;
    private volatile Stage stage = Stage.SENT;
    private volatile boolean isListing;
    private volatile @Nullable StatementKind plannedKind;
    private boolean told;

    /** Dropped once it is told, since an ended query stays listed and its text can be long. */
    private String sql;

    Trail(SharedState shared, RunningQuery query, String id, String sql, boolean isOnlyDescribed) {
        this.shared = shared;
        this.query = query;
        this.id = id;
        this.sql = sql;
        this.isOnlyDescribed = isOnlyDescribed;
    }

    void parsed(Statement statement) {
        stage = Stage.PARSED;
        isListing |= !(statement instanceof Statement.Select
                || statement instanceof Statement.Explain
                || statement instanceof Statement.Write
                || statement instanceof Statement.Define);
    }

    /** SHOW and DESCRIBE count against no limit, so that a user who is at one can find a query to kill. */
    boolean isListing() {
        return isListing;
    }

    /** A cached plan looks up no name, so its tables are noted here. */
    void planned(@Nullable Plan plan) {
        stage = Stage.PLANNED;
        plannedKind = plan == null ? StatementKind.COMMAND : plan.description().kind();
        if (plan != null) {
            plan.tables().values().forEach(table -> query.state().access().found(table.schema(), table.name()));
        }
    }

    /** Throws if the listener refuses the statement. */
    synchronized void requireTold() {
        if (!told && isHeard()) {
            if (sql.isEmpty()) {
                throw new SluiceException(ErrorCode.AUDIT_FAILED, ActivityListener.UNRECORDED);
            }
            shared.listener.started(activity());
            told = true;
        }
    }

    synchronized void ended(@Nullable SluiceException failure, long rowsReturned, Duration elapsed) {
        try {
            if (failure != null || !isOnlyDescribed) {
                QueryState state = query.state();
                Ending ending = new Ending(
                        outcome(failure),
                        failure,
                        rowsReturned,
                        query.updateCount(),
                        state.rowsFetched(),
                        state.bytesFetched(),
                        elapsed);
                count(ending);
                if (isHeard()) {
                    shared.listener.ended(activity(), ending);
                    told = true;
                }
            }
        } catch (SluiceException unrecorded) {
            // Any thread can end a query. The one that would hand over its rows calls requireTold.
        } finally {
            sql = "";
        }
    }

    private void count(Ending ending) {
        QueryState state = query.state();
        Duration queued = state.timeQueued();
        Duration own = Comparators.min(ending.elapsed(), state.timeNotWaitingForClient());
        // Workers that read ahead can be queued while the query waits for its client.
        Duration working = Comparators.max(Duration.ZERO, own.minus(queued));
        StatementKind kind = query.kind() == StatementKind.COMMAND ? plannedKind : query.kind();
        state.tally().ended(new Meters.Ended(kind, ending, working, queued, this::activity));
    }

    private boolean isHeard() {
        return !shared.listener.equals(ActivityListener.NONE);
    }

    private Activity activity() {
        Access access = query.state().access();
        String shape =
                switch (stage) {
                    case SENT -> Shapes.ofUnparsed(sql);
                    case PARSED -> Shapes.ofParsed(sql, false);
                    case PLANNED -> shared.shapes.get(sql, text -> Shapes.ofParsed(text, true));
                };
        return new Activity(id, query.owner(), sql, shape, access.tables(), access.withheld());
    }

    private Outcome outcome(@Nullable SluiceException failure) {
        if (failure == null) {
            return Outcome.FINISHED;
        }
        return switch (failure.code()) {
            case CANCELLED -> Outcome.CANCELLED;
            case ACCESS_DENIED, READ_ONLY, TOO_BUSY, LIMIT_EXCEEDED -> Outcome.REFUSED;
            // The parser gives this code to statements such as ALTER.
            case NOT_SUPPORTED -> stage == Stage.SENT ? Outcome.REFUSED : Outcome.FAILED;
            case UNKNOWN_SCHEMA, UNKNOWN_TABLE, UNKNOWN_COLUMN, UNKNOWN_OBJECT ->
                query.state().access().withheld().isEmpty() ? Outcome.FAILED : Outcome.REFUSED;
            default -> Outcome.FAILED;
        };
    }
}
