package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes to a real HBase, through the driver. */
class HBaseWriteSqlTest {
    private static final HBaseSandbox HBASE = HBaseSandbox.shared();
    private static final String NAME = Sandbox.uniqueName("written");
    private static final int SESSIONS = 6;
    private static final String YAML = """
            schemas:
              hbase:
                type: hbase
                zookeeper: %s
                writable: true
                tables:
                  t:
                    table: %s
                    key: [{name: id, type: VARCHAR}]
                    columns:
                      - {name: a, cell: "d:a", type: VARCHAR}
                      - {name: n, cell: "e:n", type: BIGINT, encoding: binary}
            """.formatted(HBASE.zookeeper(), NAME);

    private static Gateway gateway;

    @BeforeAll
    static void start(@TempDir Path data) {
        HBASE.createTable(NAME, List.of("d", "e"), List.of(Bytes.toBytes("killed5")));
        gateway = Gateway.start(Configuration.parse(
                data.resolve("sluice.yaml"), "server: {port: 0, data-dir: '" + data + "'}\n" + YAML, Map.of()));
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    private static Connection connect(URI address) throws SQLException {
        return DriverManager.getConnection("jdbc:sluice://" + address.getAuthority() + "/");
    }

    private static int update(String sql) throws SQLException {
        try (Connection connection = connect(gateway.httpAddress());
                Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        }
    }

    private static List<String> query(String sql) throws SQLException {
        try (Connection connection = connect(gateway.httpAddress());
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    /** The sum of what each returns. */
    private static int inManySessions(Callable<Integer> work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(SESSIONS);
        try {
            int sum = 0;
            for (Future<Integer> result : threads.invokeAll(Collections.nCopies(SESSIONS, work))) {
                sum += result.get();
            }
            return sum;
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void insertsUpdatesAndDeletes() throws SQLException {
        assertThat(update("INSERT INTO hbase.t VALUES ('s1', 'x', 1), ('s2', NULL, 2), ('s3', NULL, NULL)"))
                .isEqualTo(3);
        assertThatThrownBy(() -> update("INSERT INTO hbase.t (id) VALUES ('s4'), ('s3')"))
                .hasMessageContaining("(id) = (s3)")
                .extracting("SQLState")
                .isEqualTo("23505");
        assertThat(
                        update(
                                "UPSERT INTO hbase.t (id, n) SELECT id || '+', n * 10 FROM hbase.t WHERE id LIKE 's%' AND n > 1"))
                .isOne();
        assertThat(update("UPDATE hbase.t SET a = 'y', n = n + 1 WHERE id LIKE 's%' AND a IS NULL"))
                .isEqualTo(3);
        assertThat(update("DELETE FROM hbase.t WHERE id LIKE 's%' AND n = 3")).isOne();
        assertThat(update("UPDATE hbase.t SET a = 'z' WHERE id = 's2'")).isZero();
        assertThat(query("SELECT id || ' ' || a || ' ' || COALESCE(n, -1) FROM hbase.t WHERE id LIKE 's%'"))
                .containsExactly("s1 x 1", "s2+ y 21", "s3 y -1");
    }

    @Test
    void looksUpTheRowThatItChanges() throws Exception {
        assertThat(String.join("\n", query("EXPLAIN UPDATE hbase.t SET n = n + 1 WHERE id = 'q1'")))
                .contains("id in {'q1'}; 1 split");
    }

    @Test
    void makesAndMapsTables() throws SQLException {
        String made = Sandbox.uniqueName("made");
        update("CREATE TABLE hbase." + made
                + " (host VARCHAR, seq BIGINT, pages INTEGER, PRIMARY KEY (host, seq)) WITH (ttl = '30d')");
        update("INSERT INTO hbase." + made + " VALUES ('h', 2, 20), ('h', -1, 10)");
        update(
                "CREATE TABLE hbase.%s_sums (host VARCHAR PRIMARY KEY, pages BIGINT) AS SELECT host, SUM(pages) FROM hbase.%s GROUP BY host"
                        .formatted(made, made));
        assertThat(query("SELECT pages FROM hbase." + made + " ORDER BY host, seq"))
                .containsExactly("10", "20");
        assertThat(query("SELECT pages FROM hbase." + made + "_sums WHERE host = 'h'"))
                .containsExactly("30");
        assertThatThrownBy(() ->
                        update("CREATE TABLE hbase.guessed (id BIGINT PRIMARY KEY) WITH (\"table\" = '" + made + "')"))
                .hasMessageContaining("needs an encoding");
    }

    @Test
    void writesANewCellOfATableWithNoMapping() throws Exception {
        String table = Sandbox.uniqueName("bare");
        HBaseSandbox.shared().createTable(table);
        update("UPSERT INTO hbase." + table + " (rowkey, \"d:city\") VALUES ('a', 'Oslo')");
        update("UPDATE hbase." + table + " SET \"d:zip\" = '0150' WHERE \"d:city\" = 'Oslo'");
        assertThat(query("SELECT city || ' ' || zip FROM hbase." + table)).containsExactly("Oslo 0150");
    }

    @Test
    void losesNoIncrement() throws Exception {
        update("UPSERT INTO hbase.t (id, n) VALUES ('counter', 0)");
        int updated = inManySessions(() -> {
            int rows = 0;
            for (int round = 0; round < 20; round++) {
                rows += update("UPDATE hbase.t SET n = n + 1 WHERE id = 'counter'");
            }
            return rows;
        });
        assertThat(updated).isEqualTo(SESSIONS * 20);
        assertThat(query("SELECT n FROM hbase.t WHERE id = 'counter'")).containsExactly("" + updated);
    }

    @Test
    void letsOneSessionAtATimeInsertAKey() throws Exception {
        int balance = inManySessions(() -> {
            int rows = 0;
            for (int round = 0; round < 20; round++) {
                try {
                    rows += update(
                            "INSERT INTO hbase.t (id, %s) VALUES ('lock', '1')".formatted(round % 2 == 0 ? "a" : "n"));
                } catch (SQLException e) {
                    assertThat(e.getSQLState()).isEqualTo("23505");
                    rows -= update("DELETE FROM hbase.t WHERE id = 'lock'");
                }
            }
            return rows;
        });
        assertThat(query("SELECT id FROM hbase.t WHERE id = 'lock'")).hasSize(balance);
    }

    @Test
    void keepsEveryAcknowledgedRowWholeWhenKilled(@TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("sluice.yaml"), YAML);
        AtomicLong acknowledged = new AtomicLong();
        List<ProcessHandle> others = ProcessHandle.current().children().toList();
        try (GatewayProcess doomed = new GatewayProcess(directory, "--config", file.toString())) {
            ProcessHandle process = ProcessHandle.current()
                    .children()
                    .filter(child -> !others.contains(child))
                    .findFirst()
                    .orElseThrow();
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> writeUntilItFails(doomed, acknowledged));
            await().atMost(1, TimeUnit.MINUTES).until(() -> acknowledged.get() >= 6000 || writer.isDone());
            assertThat(writer).isNotDone();
            process.destroyForcibly();
            writer.join();
        }

        Set<Long> found = new HashSet<>();
        try (var table = HBASE.connection().getTable(TableName.valueOf(NAME));
                var rows = table.getScanner(new Scan().setStartStopRowForPrefixScan(Bytes.toBytes("killed")))) {
            for (Result row : rows) {
                long n = Bytes.toLong(row.getValue(Bytes.toBytes("e"), Bytes.toBytes("n")));
                assertThat(row.getValue(Bytes.toBytes("d"), Bytes.toBytes("a")))
                        .asString()
                        .isEqualTo("v" + n);
                found.add(n);
            }
        }
        assertThat(found.stream().filter(n -> n < acknowledged.get()).count()).isEqualTo(acknowledged.get());
    }

    private static void writeUntilItFails(GatewayProcess target, AtomicLong acknowledged) {
        assertThatThrownBy(() -> {
                    try (Connection connection = connect(target.address());
                            PreparedStatement upsert =
                                    connection.prepareStatement("UPSERT INTO hbase.t VALUES (?, ?, ?)")) {
                        for (long n = 0; n < Long.MAX_VALUE; n++) {
                            upsert.setString(1, "killed" + n);
                            upsert.setString(2, "v" + n);
                            upsert.setLong(3, n);
                            upsert.addBatch();
                            if (n % 2000 == 1999) {
                                upsert.executeBatch();
                                acknowledged.set(n + 1);
                            }
                        }
                    }
                })
                .isInstanceOf(SQLException.class);
    }
}
