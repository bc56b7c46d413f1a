package io.sluice.server.shell;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.remote.Driver;
import org.jspecify.annotations.Nullable;

/**
 * The stock driver, with a way to reach the statements that sqlline keeps to itself. On Ctrl-C sqlline calls {@link
 * Statement#cancel}, which the stock driver never sends. Closing the statement does stop the query.
 */
final class InterruptibleDriver extends Driver {
    private static final String PREFIX = "jdbc:sluice-prompt:";

    private final List<AvaticaConnection> connections = new CopyOnWriteArrayList<>();

    /** The URL that leads to this driver in place of the stock one. */
    static String url(String stockUrl) {
        return stockUrl.replace(CONNECT_STRING_PREFIX, PREFIX);
    }

    @Override
    protected String getConnectStringPrefix() {
        return PREFIX;
    }

    @Override
    public @Nullable Connection connect(String url, Properties properties) throws SQLException {
        Connection connection = super.connect(url, properties);
        if (connection instanceof AvaticaConnection avatica) {
            connections.add(avatica);
            return Warnings.reportedBy(avatica);
        }
        return connection;
    }

    void closeStatements() throws SQLException {
        for (AvaticaConnection connection : connections) {
            for (Statement statement : connection.statementMap.values()) {
                statement.close();
            }
        }
    }
}
