package io.sluice.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A workload on a connection, done as an application does it. */
final class JdbcWork {
    private static final AtomicLong RUNS = new AtomicLong();

    private final Connection connection;
    private final Workload workload;
    private final UnaryOperator<String> dialect;
    private @Nullable PreparedStatement prepared;

    JdbcWork(Connection connection, Workload workload, UnaryOperator<String> dialect) {
        this.connection = connection;
        this.workload = workload;
        this.dialect = dialect;
    }

    /** Times a new statement, the query, every cell, and the close. A workload with a parameter is prepared once. */
    Peer.Way way(String tuning, int fetchSize) {
        return new Peer.Way(tuning, () -> {
            long run = RUNS.incrementAndGet();
            LongFunction<String> parameter = workload.parameter();
            Answer answer = parameter == null ? execute(run, fetchSize) : executePrepared(run, parameter.apply(run));
            return () -> workload.isRight().test(run, answer);
        });
    }

    private Answer execute(long run, int fetchSize) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(fetchSize);
            return Answer.read(statement.executeQuery(sql(run)), workload.cells());
        }
    }

    private Answer executePrepared(long run, String parameter) throws SQLException {
        if (prepared == null) {
            prepared = connection.prepareStatement(sql(run));
        }
        prepared.setString(1, parameter);
        try (ResultSet result = prepared.executeQuery()) {
            return Answer.read(result, workload.cells());
        }
    }

    private String sql(long run) {
        return dialect.apply(workload.sql().apply(run));
    }
}
