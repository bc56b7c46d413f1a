package io.sluice.server.shell;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks the gateway for a connection's warnings, since Avatica's protocol carries none. */
final class Warnings {
    private final Connection connection;
    private final Set<List<String>> seen = new HashSet<>();

    Warnings(Connection connection) {
        this.connection = connection;
    }

    /** The same connection, except that {@link Connection#getWarnings} works. */
    static Connection reportedBy(Connection connection) {
        Warnings warnings = new Warnings(connection);
        return Reflection.newProxy(Connection.class, (proxy, method, arguments) -> {
            try {
                return method.getName().equals("getWarnings") ? warnings.chain() : method.invoke(connection, arguments);
            } catch (InvocationTargetException failure) {
                throw failure.getTargetException();
            }
        });
    }

    /** Those of the latest statement that were not returned before. */
    List<String> fresh() throws SQLException {
        List<String> messages = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SHOW WARNINGS")) {
            while (rows.next()) {
                if (seen.add(List.of(rows.getString(1), rows.getString(2)))) {
                    messages.add(rows.getString(2));
                }
            }
        }
        return messages;
    }

    private @Nullable SQLWarning chain() throws SQLException {
        return fresh().stream()
                .map(message -> new SQLWarning(message, "01000"))
                .reduce((first, next) -> {
                    first.setNextWarning(next);
                    return first;
                })
                .orElse(null);
    }
}
