package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Queries on Spark through a gateway and real clients: how they are chosen, guarded, watched and stopped. */
@Timeout(240)
class SparkLifeTest {
    private static final int ROWS = 200_000;
    private static final String TOPIC = Sandbox.uniqueName("spark_big");
    private static final String ENDLESS = "SELECT MAX(a.n * b.n) FROM big a, big b";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    static Path directory;

    private static SparkWorld world;
    private static Gateway gateway;

    @BeforeAll
    static void start() throws Exception {
        world = SparkWorld.shared();
        KafkaSandbox.shared().createTopic(TOPIC, 4);
        KafkaSandbox.shared()
                .produce(IntStream.range(0, ROWS).mapToObj(n -> KafkaSandbox.record(TOPIC, "" + n, json(n))));
        Files.write(
                directory.resolve("users.txt"),
                List.of("root:" + GuardedWorld.HASH, "few:" + GuardedWorld.HASH, "poor:" + GuardedWorld.HASH));
        gateway = Gateway.start(Configuration.read(file(world.engine(", auto-above-rows: 100000")), Map.of()));
    }

    private static String json(int number) {
        return "{\"n\":%d,\"k\":%d}".formatted(number, number % 2000);
    }

    private static Path file(String engine) throws IOException {
        return Files.writeString(
                Files.createTempFile(directory, "sluice", ".yaml"), engine + """
                server: {port: 0, postgres-port: 0}
                schemas:
                  kafka: {%1$s, writable: true, tables: {big: {topic: %2$s}}}
                  locked: {%1$s, tables: {big: {topic: %2$s}}}
                auth:
                  password-file: users.txt
                  roles:
                    admin: {users: [root], grants: [{tables: "*", allow: [select, insert, ddl, admin]}]}
                    few: {users: [few], grants: [{tables: kafka.big, allow: [select], row-filter: "k = 1"}]}
                    poor: {users: [poor], limits: {bytes-scanned: 1MB}, grants: [{tables: kafka.big, allow: [select]}]}
                """.formatted(world.kafka(), TOPIC));
    }

    @AfterAll
    static void stop() {
        if (gateway != null) {
            gateway.close();
        }
    }

    private static Connection connect(String user) throws SQLException {
        return DriverManager.getConnection(gateway.jdbcUrl(), user, "secret");
    }

