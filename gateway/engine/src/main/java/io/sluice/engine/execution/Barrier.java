package io.sluice.engine.execution;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.Locale;
import java.util.Set;

/**
 * The query as a source sees it behind a row filter, a mask or a view. What the source counts and says there can tell of
 * hidden rows and columns, so the user gets none of it.
 */
public record Barrier(String table, QueryState query) implements ForwardingContext {
    /** These say nothing of the data. */
    private static final Set<ErrorCode> OPEN =
            Set.of(ErrorCode.CANCELLED, ErrorCode.DISK_FULL, ErrorCode.TOO_BUSY, ErrorCode.INTERNAL);

    public static final String HIDDEN = "The details are hidden, because you may see only a part of the data";

    /** Keeps the SQLSTATE, and says what kind of failure it is. */
    public static SluiceException conceal(String table, SluiceException failure) {
        return OPEN.contains(failure.code())
                ? failure
                : new SluiceException(
                        failure.code(),
                        "Cannot read " + table + ": "
                                + failure.code().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ". " + HIDDEN
                                + (failure.code() == ErrorCode.BAD_RECORD
                                        ? ". To go on with NULL instead: SET on_bad_record = 'null'"
                                        : ""));
    }

    @Override
    public void countRead(long rows, long bytes) {
        query.countHidden(rows, bytes);
    }

    @Override
    public void warn(String message) {
        query.warn("Reading " + table + " gave a warning. " + HIDDEN);
    }

    @Override
    public void warnOnce(String message) {
        warn(message);
    }
}
