package io.sluice.engine;

import io.sluice.api.SluiceException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hears of what users do, on the thread that does it. */
public interface ActivityListener {
    ActivityListener NONE = new ActivityListener() {};

    String UNRECORDED = "The gateway cannot write its audit log, so it serves nobody. Its own log says why.";

    /**
     * A statement, as far as it is known.
     *
     * @param sql as it was sent, so it can hold personal data
     * @param shape the text without its literals and comments
     * @param tables as {@code schema.table}, with the views and what they read
     * @param withheld the schemas, tables, columns and queries that it may have named, and that are hidden from its user
     */
    record Activity(String id, Principal user, String sql, String shape, List<String> tables, List<String> withheld) {}

    enum Outcome {
        FINISHED,
        FAILED,
        CANCELLED,
        /** For want of a right, or at a limit. */
        REFUSED
    }

    /** The message of the failure can quote literals and data. */
    record Ending(
            Outcome outcome,
            @Nullable SluiceException failure,
            long rowsReturned,
            long rowsWritten,
            long rowsRead,
            long bytesRead,
            Duration elapsed) {}

    /**
     * Called before a statement has an effect or gives a row, unless {@link #ended} has returned by then. A
     * {@link SluiceException} refuses the statement.
     */
    default void started(Activity statement) {}

    /** Called once for each statement, and for each attempt to prepare one that fails. */
    default void ended(Activity statement, Ending ending) {}

    /** A request was refused at a limit before it became a statement. The reason holds no text of the user's. */
    default void refused(Principal user, String reason) {}
}
