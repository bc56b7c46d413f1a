package io.sluice.tests;

import static io.sluice.server.StockDriver.rows;
import static io.sluice.tests.PostgresClients.printed;
import static io.sluice.tests.WritableWorld.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.sluice.server.Gateway;
import io.sluice.server.StockDriver;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes through every client, with replies that get lost and rollbacks that come too late. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WritingClientsTest {
    private static final String PREPARED = "INSERT INTO kafka.log (tag, n) VALUES (?, ?)";
    private static final String ENDLESS =
            "INSERT INTO kafka.log (tag, n) WITH d(n) AS (VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9),"
                    + " k(n) AS (SELECT a.n + b.n + c.n FROM d a, d b, d c)"
                    + " SELECT 'endless', MAX(a.n + b.n + c.n + e.n) FROM k a, k b, k c, k e";

    private WritableWorld world;
    private PostgresClients clients;

    @BeforeAll
    @Timeout(300)
    void start(@TempDir Path directory) throws IOException {
        world = new WritableWorld(directory);
        clients = new PostgresClients(directory, world.gateway.postgresAddress().orElseThrow());
    }

    @AfterAll
    void stop() {
        world.close();
    }

    private static void assertState(String state, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState())
                                .as(failure.getMessage())
                                .isEqualTo(state));
    }

    private static void addRows(PreparedStatement statement, String tag, long... values) throws SQLException {
        for (long value : values) {
            statement.setString(1, tag);
            statement.setLong(2, value);
            statement.addBatch();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice", "pgjdbc", "V1_23_JSON", "V1_28_PROTOBUF"})
    void writesAreCountedAndABatchIsAllOrNothing(String client) throws SQLException {
        String tag = world.newTag();
        try (Connection connection = world.connect(client);
                Statement plain = connection.createStatement();
                PreparedStatement prepared = connection.prepareStatement(PREPARED)) {
            assertThat(plain.executeUpdate("/* a */ -- b\n" + insert(tag, 1) + ", ('" + tag + "', 2)"))
                    .isEqualTo(2);
            prepared.setString(1, tag);
            prepared.setInt(2, 3);
            assertThat(prepared.executeLargeUpdate()).isEqualTo(1);
            assertThat(prepared.execute()).isFalse();
            assertThat(prepared.getUpdateCount()).isEqualTo(1);
            addRows(prepared, tag, 4, 5);
            assertThat(prepared.executeBatch()).containsExactly(1, 1);
            plain.addBatch(insert(tag, 6));
            plain.addBatch(insert(tag, 7));
            assertThat(plain.executeBatch()).containsExactly(1, 1);
            addRows(prepared, tag, 8, 9, Long.MAX_VALUE);
            assertState("22003", prepared::executeBatch);
        }
        assertThat(world.logged(tag)).containsExactly("1", "2", "3", "3", "4", "5", "6", "7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice", "pgjdbc", "V1_28_JSON"})
    void aRollbackFailsOnlyAfterAWriteAndReadOnlyIsEnforced(String client) throws SQLException {
        String tag = world.newTag();
        try (Connection connection = world.connect(client);
                Statement statement = connection.createStatement()) {
            statement.execute(insert(tag, 1));
            connection.setAutoCommit(false);
            rows(connection, "SELECT 1");
            connection.rollback();
            statement.execute(insert(tag, 2));
            assertThatThrownBy(connection::rollback).hasMessageContaining("Nothing was rolled back");
            statement.execute(insert(tag, 3));
            connection.commit();
            connection.setReadOnly(true);
            assertState("25006", () -> statement.execute(insert(tag, 4)));
            connection.rollback();
            connection.setReadOnly(false);
            statement.execute(insert(tag, 5));
        }
        assertThat(world.logged(tag)).containsExactly("1", "2", "3", "5");
    }

    @Test
    void aPoolOutlivesARollbackThatFails() throws SQLException {
        String tag = world.newTag();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(world.gateway.jdbcUrl());
            pool.setMaximumPoolSize(1);
            pool.setAutoCommit(false);
            Connection first = pool.getConnection();
            first.createStatement().execute(insert(tag, 1));
            assertState("25000", first::close);
            try (Connection second = pool.getConnection()) {
                assertThat(rows(second, "SELECT 1")).containsExactly("1");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice", "V1_23_JSON", "V1_23_PROTOBUF", "V1_28_JSON", "V1_28_PROTOBUF"})
    void aLostReplyRepeatsNoWriteAndARepeatedWriteIsNotLost(String client) throws Exception {
        String tag = world.newTag();
        try (LossyProxy proxy = new LossyProxy(world.gateway.httpAddress());
                Connection connection = through(proxy, client);
                Statement plain = connection.createStatement();
                PreparedStatement prepared = connection.prepareStatement(PREPARED)) {
            connection.setAutoCommit(false);
            proxy.lose(number -> number % 2 == 0);
            for (int repeat = 0; repeat < 2; repeat++) {
                assertThat(plain.executeUpdate(insert(tag, 1))).isEqualTo(1);
                addRows(prepared, tag, 2, 3);
                assertThat(prepared.executeBatch()).containsExactly(1, 1);
            }
            proxy.lose(number -> number == 0);
            assertThatThrownBy(connection::rollback).hasMessageContaining("Nothing was rolled back");
        }
        assertThat(world.logged(tag)).containsExactly("1", "2", "3", "1", "2", "3");
    }

    private static Connection through(LossyProxy proxy, String client) throws SQLException {
        return client.equals("sluice")
                ? DriverManager.getConnection(proxy.url())
                : StockDriver.valueOf(client).connect(proxy.address());
    }

    @Test
    void withoutCookiesAStockDriversSecondAttemptIsRefused() throws Exception {
        String tag = world.newTag();
        try (LossyProxy proxy = new LossyProxy(world.gateway.httpAddress())) {
            proxy.dropCookies();
            try (Connection connection = through(proxy, "V1_28_PROTOBUF");
                    Statement statement = connection.createStatement()) {
                proxy.lose(number -> number == 0);
                assertState("08007", () -> statement.execute(insert(tag, 1)));
                statement.execute(insert(tag, 2));
            }
        }
        assertThat(world.logged(tag)).containsExactly("1", "2");
    }

    @Test
    void aWriteWhoseGatewayHasGoneHasAnUnknownOutcome() throws Exception {
        try (Gateway restarted = world.startGateway()) {
            for (String client : List.of("sluice", "V1_23_PROTOBUF", "V1_28_JSON")) {
                String tag = world.newTag();
                try (LossyProxy proxy = new LossyProxy(world.gateway.httpAddress());
                        Connection connection = through(proxy, client);
                        Statement statement = connection.createStatement()) {
                    proxy.lose(number -> {
                        proxy.redirect(restarted.httpAddress());
                        return number == 0;
                    });
                    assertState("08007", () -> statement.execute(insert(tag, 1)));
                }
                await().untilAsserted(() -> assertThat(world.logged(tag)).containsExactly("1"));
            }
        }
    }

    @Test
    void aLongWriteOutlastsTheNetworkTimeoutAndCanBeStopped() throws Exception {
        try (Connection connection = world.connect("sluice");
                Statement statement = connection.createStatement()) {
            connection.setNetworkTimeout(Runnable::run, 1500);
            statement.setQueryTimeout(2);
            assertThatThrownBy(() -> statement.execute(ENDLESS)).isInstanceOf(SQLTimeoutException.class);
            statement.setQueryTimeout(0);
            FutureTask<Boolean> running = new FutureTask<>(() -> statement.execute(ENDLESS));
            new Thread(running).start();
            await().until(() -> !world.rows(
                            "SELECT id FROM system.queries WHERE state = 'running' AND sql LIKE 'INSERT%'")
                    .isEmpty());
            statement.cancel();
            assertThatThrownBy(running::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");
        }
        assertThat(world.logged("endless")).isEmpty();
    }

    @Test
    void theDriverRefusesWhatItCannotDoWhole() throws SQLException {
        String tag = world.newTag();
        try (Connection connection = world.connect("sluice");
                Statement plain = connection.createStatement();
                PreparedStatement prepared = connection.prepareStatement(PREPARED)) {
            assertState("02000", () -> plain.executeQuery(insert(tag, 1)));
            addRows(prepared, tag, 2);
            assertState("54000", () -> addRows(prepared, "x".repeat(8 << 20), 3));
            assertThat(prepared.executeBatch()).containsExactly(1);
        }
        assertThat(world.logged(tag)).containsExactly("2");
    }

    @Test
    void aTimeIsNotCutToFit() throws SQLException {
        try (Connection connection = world.connect("sluice");
                PreparedStatement statement =
                        connection.prepareStatement("INSERT INTO kafka.log (tag, seen) VALUES ('time', ?)")) {
            statement.setTimestamp(1, Timestamp.valueOf("2024-01-02 03:04:05.678901"));
            assertThatThrownBy(statement::execute).isInstanceOf(SQLDataException.class);
            statement.setTimestamp(1, Timestamp.valueOf("2024-01-02 03:04:05.678"));
            statement.execute();
        }
        assertThat(world.rows("SELECT seen FROM kafka.log WHERE tag = 'time'"))
                .containsExactly("2024-01-02 03:04:05.678");
    }

    @Test
    void aFailedBatchCountsOnlyWhatIsStored() throws SQLException {
        try (Connection connection = world.connect("sluice");
                Statement statement = connection.createStatement()) {
            statement.addBatch("UPSERT INTO hbase.items (id, n) VALUES ('a', 1), ('b', 2)");
            statement.addBatch("INSERT INTO hbase.items (id, n) VALUES ('a', 3)");
            assertThatThrownBy(statement::executeBatch).isInstanceOfSatisfying(BatchUpdateException.class, failure -> {
                assertThat(failure.getSQLState()).isEqualTo("23505");
                assertThat(failure.getUpdateCounts()).containsExactly(2);
            });
        }
        assertThat(world.rows("SELECT n FROM hbase.items WHERE id IN ('a', 'b')"))
                .containsExactly("1", "2");
    }

    @Test
    void noSavepointOrFailedCommitUndoesAWrite() throws SQLException {
        String tag = world.newTag();
        try (Connection connection = world.connect("pgjdbc");
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            Savepoint before = connection.setSavepoint();
            statement.execute(insert(tag, 1));
            connection.rollback(connection.setSavepoint());
            assertState("25000", () -> connection.rollback(before));
            assertState("25000", connection::commit);
            assertThat(rows(connection, "SELECT 1")).containsExactly("1");
            assertState("42000", () -> statement.execute("DECLARE c CURSOR FOR " + insert(tag, 2)));
        }
        assertThat(world.logged(tag)).containsExactly("1");
    }

    @Test
    void psqlPrintsTagsAndHearsOfWritesBeforeAnError() throws Exception {
        assertThat(printed(clients.psql("""
                        UPSERT INTO hbase.items (id, n) VALUES ('p', 1), ('q', 2);
                        UPDATE hbase.items SET n = 5 WHERE id = 'p';
                        DELETE FROM hbase.items WHERE id IN ('p', 'q');
                        """)).lines()).containsExactly("INSERT 0 2", "UPDATE 1", "DELETE 2");
        String tag = world.newTag();
        assertThat(clients.psql("", "-c", insert(tag, 1) + "; SELECT nope").err())
                .contains("The writes before this error were not rolled back");
        assertThat(clients.psql("", "-c", "BEGIN READ ONLY; " + insert(tag, 2)).exitCode())
                .isEqualTo(1);
        assertThat(world.logged(tag)).containsExactly("1");
    }

    @Test
    void definitionsHaveTheirTagsAndFlags() throws Exception {
        assertThat(printed(clients.psql("CREATE VIEW kafka.few AS SELECT n FROM kafka.log; DROP VIEW kafka.few;"))
                        .lines())
                .containsExactly("CREATE VIEW", "DROP VIEW");
        try (Connection connection = world.connect("sluice");
                Statement statement = connection.createStatement()) {
            assertThat(statement.executeUpdate(
                            "CREATE TABLE kafka.again (n INTEGER) WITH (topic = '" + world.topic() + "')"))
                    .isZero();
            assertThat(connection.getMetaData().supportsSchemasInTableDefinitions())
                    .isTrue();
            assertThat(connection.getMetaData().isReadOnly()).isFalse();
        }
    }

    @Test
    void pythonClientsWrite() throws Exception {
        String tag = world.newTag();
        assertThat(clients.psycopg("""
                import psycopg2.extras
                psycopg2.extras.execute_batch(cursor, "INSERT INTO kafka.log (tag, n) VALUES ('TAG', %s)", [[1], [2]])
                print(cursor.rowcount)
                try:
                    connection.rollback()
                except psycopg2.Error as error:
                    print(error.pgcode)
                cursor.execute("SELECT 1")
                print(cursor.fetchall())
                """.replace("TAG", tag))).isEqualTo("1\n25000\n[(1,)]\n");
        assertThat(clients.pyodbc("""
                cursor = connect(autocommit=False)
                insert = "INSERT INTO kafka.log (tag, n) VALUES ('TAG', ?)"
                print(cursor.execute(insert, 3).rowcount)
                cursor.fast_executemany = True
                cursor.executemany(insert, [[4], [5]])
                try:
                    cursor.rollback()
                except pyodbc.Error as error:
                    print("Nothing was rolled back" in str(error))
                """.replace("TAG", tag))).isEqualTo("1\nTrue\n");
        assertThat(world.logged(tag)).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void anOdbcBatchIsAllOrNothingWhenItComesInOneMessage() throws Exception {
        String tag = world.newTag();
        assertThat(clients.pyodbc("""
                cursor = connect("UseServerSidePrepare=0")
                cursor.fast_executemany = True
                try:
                    cursor.executemany("INSERT INTO kafka.log (tag, n) VALUES ('TAG', 10 / ?)", [[1]] * 149 + [[0]])
                except pyodbc.Error as error:
                    print(error.args[0])
                """.replace("TAG", tag))).isEqualTo("22012\n");
        assertThat(world.logged(tag)).hasSize(100);
    }

    @Test
    void theShellSaysWhatItWrote() throws Exception {
        Commands.Outcome outcome = Commands.run(
                Commands.sluice(List.of(), "sql", "--url", world.gateway.jdbcUrl(), "-e", insert(world.newTag(), 1)),
                "");
        assertThat(outcome).isEqualTo(new Commands.Outcome(0, "", "1 row written\n"));
    }
}
