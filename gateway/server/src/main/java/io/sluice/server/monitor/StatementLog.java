package io.sluice.server.monitor;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.ActivityListener;
import io.sluice.engine.Meters;
import io.sluice.engine.StatementKind;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** Logs the statements that were slow or failed. It leaves out literals and errors' messages, which can quote data. */
final class StatementLog {
    static final String QUERY_ID = "query_id";

    private static final Logger LOG = LoggerFactory.getLogger(StatementLog.class);

    /** What an operator can mend. Any other failure is mostly its user's to mend. */
    private static final Set<ErrorCode> TROUBLE = Set.of(
            ErrorCode.SOURCE_UNAVAILABLE,
            ErrorCode.SOURCE_REFUSED,
            ErrorCode.DATA_LOST,
            ErrorCode.INVALID_CONFIGURATION,
            ErrorCode.OUTCOME_UNKNOWN,
            ErrorCode.DISK_FULL,
            ErrorCode.OUT_OF_MEMORY,
            ErrorCode.TOO_BUSY,
            ErrorCode.INTERNAL);

    private final Duration slow;

    StatementLog(Duration slow) {
        this.slow = slow;
    }

    void log(Meters.Ended statement) {
        SluiceException failure = statement.ending().failure();
        if (statement.kind() != StatementKind.STREAM
                && statement.working().plus(statement.queued()).compareTo(slow) >= 0) {
            log(Level.WARN, "Slow query", statement);
        } else if (failure == null || failure.code() == ErrorCode.CANCELLED) {
            log(failure == null ? Level.DEBUG : Level.INFO, "Query ended", statement);
        } else {
            log(TROUBLE.contains(failure.code()) ? Level.WARN : Level.INFO, "Query failed", statement);
        }
    }

    private static void log(Level level, String message, Meters.Ended statement) {
        if (!LOG.isEnabledForLevel(level)) {
            return;
        }
        ActivityListener.Activity activity = statement.activity().get();
        ActivityListener.Ending ending = statement.ending();
        LoggingEventBuilder line = LOG.atLevel(level)
                .addKeyValue(QUERY_ID, activity.id())
                .addKeyValue("user", new Json(activity.user().name()))
                .addKeyValue("kind", StatementMetrics.label(statement.kind()))
                .addKeyValue("outcome", StatementMetrics.label(ending.outcome()));
        SluiceException failure = ending.failure();
        if (failure != null) {
            line = line.addKeyValue("sqlstate", failure.code().sqlState())
                    .addKeyValue("error", StatementMetrics.label(failure.code()));
        }
        line.addKeyValue("working_ms", statement.working().toMillis())
                .addKeyValue("queued_ms", statement.queued().toMillis())
                .addKeyValue("elapsed_ms", ending.elapsed().toMillis())
                .addKeyValue("rows_read", ending.rowsRead())
                .addKeyValue("bytes_read", ending.bytesRead())
                .addKeyValue("rows_returned", ending.rowsReturned())
                .addKeyValue("rows_written", ending.rowsWritten())
                .addKeyValue("tables", new Json(activity.tables()))
                .addKeyValue("sql", new Json(activity.shape()))
                .log(message);
    }
}
