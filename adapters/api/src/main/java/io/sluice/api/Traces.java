package io.sluice.api;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Stack traces that are fit for a log. An exception's message can quote SQL, data or a password, so it is left out. */
public final class Traces {
    /** Not SLF4J's MDC, which a store's long-lived threads would inherit from the query that started them. */
    private static final ThreadLocal<@Nullable String> QUERY = new ThreadLocal<>();

    private static final String KEEP_MESSAGES = "sluice.log.messages";

    private Traces() {}

    /** Names the query that this thread's log lines are about, or none. */
    public static void setQuery(@Nullable String id) {
        QUERY.set(id);
    }

    public static @Nullable String query() {
        return QUERY.get();
    }

    /** The classes and frames of a failure and its causes. */
    public static Throwable forLog(Throwable failure) {
        if (Boolean.getBoolean(KEEP_MESSAGES)) {
            return failure;
        }
        Throwable copy = null;
        for (Throwable cause : Lists.reverse(Throwables.getCausalChain(failure))) {
            copy = new Silent(cause, copy);
        }
        return Objects.requireNonNull(copy);
    }

    /** Gives an unexpected failure to the log under a new reference, and returns an error that shows only that reference. */
    public static SluiceException internalError(Throwable failure, BiConsumer<String, Throwable> log) {
        String reference = UUID.randomUUID().toString().substring(0, 8);
        log.accept("Internal error " + reference, forLog(failure));
        return new SluiceException(
                ErrorCode.INTERNAL,
                "Internal error. The gateway's log has the details under " + reference + ".",
                failure);
    }

    private static final class Silent extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Silent(Throwable original, @Nullable Throwable cause) {
            super(original.getClass().getName(), cause);
            setStackTrace(original.getStackTrace());
        }
    }
}
