package io.sluice.engine;

import com.google.common.reflect.Reflection;
import io.sluice.api.SluiceException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;

/** As much of JDBC as Quidem calls, over a session. */
final class SessionConnection {
    private interface Methods {
        Object call(String name, Object[] arguments) throws SQLException;
    }

    private SessionConnection() {}

    static Connection of(Session session) {
        return view(Connection.class, (name, arguments) -> switch (name) {
            case "createStatement" -> statement(session);
            case "close" -> {
                session.close();
                yield null;
            }
            default -> throw new UnsupportedOperationException(name);
        });
    }

    private static Statement statement(Session session) {
        return view(Statement.class, (name, arguments) -> switch (name) {
            case "executeQuery" -> execute(session, (String) arguments[0]);
            case "executeUpdate" -> {
                execute(session, (String) arguments[0]);
                yield 0;
            }
            case "close" -> null;
            default -> throw new UnsupportedOperationException(name);
        });
    }

    private static ResultSet execute(Session session, String sql) throws SQLException {
        try (Query query = session.execute(sql, List.of(), OptionalLong.empty())) {
            return result(query.columns(), Results.rows(query));
        } catch (SluiceException e) {
            throw new Failure(e);
        }
    }

    private static ResultSet result(List<ResultColumn> columns, List<List<Object>> rows) {
        AtomicInteger row = new AtomicInteger(-1);
        return view(ResultSet.class, (name, arguments) -> switch (name) {
            case "getMetaData" -> metadata(columns);
            case "next" -> row.incrementAndGet() < rows.size();
            case "getString" -> {
                int column = (Integer) arguments[0] - 1;
                yield Results.text(
                        rows.get(row.get()).get(column), columns.get(column).type());
            }
            case "close" -> null;
            default -> throw new UnsupportedOperationException(name);
        });
    }

    private static ResultSetMetaData metadata(List<ResultColumn> columns) {
        return view(ResultSetMetaData.class, (name, arguments) -> switch (name) {
            case "getColumnCount" -> columns.size();
            case "getColumnLabel" -> columns.get((Integer) arguments[0] - 1).name();
            case "getColumnType" -> Types.VARCHAR;
            default -> throw new UnsupportedOperationException(name);
        });
    }

    private static <T> T view(Class<T> type, Methods methods) {
        return Reflection.newProxy(type, (proxy, method, arguments) -> methods.call(method.getName(), arguments));
    }

    /** Quidem prints a failure's stack trace, of which a user sees only the code and the message. */
    private static final class Failure extends SQLException {
        private static final long serialVersionUID = 1L;

        Failure(SluiceException cause) {
            super(cause.getMessage(), cause.code().sqlState(), cause);
        }

        @Override
        public void printStackTrace(PrintWriter writer) {
            writer.println(getSQLState() + " " + getMessage());
        }
    }
}
