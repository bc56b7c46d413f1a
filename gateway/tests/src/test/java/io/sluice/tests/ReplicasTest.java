package io.sluice.tests;

import static io.sluice.server.StockDriver.rows;
import static io.sluice.tests.BalancedReplicas.NAMES;
import static io.sluice.tests.BalancedReplicas.NUMBERS;
import static io.sluice.tests.BalancedReplicas.home;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.server.StockDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tests that stop replicas come last, and share their restarts. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicasTest {
    private static final String STOCK = "V1_28_PROTOBUF";
    private static final String PAIRS = "SELECT a.n * 1000 + b.n FROM files.numbers a, files.numbers b WHERE b.n < ";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static BalancedReplicas replicas;
    private static ExecutorService threads;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        PostgresClients.require("haproxy", "haproxy", "-v");
        threads = Executors.newCachedThreadPool();
        replicas = new BalancedReplicas(directory);
    }

    @AfterAll
    static void stop() {
        if (replicas != null) {
            replicas.close();
            threads.shutdownNow();
        }
    }

    private static long sum(ResultSet result) throws SQLException {
        long sum = 0;
        while (result.next()) {
            sum += result.getLong(1);
        }
        return sum;
    }

    private static long sumOfPairs(long below) {
        return below * 1000 * (NUMBERS * (NUMBERS - 1L) / 2) + NUMBERS * (below * (below - 1) / 2);
    }

    private static String stream(String tag) {
        return "SELECT STREAM n FROM kafka.log WHERE _offset >= 0 AND tag = '" + tag + "'";
    }

    private static Future<List<String>> follow(Statement statement, String tag) {
        return threads.submit(() -> rows(statement.executeQuery(stream(tag))));
    }

    private static String awaitStream(Connection viewer, String tag) {
        // A statement that pgjdbc only prepares is listed too, under another id, and reads no rows.
        String sql = "SELECT id FROM system.queries WHERE state = 'running' AND rows_read > 0"
                + " AND sql LIKE 'SELECT STREAM%''" + tag + "%'";
        return await().atMost(PATIENCE)
                .until(() -> rows(viewer, sql), ids -> !ids.isEmpty())
                .get(0);
    }

    private static void assertEnds(Future<?> query, String message) {
        assertThatThrownBy(() -> query.get(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .hasMessageContaining(message);
    }

    @Order(1)
    @ParameterizedTest
    @ValueSource(strings = {"sluice", STOCK, "V1_23_JSON"})
    void eachRequestReachesItsConnection(String client) throws Exception {
        try (Connection connection = replicas.connect(client, "ana");
                Statement statement = connection.createStatement();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO kafka.log (tag, n) VALUES (?, 7)")) {
            statement.execute("USE files");
            assertThat(rows(connection, "SELECT CURRENT_USER, COUNT(*) FROM numbers"))
                    .containsExactly("ana,1000");
            assertThat(sum(statement.executeQuery(PAIRS + 50))).isEqualTo(sumOfPairs(50));
            assertThat(rows(connection.getMetaData().getTables(null, "files", null, null), "TABLE_NAME"))
                    .containsExactly("numbers");
            insert.setString(1, client);
            for (int repeat = 0; repeat < 3; repeat++) {
                assertThat(insert.executeUpdate()).isOne();
            }
            assertThat(rows(connection, "SELECT n FROM kafka.log WHERE tag = '" + client + "'"))
                    .hasSize(3);
            assertThat(rows(connection, stream(client) + " LIMIT 3")).containsExactly("7", "7", "7");
        }
    }

    @Order(2)
    @Test
    void queriesAreListedAndKilledOnAnyReplicaByThoseWhoMay() throws Exception {
        try (Connection ana = replicas.connectDirectly("one", "sluice", "ana");
                Connection bo = replicas.connectDirectly("two", "sluice", "bo");
                Connection root = replicas.connectDirectly("three", "sluice", "root")) {
            Future<?> stream = follow(ana.createStatement(), "killed");
            String id = awaitStream(root, "killed");
            assertThat(rows(root, "SELECT replica, user_name FROM system.sessions"))
                    .containsExactlyInAnyOrder("one,ana", "two,bo", "three,root");
            assertThat(rows(root.createStatement().executeQuery("SHOW QUERIES"), "id", "replica"))
                    .contains(id + ",one");
            assertThat(rows(bo, "SELECT DISTINCT user_name FROM system.queries"))
                    .containsExactly("bo");
            assertThatThrownBy(() -> bo.createStatement().execute("KILL QUERY '" + id + "'"))
                    .hasMessageContaining("There is no query");
            root.createStatement().execute("KILL QUERY '" + id + "'");
            assertEnds(stream, "killed by root");
        }
    }

    @Order(3)
    @ParameterizedTest
    @ValueSource(strings = {"sluice", "pgjdbc"})
    void aCancelArrivesThroughAnyReplica(String client) throws Exception {
        try (Connection root = replicas.connect("sluice", "root");
                Connection connection = replicas.connect(client, "ana");
                Statement statement = connection.createStatement()) {
            // With pgjdbc, the socket of the cancel is the next one, so it goes to the next replica.
            Future<?> stream = follow(statement, "cancel" + client);
            String id = awaitStream(root, "cancel" + client);
            statement.cancel();
            assertEnds(stream, "cancel");
            await().until(
                            () -> rows(root, "SELECT state FROM system.queries WHERE id = '" + id + "'"),
                            List.of("cancelled")::equals);
        }
    }

    @Order(4)
    @Test
    void aDefinitionIsNotKeptOnOneReplicaAlone() throws Exception {
        try (Connection connection = replicas.connect("sluice", "ana")) {
            assertThatThrownBy(() -> connection.createStatement().execute("CREATE VIEW kafka.v AS SELECT 1 AS n"))
                    .hasMessageContaining("Add a definitions section");
        }
        assertThat(replicas.log("one")).contains("no definitions section");
    }

    @Order(5)
    @Test
    void aRequestThatIsSentAgainToAnotherReplicaRunsOnce() throws Exception {
        try (LossyProxy proxy = new LossyProxy(replicas.address("one"))) {
            proxy.lose(number -> {
                proxy.redirect(replicas.address(NAMES.get((number + 1) % NAMES.size())));
                return number % 4 == 0;
            });
            try (Connection connection = StockDriver.V1_28_JSON.connect(proxy.address(), BalancedReplicas.login("bo"));
                    Statement statement = connection.createStatement()) {
                assertThat(rows(connection, "SELECT replica FROM system.sessions"))
                        .containsExactly("one");
                for (int repeat = 0; repeat < 6; repeat++) {
                    assertThat(statement.executeUpdate("INSERT INTO kafka.log (tag, n) VALUES ('resent', 1)"))
                            .isOne();
                }
                assertThat(rows(connection, "SELECT n FROM kafka.log WHERE tag = 'resent'"))
                        .hasSize(6);
            }
        }
    }

    @Order(6)
    @Test
    void aRollingRestartUnderLoadFailsNothing() throws Exception {
        AtomicBoolean restarting = new AtomicBoolean(true);
        Map<String, Future<Integer>> load = new HashMap<>();
        for (String name : NAMES) {
            Connection connection = replicas.connectOn(name, "sluice", "bo");
            load.put(name, threads.submit(() -> work(connection, "load" + name, restarting)));
        }
        try (Connection idle = replicas.connectOn("one", "sluice", "ana")) {
            idle.createStatement().execute("USE files");
            idle.createStatement().execute("SET pushdown = off");
            stopWithClients("one");
            for (String name : NAMES.subList(1, NAMES.size())) {
                replicas.startThoseThatAreDown();
                replicas.process(name).destroy();
                awaitExit(name);
            }
            restarting.set(false);
            idle.createStatement().execute("INSERT INTO kafka.log (tag, n) VALUES ('idle', 1)");
            assertThat(rows(idle, "SELECT COUNT(*), CURRENT_SETTING('pushdown') FROM numbers"))
                    .containsExactly("1000,off");
            for (String name : NAMES) {
                int written = load.get(name).get();
                assertThat(rows(
                                idle,
                                "SELECT COUNT(*), COUNT(DISTINCT n) FROM kafka.log WHERE tag = 'load" + name + "'"))
                        .containsExactly(written + "," + written);
            }
        } finally {
            restarting.set(false);
        }
    }

    /** Reads and writes on one connection, reads on new ones, and returns how many rows it wrote. */
    private static int work(Connection connection, String tag, AtomicBoolean goesOn) throws Exception {
        int round = 0;
        try (connection;
                Statement reader = connection.createStatement();
                Statement writer = connection.createStatement()) {
            for (; goesOn.get(); round++) {
                ResultSet open = reader.executeQuery(PAIRS + 20);
                assertThat(writer.executeUpdate("INSERT INTO kafka.log (tag, n) VALUES ('" + tag + "', " + round + ")"))
                        .isOne();
                assertThat(sum(open)).isEqualTo(sumOfPairs(20));
                try (Connection brief = replicas.connect("sluice", "bo")) {
                    assertThat(rows(brief, "SELECT 1")).containsExactly("1");
                }
                Thread.sleep(100);
            }
        }
        return round;
    }

    private static void stopWithClients(String name) throws Exception {
        try (Connection own = replicas.connectOn(name, "sluice", "ana");
                Connection stock = replicas.connectOn(name, STOCK, "ana");
                Connection idleStock = replicas.connectOn(name, STOCK, "ana");
                Connection postgres = replicas.connectDirectly(name, "pgjdbc", "ana")) {
            Future<?> stream = follow(own.createStatement(), "drained");
            awaitStream(own, "drained");
            ResultSet ownRows = own.createStatement().executeQuery(PAIRS + 1000);
            ResultSet stockRows = stock.createStatement().executeQuery(PAIRS + 50);
            replicas.process(name).destroy();
            await().until(() -> replicas.readiness(name) == 503);
            assertEnds(stream, "its gateway is stopping");
            assertThat(home(own)).isIn(NAMES).isNotEqualTo(name);
            assertThat(home(idleStock)).isIn(NAMES).isNotEqualTo(name);
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThatThrownBy(() -> rows(postgres, "SELECT 1"))
                            .hasFieldOrPropertyWithValue("SQLState", "57P01"));
            assertThat(sum(ownRows)).isEqualTo(sumOfPairs(1000));
            assertThat(sum(stockRows)).isEqualTo(sumOfPairs(50));
        }
        awaitExit(name);
    }

    private static void awaitExit(String name) throws Exception {
        assertThat(replicas.process(name).waitFor()).isZero();
        assertThat(replicas.log(name)).doesNotContain("shutdown-grace has passed", "Internal error");
    }

    @Order(7)
    @Test
    void aReplicaThatHangsAndDiesFailsOnlyItsOwnWork() throws Exception {
        try (LossyProxy proxy = new LossyProxy(replicas.address("one"));
                Connection own = replicas.connectOn("one", "sluice", "ana");
                Connection stock = replicas.connectOn("one", STOCK, "ana");
                Connection json = StockDriver.V1_23_JSON.connect(proxy.address(), BalancedReplicas.login("ana"))) {
            proxy.redirect(replicas.address("two"));
            List<ResultSet> results = new ArrayList<>();
            List<Statement> writers = List.of(own.createStatement(), json.createStatement());
            for (Connection connection : List.of(own, stock, json)) {
                results.add(connection.createStatement().executeQuery(PAIRS + 1000));
            }
            // So that each replica knows where the connection is, and passes the write on at once.
            for (int request = 0; request < 6; request++) {
                assertThat(own.isValid(0)).isTrue();
            }
            Commands.run(
                    new ProcessBuilder(
                            "sh", "-c", "kill -STOP " + replicas.process("one").pid()),
                    "");
            List<Future<Integer>> writes = writers.stream()
                    .map(writer -> threads.submit(
                            () -> writer.executeUpdate("INSERT INTO kafka.log (tag, n) VALUES ('hung', 1)")))
                    .toList();
            try (Connection other = replicas.connectDirectly("two", "sluice", "bo");
                    Statement listing = other.createStatement()) {
                assertThat(rows(listing.executeQuery("SELECT replica FROM system.sessions")))
                        .containsExactly("two");
                assertThat((Throwable) listing.getWarnings()).hasMessageContaining("The replica one did not answer");
            }
            replicas.process("one").destroyForcibly().waitFor();
            assertEnds(writes.get(0), "The write may or may not have run");
            assertEnds(writes.get(1), "(08007)");
            for (ResultSet result : results) {
                assertThatThrownBy(() -> sum(result)).hasMessageContaining("The result is gone");
            }
            assertThat(rows(own, "SELECT n FROM kafka.log WHERE tag = 'hung'")).isEmpty();
        }
    }

    @Order(8)
    @Test
    void aSecondSignalDoesNotWaitForResults() throws Exception {
        try (Connection connection = replicas.connectDirectly("two", "sluice", "ana")) {
            ResultSet open = connection.createStatement().executeQuery(PAIRS + 1000);
            replicas.process("two").destroy();
            await().until(() -> replicas.readiness("two") == 503);
            assertThat(rows(connection, "SELECT 1")).containsExactly("1");
            replicas.process("two").destroy();
            awaitExit("two");
            assertThatThrownBy(() -> sum(open)).isInstanceOf(SQLException.class);
        }
    }
}
