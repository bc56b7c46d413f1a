package io.sluice.tests;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.StockDriver;
import io.sluice.server.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A gateway with a topic and an HBase table that tests write to, each under a tag of its own. */
final class WritableWorld implements AutoCloseable {
    private static final String SCHEMAS = """
            server: {port: 0}
            schemas:
              kafka:
                type: kafka
                bootstrap-servers: $KAFKA
                writable: true
                include: [$NAME_none]
                tables:
                  log:
                    topic: $NAME
                    columns: [{name: tag, type: VARCHAR}, {name: n, type: INTEGER}, {name: seen, type: TIMESTAMP}]
              hbase:
                type: hbase
                zookeeper: $HBASE
                writable: true
                tables:
                  items:
                    table: $NAME
                    key: [{name: id, type: VARCHAR}]
                    columns: [{name: n, cell: "d:n", type: INTEGER, encoding: binary}]
            """;

    final Gateway gateway;
    private final String name = Sandbox.uniqueName("clients");
    private final AtomicInteger tags = new AtomicInteger();
    private final Path directory;

    WritableWorld(Path directory) throws IOException {
        this.directory = directory;
        KafkaSandbox.shared().createTopic(name, 1);
        HBaseSandbox.shared().createTable(name);
        gateway = startGateway();
    }

    Gateway startGateway() throws IOException {
        Path home = Files.createTempDirectory(directory, "gateway");
        String text = SCHEMAS.replace("$NAME", name)
                .replace("$KAFKA", KafkaSandbox.shared().bootstrapServers())
                .replace("$HBASE", HBaseSandbox.shared().zookeeper());
        return Gateway.start(Configuration.read(Files.writeString(home.resolve("sluice.yaml"), text), Map.of()));
    }

    String topic() {
        return name;
    }

    String newTag() {
        return "t" + tags.incrementAndGet();
    }

    static String insert(String tag, int n) {
        return "INSERT INTO kafka.log (tag, n) VALUES ('" + tag + "', " + n + ")";
    }

    /** The client is sluice, pgjdbc, or one of Apache's drivers. */
    Connection connect(String client) throws SQLException {
        return switch (client) {
            case "sluice" -> DriverManager.getConnection(gateway.jdbcUrl());
            case "pgjdbc" ->
                DriverManager.getConnection("jdbc:postgresql://"
                        + gateway.postgresAddress().orElseThrow().getAuthority() + "/sluice?user=ana");
            default -> StockDriver.valueOf(client).connect(gateway.httpAddress());
        };
    }

    /** The committed values of n, in the order of the log. */
    List<String> logged(String tag) throws SQLException {
        return rows("SELECT n FROM kafka.log WHERE tag = '" + tag + "'");
    }

    List<String> rows(String sql) throws SQLException {
        try (Connection connection = connect("sluice")) {
            return StockDriver.rows(connection, sql);
        }
    }

    @Override
    public void close() {
        gateway.close();
    }
}
