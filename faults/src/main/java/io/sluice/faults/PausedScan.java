package io.sluice.faults;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;

/** A query whose client has read one row, so that a fault can strike in its middle. */
final class PausedScan implements AutoCloseable {
    private static final AtomicLong COUNT = new AtomicLong();

    private final Query query;
    private final String sql;
    private final Connection connection;
    private final ResultSet rows;
    private final Checksum first;

    /** Takes the connection over. */
    PausedScan(Connection connection, Query query) throws SQLException {
        this.query = query;
        this.sql = query.sql().replaceFirst(" ", " /* scan " + COUNT.incrementAndGet() + " */ ");
        this.connection = connection;
        try {
            // Otherwise pgjdbc reads the whole result before it returns.
            connection.setAutoCommit(!connection.getMetaData().getURL().startsWith("jdbc:postgresql:"));
            Statement statement = connection.createStatement();
            statement.setFetchSize(1000);
            rows = statement.executeQuery(sql);
            Trial.require(rows.next(), "No rows: " + sql);
            first = Checksum.EMPTY.plus(rows.getString(1), rows.getString(2));
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** Fails unless the gateway still has over half of the rows to fetch. Returns how many it has. */
    long requireUnderWay(Connection watcher) throws SQLException {
        try (PreparedStatement statement =
                watcher.prepareStatement("SELECT rows_read, state FROM system.queries WHERE \"sql\" = ?")) {
            statement.setString(1, sql);
            try (ResultSet found = statement.executeQuery()) {
                Trial.require(found.next(), "Not in system.queries: " + sql);
                long read = found.getLong(1);
                Trial.require(
                        read < query.expected().rows() / 2
                                && !found.getString(2).equals("finished"),
                        "The fault came too late, after " + read + " rows");
                return read;
            }
        }
    }

    /** Shows that a fault which has just begun came in the middle of this scan. */
    void recordHit(Trial trial, GatewayProcess gateway) throws SQLException {
        try (Connection watcher = gateway.connect(Client.SLUICE)) {
            trial.figure(
                    "Rows fetched when the fault came",
                    Report.number(requireUnderWay(watcher)) + " of "
                            + Report.number(query.expected().rows()));
        }
    }

    Outcome finish() {
        return Outcome.of(() -> query.checkRest(rows, first));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
