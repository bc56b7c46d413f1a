package io.sluice.api;

import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user: it names the cause and, where there is one, the way forward. */
public final class SluiceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final @Nullable String queryId;

    public SluiceException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public SluiceException(ErrorCode code, String message, @Nullable Throwable cause) {
        this(code, message, cause, null);
    }

    private SluiceException(
            ErrorCode code, @Nullable String message, @Nullable Throwable cause, @Nullable String queryId) {
        // Every query is stopped with one of these at its end, and where that happens is of no interest.
        super(message, cause, true, code != ErrorCode.CANCELLED);
        this.code = code;
        this.queryId = queryId;
    }

    public ErrorCode code() {
        return code;
    }

    /** The statement that failed, as the logs and {@code system.queries} name it. Null if there was none yet. */
    public @Nullable String queryId() {
        return queryId;
    }

    /** A copy, because queries that wait for the same thing can share one failure. */
    public SluiceException inQuery(String id) {
        if (id.equals(queryId)) {
            return this;
        }
        SluiceException copy = new SluiceException(code, getMessage(), getCause(), id);
        copy.setStackTrace(getStackTrace());
        return copy;
    }

    /** For a protocol whose errors have no field for the id. */
    public String messageWithQueryId() {
        return getMessage() + (queryId == null ? "" : " [query " + queryId + "]");
    }
}