    /** The rows of the last statement. */
    private static List<String> rows(Connection connection, String... statements) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                rows.clear();
                for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
                        result != null && result.next(); ) {
                    StringJoiner row = new StringJoiner(",");
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row.toString());
                }
            }
        }
        return rows;
    }

    private static List<String> rows(String user, String... statements) throws SQLException {
        try (Connection connection = connect(user)) {
            return rows(connection, statements);
        }
    }

    private static FutureTask<List<String>> inBackground(String... statements) {
        FutureTask<List<String>> task = new FutureTask<>(() -> rows("root", statements));
        new Thread(task).start();
        return task;
    }

    private static void awaitTasks(boolean running) {
        await().atMost(PATIENCE)
                .until(() -> world.page("executors").findValues("activeTasks").stream()
                                .anyMatch(count -> count.asInt() > 0)
                        == running);
    }

    @Test
    void autoSendsOnlyWhatReadsMuch() throws SQLException {
        assertThat(rows("root", "EXPLAIN SELECT SUM(n) FROM big").get(0)).isEqualTo("Engine auto: 1 part on Spark");
        for (String small : List.of(
                "SELECT SUM(n) FROM big WHERE _offset < 100",
                "SELECT SUM(n) FROM big WHERE _timestamp > CURRENT_TIMESTAMP",
                "SELECT n FROM big WHERE k = 5 LIMIT 10",
                "SELECT n FROM big ORDER BY _offset DESC LIMIT 10",
                "SELECT n FROM big")) {
            assertThat(rows("root", "EXPLAIN " + small))
                    .as(small)
                    .noneMatch(line -> line.strip().startsWith("Spark"));
        }
        assertThat(rows("root", "SET engine = 'local'", "EXPLAIN SELECT SUM(n) FROM big"))
                .noneMatch(line -> line.contains("Spark"));
    }

    @Test
    void rowsStreamToEachClientInOrderAndAreCounted() throws Exception {
        String sql = "SELECT n FROM big WHERE n < 50000 ORDER BY n DESC";
        List<String> expected =
                IntStream.range(0, 50_000).mapToObj(n -> "" + (49_999 - n)).toList();
        try (Connection postgres =
                DriverManager.getConnection("jdbc:" + gateway.postgresAddress().orElseThrow(), "root", "secret")) {
            assertThat(rows(postgres, "SET engine = 'spark'", sql)).isEqualTo(expected);
        }
        assertThat(rows("root", "EXPLAIN ANALYZE SELECT COUNT(n) FROM big WHERE n < " + ROWS))
                .anyMatch(line -> line.contains("Scan kafka.big") && line.matches(".*\\[2000\\d\\d rows.*"));
        assertThat(rows(
                        "root",
                        "SELECT rows_read >= 200000, bytes_read > 0 FROM system.queries WHERE sql = '" + sql + "'"))
                .containsExactly("true,true");
    }

    @Test
    void aTableIsFilledFromAResultOfSpark() throws SQLException {
        String copy = TOPIC + "_copy";
        assertThat(rows(
                        "root",
                        "CREATE TABLE " + copy + " (k BIGINT, total BIGINT)",
                        "INSERT INTO " + copy + " SELECT k, COUNT(*) FROM big WHERE n < " + ROWS + " GROUP BY k",
                        "SELECT COUNT(*), SUM(total) FROM " + copy))
                .containsExactly("2000," + ROWS);
    }

    @Test
    void aKillAndATimeoutStopTheJob() throws Exception {
        awaitTasks(false);
        FutureTask<List<String>> query = inBackground(ENDLESS);
        awaitTasks(true);
        String id = rows("root", "SELECT id FROM system.queries WHERE state = 'running' AND sql = '" + ENDLESS + "'")
                .get(0);
        rows("root", "KILL QUERY '" + id + "'");
        assertThatThrownBy(query::get).hasMessageContaining("killed by root");
        awaitTasks(false);
        assertThatThrownBy(() -> rows("root", "SET query_timeout = '2s'", ENDLESS))
                .hasMessageContaining("query_timeout");
        awaitTasks(false);
        assertThat(world.page("jobs?status=running")).isEmpty();
    }

    @Test
    void anExecutorDiesAndRecordsArriveButTheAnswerIsExact() throws Exception {
        String sql = "SELECT COUNT(*), SUM(a.n - b.k) FROM big a JOIN big b ON a.k = b.k";
        List<String> expected = rows("root", "SET engine = 'local'", sql);
        int finished = world.page("stages?status=complete").size();
        FutureTask<List<String>> query = inBackground("SET engine = 'spark'", sql);
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> world.page("stages?status=complete").size() > finished);
        world.spark.executors().get(0).destroyForcibly();
        KafkaSandbox.shared().produce(TOPIC, json(ROWS));
        assertThat(query.isDone()).isFalse();
        assertThat(query.get()).isEqualTo(expected);
        assertThat(world.spark.logs()).contains("Lost executor");
    }

    @Test
    void aRowFilterStaysInTheGatewayAndALimitOnBytesHolds() throws SQLException {
        assertThat(rows("few", "SET engine = 'spark'", "EXPLAIN SELECT COUNT(*) FROM big")
                        .get(0))
                .isEqualTo(
                        "Engine spark: nothing on Spark. In the gateway: kafka.big, which a grant or a view restricts");
        assertThat(rows("few", "SET engine = 'spark'", "SELECT COUNT(*) FROM big"))
                .containsExactly("100");
        assertThatThrownBy(() -> rows("poor", "SELECT SUM(n) FROM big")).hasMessageContaining("your role's limit");
    }

    @Test
    void noSecretShowsInSpark() throws Exception {
        rows("root", "SELECT MAX(n) FROM big");
        // The executors' own entry for this schema makes Kafka's client quote the password.
        assertThatThrownBy(() -> rows("root", "SET engine = 'spark'", "SELECT MAX(n) FROM locked.big"))
                .hasMessageContaining("The query failed on Spark")
                .hasMessageNotContaining(SparkWorld.SECRET);
        String shown =
                world.spark.logs() + world.page("environment") + world.page("stages") + world.page("sql?length=10000");
        assertThat(shown.contains("kafka.big")).isTrue();
        assertThat(shown.contains(SparkWorld.SECRET)).isFalse();
        Commands.Outcome check = Commands.run(
                Commands.sluice(
                        Commands.FOR_SPARK,
                        "check",
                        "--config",
                        file(world.engine("")).toString()),
                "");
        assertThat(check.out())
                .contains("spark: For locked: ")
                .doesNotContain("executor, kafka", "For kafka", SparkWorld.SECRET);
    }

    @Test
    void executorsRefuseAnotherClusterThanTheGateways() throws Exception {
        String yaml =
                world.engine("") + "schemas: {hbase: {%s, tables: {t: {topic: %s}}}}".formatted(world.kafka(), TOPIC);
        try (LocalEngine engine = new LocalEngine(yaml)) {
            engine.rows("SET engine = 'spark'");
            assertThatThrownBy(() -> engine.rows("SELECT COUNT(*) FROM t"))
                    .hasMessageContaining("The schema hbase of spark.sluice.config is another cluster");
        }
    }

    @Test
    void withSparkDownOnlyAutoGoesOn() throws Exception {
        int port;
        try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = unused.getLocalPort();
        }
        String engine =
                "engine: {spark: {url: 'sc://127.0.0.1:%d/;token=hunter3', auto-above-rows: 0}}\n".formatted(port);
        try (Gateway alone = Gateway.start(Configuration.read(file(engine), Map.of()));
                Connection connection = DriverManager.getConnection(alone.jdbcUrl(), "root", "secret")) {
            assertThat(rows(connection, "SELECT MIN(n) FROM big")).containsExactly("0");
            assertThat(rows(connection, "SHOW WARNINGS").toString())
                    .contains("Cannot reach Spark at sc://127.0.0.1:" + port);
            assertThatThrownBy(() -> rows(connection, "SET engine = 'spark'", "SELECT MIN(n) FROM big"))
                    .hasMessageContainingAll("Cannot reach Spark", "over TLS", "SET engine = 'local'")
                    .hasMessageNotContaining("hunter3");
        }
    }

    @Test
    void aRestartedSparkIsUsedAgain() throws Exception {
        rows("root", "SET engine = 'spark'", "SELECT MIN(n) FROM big");
        world.spark.restart();
        world.spark.url();
        assertThat(rows("root", "SET engine = 'spark'", "SELECT MIN(n) FROM big"))
                .containsExactly("0");
    }
}
