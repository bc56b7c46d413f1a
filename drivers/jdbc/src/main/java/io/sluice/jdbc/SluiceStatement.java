package io.sluice.jdbc;

import com.google.protobuf.UnknownFieldSet;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.calcite.avatica.proto.Common;
import org.jspecify.annotations.Nullable;

/** A statement, which exists only in the driver. Any thread may cancel it, close it, or ask for its progress. */
public class SluiceStatement extends StatementSettings implements KeylessStatement, Unwrappable {
    final SluiceConnection connection;
    private @Nullable Entries batch;
    private volatile @Nullable Run execution;
    private volatile @Nullable SluiceResultSet result;
    private long updateCount = -1;
    private boolean closesOnCompletion;
    private volatile boolean closed;

    SluiceStatement(SluiceConnection connection) {
        this.connection = connection;
    }

    /** How far the latest query has come. */
    public final Progress progress() {
        Run latest = execution;
        return latest == null ? Progress.NONE : latest.progress();
    }

    /** Whether the latest query is a {@code SELECT STREAM}, whose next row can take any time. */
    public final boolean isLive() {
        Run latest = execution;
        return latest instanceof Execution && ((Execution) latest).isLive();
    }

    /** Returns whether the statement gives rows. */
    final boolean run(String sql, List<Common.TypedValue> parameters) throws SQLException {
        if (Writes.isWrite(checked(sql))) {
            Entries one = new Entries();
            Write write = newWrite();
            one.add(sql, parameters);
            write.run(one, false, getQueryTimeout());
            updateCount = write.counts()[0];
            return false;
        }
        UnknownFieldSet.Builder extensions = UnknownFieldSet.newBuilder();
        if (getLargeMaxRows() > 0) {
            extensions.mergeField(
                    Extensions.MAX_ROWS,
                    UnknownFieldSet.Field.newBuilder()
                            .addVarint(getLargeMaxRows())
                            .build());
        }
        return run(sql, parameters, extensions.build());
    }

    private Write newWrite() throws SQLException {
        discardResult();
        Write write = new Write(connection);
        execution = write;
        checkOpen();
        return write;
    }

    static void refuseWrite(String sql) throws SQLException {
        if (sql != null && Writes.isWrite(sql)) {
            throw Errors.of("02000", "A write gives no rows, so it was not run. Use execute or executeUpdate for it.");
        }
    }

    final boolean run(String text, List<Common.TypedValue> parameters, UnknownFieldSet extensions) throws SQLException {
        discardResult();
        Execution started = new Execution(connection.session, getQueryTimeout());
        execution = started;
        // Another thread may have closed the statement before it could see this run.
        checkOpen();
        started.start(text, parameters, extensions);
        updateCount = started.updateCount();
        result = updateCount < 0 ? new SluiceResultSet(this, started) : null;
        return updateCount < 0;
    }

    static String checked(@Nullable String sql) throws SQLException {
        if (sql == null) {
            throw Errors.invalid("The SQL is null");
        }
        return Parameters.wellFormed(sql);
    }

    final ResultSet requireRows(boolean hasRows) throws SQLException {
        if (!hasRows) {
            throw Errors.of("02000", "The statement ran, but it gives no rows. Use execute or executeUpdate for it.");
        }
        return Objects.requireNonNull(result);
    }

    final long requireCount(boolean hasRows) throws SQLException {
        if (hasRows) {
            discardResult();
            throw Errors.of("07003", "The statement gives rows. Use execute or executeQuery for it.");
        }
        return updateCount;
    }

    private void discardResult() {
        SluiceResultSet open = result;
        result = null;
        updateCount = -1;
        if (open != null) {
            boolean unused = open.discard();
        }
    }

    final void resultClosed() {
        if (closesOnCompletion) {
            close();
        }
    }

    @Override
    public boolean execute(String sql) throws SQLException {
        return run(sql, List.of());
    }

    @Override
    public final ResultSet executeQuery(String sql) throws SQLException {
        refuseWrite(sql);
        return requireRows(execute(sql));
    }

    @Override
    public final long executeLargeUpdate(String sql) throws SQLException {
        return requireCount(execute(sql));
    }

    @Override
    public final int executeUpdate(String sql) throws SQLException {
        return narrow(executeLargeUpdate(sql));
    }

    static int narrow(long count) {
        return (int) Math.min(count, Integer.MAX_VALUE);
    }

    @Override
    public final @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        return result;
    }

    @Override
    public final long getLargeUpdateCount() throws SQLException {
        checkOpen();
        return updateCount;
    }

    @Override
    public final int getUpdateCount() throws SQLException {
        return narrow(getLargeUpdateCount());
    }

    @Override
    public final boolean getMoreResults() throws SQLException {
        return getMoreResults(CLOSE_CURRENT_RESULT);
    }

    @Override
    public final boolean getMoreResults(int current) throws SQLException {
        checkOpen();
        if (current == KEEP_CURRENT_RESULT) {
            throw Errors.unsupported("Keeping several results of one statement");
        }
        discardResult();
        return false;
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        addToBatch(checked(sql), List.of());
    }

    final void addToBatch(String sql, List<Common.TypedValue> parameters) throws SQLException {
        checkOpen();
        if (batch == null) {
            batch = new Entries();
        }
        batch.add(sql, parameters);
    }

    @Override
    public final void clearBatch() throws SQLException {
        checkOpen();
        batch = null;
    }

    /** One request, which stops at the first failure. The exception then has the counts of the entries that are done. */
    @Override
    public final long[] executeLargeBatch() throws SQLException {
        Entries entries = batch;
        clearBatch();
        if (entries == null || entries.count() == 0) {
            return new long[0];
        }
        Write write = newWrite();
        try {
            write.run(entries, true, getQueryTimeout());
        } catch (SQLException failure) {
            throw new BatchUpdateException(failure.getMessage(), failure.getSQLState(), 0, write.counts(), failure);
        }
        return write.counts();
    }

    @Override
    public final int[] executeBatch() throws SQLException {
        return LongStream.of(executeLargeBatch())
                .mapToInt(SluiceStatement::narrow)
                .toArray();
    }

    /** Stops the work on the gateway. The statement can run again. */
    @Override
    public final void cancel() throws SQLException {
        checkOpen();
        Run latest = execution;
        if (latest != null) {
            latest.cancel();
        }
    }

    @Override
    public final void close() {
        closed = true;
        discardResult();
        Run latest = execution;
        if (latest != null && !connection.isClosed()) {
            latest.close();
        }
    }

    @Override
    public final boolean isClosed() {
        return closed || connection.isClosed();
    }

    @Override
    final void checkOpen() throws SQLException {
        connection.checkOpen();
        if (closed) {
            throw Errors.of("26000", "The statement is closed");
        }
    }

    @Override
    public final void closeOnCompletion() throws SQLException {
        checkOpen();
        closesOnCompletion = true;
    }

    @Override
    public final boolean isCloseOnCompletion() throws SQLException {
        checkOpen();
        return closesOnCompletion;
    }

    @Override
    public final @Nullable SQLWarning getWarnings() throws SQLException {
        checkOpen();
        Run latest = execution;
        return latest == null ? null : latest.warnings();
    }

    @Override
    public final void clearWarnings() throws SQLException {
        checkOpen();
        Run latest = execution;
        if (latest != null) {
            latest.clearWarnings();
        }
    }

    @Override
    public final Connection getConnection() throws SQLException {
        checkOpen();
        return connection;
    }
}
