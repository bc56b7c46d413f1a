package io.sluice.examples.avatica;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.apache.calcite.avatica.jdbc.JdbcMeta;
import org.apache.calcite.avatica.remote.LocalService;
import org.apache.calcite.avatica.server.AvaticaProtobufHandler;
import org.apache.calcite.avatica.server.HttpServer;
import org.eclipse.jetty.server.ServerConnector;

/** Serves a model on loopback, with no login. */
public final class ModelServer {
    private ModelServer() {}

    public static void main(String[] arguments) throws SQLException, InterruptedException {
        if (arguments.length != 2) {
            System.err.println("Usage: ModelServer MODEL PORT");
            System.exit(2);
        }
        HttpServer server = start(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
        System.out.println("Ready at " + url(server));
        server.join();
    }

    static HttpServer start(Path model, int port) throws SQLException {
        JdbcMeta meta = new JdbcMeta("jdbc:calcite:") {
            /** Drops the client's properties, with which it could name a model of its own and so run any class. */
            @Override
            protected Connection createConnection(String url, Properties ofClient) throws SQLException {
                Properties properties = new Properties();
                properties.setProperty("model", model.toAbsolutePath().toString());
                properties.setProperty("unquotedCasing", "UNCHANGED");
                properties.setProperty("caseSensitive", "false");
                properties.setProperty("timeZone", "UTC");
                return super.createConnection(url, properties);
            }
        };
        HttpServer server = new HttpServer(port, new AvaticaProtobufHandler(new LocalService(meta))) {
            @Override
            protected ServerConnector configureConnector(ServerConnector connector, int connectorPort) {
                connector.setHost("127.0.0.1");
                return super.configureConnector(connector, connectorPort);
            }
        };
        server.start();
        return server;
    }

    static String url(HttpServer server) {
        return "jdbc:avatica:remote:url=http://127.0.0.1:" + server.getPort() + ";serialization=protobuf";
    }
}
