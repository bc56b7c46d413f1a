package io.sluice.faults;

import com.google.common.base.Stopwatch;
import java.sql.SQLException;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a query ended: with its exact answer, or with an error. */
record Outcome(@Nullable SQLException error, Duration time) {
    static final String UNAVAILABLE = "58000";

    /** What a busy machine may add to a timeout. */
    static final Duration SLACK = Duration.ofSeconds(10);

    interface Check {
        void run() throws SQLException;
    }

    static Outcome of(Check check) {
        Stopwatch time = Stopwatch.createStarted();
        try {
            check.run();
            return new Outcome(null, time.elapsed());
        } catch (SQLException e) {
            return new Outcome(e, time.elapsed());
        }
    }

    boolean isExact() {
        return error == null;
    }

    Outcome requireExact() throws SQLException {
        if (error != null) {
            throw error;
        }
        return this;
    }

    /** @param cause a pattern that the message has to contain */
    Outcome requireError(String state, String cause, Duration limit) {
        Trial.require(error != null, "The query ended without an error, so the fault missed it");
        requireExactOr(state, cause, limit);
        return this;
    }

    void requireExactOr(String state, String cause, Duration limit) {
        if (error != null) {
            String message = String.valueOf(error.getMessage());
            Trial.require(
                    state.equals(error.getSQLState())
                            && Pattern.compile(cause).matcher(message).find(),
                    "Expected SQLSTATE %s naming '%s', and got %s: %s"
                            .formatted(state, cause, error.getSQLState(), message));
            Trial.require(time.compareTo(limit) <= 0, "The error took " + Report.seconds(time) + ": " + message);
            System.err.println("    " + message);
        }
    }

    @Override
    public String toString() {
        return (error == null ? "Exact" : "SQLSTATE " + error.getSQLState()) + " after " + Report.seconds(time);
    }
}
