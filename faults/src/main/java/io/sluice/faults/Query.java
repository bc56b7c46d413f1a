package io.sluice.faults;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** A query of an id and a payload, with the checksum that the generated data gives for it. */
record Query(String sql, Checksum expected) {
    /** Throws the gateway's error, or an {@link AssertionError} if the answer is wrong. */
    void check(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            checkRest(rows, Checksum.EMPTY);
        }
    }

    void checkRest(ResultSet rows, Checksum before) throws SQLException {
        Checksum found = before;
        while (rows.next()) {
            found = found.plus(rows.getString(1), rows.getString(2));
        }
        Trial.require(found.equals(expected), "A wrong answer, " + found + " in place of " + expected + ": " + sql);
    }

    /** Asks until the answer is exact, and returns how long that took. Meanwhile only a source may be unavailable. */
    Duration awaitExact(Connection connection) throws Exception {
        return Trial.await("the gateway to recover", Trial.PATIENCE, () -> {
            Outcome outcome = Outcome.of(() -> check(connection));
            outcome.requireExactOr(Outcome.UNAVAILABLE, "", Trial.PATIENCE);
            return outcome.isExact();
        });
    }
}
