package io.sluice.jdbc;

import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.proto.Common;
import org.jspecify.annotations.Nullable;

/**
 * Sends its text with each run, and the gateway finds the plan by that text. So preparing costs no round trip, and
 * the gateway holds nothing that could expire.
 */
final class SluicePreparedStatement extends SluiceStatement implements ParameterSetters {
    private static final int MAX_PARAMETERS = 1_000_000;

    private final String sql;
    private final List<Common.TypedValue> parameters = new ArrayList<>();
    private @Nullable ParameterMetaData parameterTypes;

    SluicePreparedStatement(SluiceConnection connection, String sql) throws SQLException {
        super(connection);
        this.sql = checked(sql);
        setPoolable(true);
    }

    @Override
    public void setObject(int index, @Nullable Object value) throws SQLException {
        checkOpen();
        // Each parameter takes a character of the text. The gateway checks the exact number.
        if (index < 1 || index > Math.min(sql.length(), MAX_PARAMETERS)) {
            throw Errors.of("07009", "There is no parameter " + index + ". They are counted from 1.");
        }
        while (parameters.size() < index) {
            parameters.add(Parameters.UNSET);
        }
        // A value that is refused must not leave the previous one in its place.
        parameters.set(index - 1, Parameters.UNSET);
        parameters.set(index - 1, Parameters.encode(value));
    }

    @Override
    public void clearParameters() throws SQLException {
        checkOpen();
        parameters.clear();
    }

    @Override
    public boolean execute() throws SQLException {
        return run(sql, parameters);
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        refuseWrite(sql);
        return requireRows(execute());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        return requireCount(execute());
    }

    @Override
    public int executeUpdate() throws SQLException {
        return narrow(executeLargeUpdate());
    }

    @Override
    public void addBatch() throws SQLException {
        addToBatch(sql, parameters);
    }

    /** Plans the statement, and reads no rows. */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        ResultSet open = getResultSet();
        if (open != null && !open.isClosed()) {
            return open.getMetaData();
        }
        List<Common.ColumnMetaData> columns = connection.session.describe(sql).getColumnsList();
        return columns.isEmpty() ? null : new SluiceResultSetMetaData(columns);
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        if (parameterTypes == null) {
            parameterTypes =
                    new SluiceParameterMetaData(connection.session.describe(sql).getParametersList());
        }
        return parameterTypes;
    }

    @Override
    public boolean execute(String otherSql) throws SQLException {
        throw hasItsText();
    }

    @Override
    public void addBatch(String otherSql) throws SQLException {
        throw hasItsText();
    }

    private static SQLException hasItsText() {
        return Errors.of("42809", "A prepared statement runs only its own SQL. Use createStatement for other SQL.");
    }
}
