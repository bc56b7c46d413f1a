package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.auth.login.PasswordFile;
import io.sluice.server.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The audit log and the limits of roles, through a gateway and its driver. */
@Timeout(60)
class AuditTest {
    private static final String PASSWORD = "open-sesame";
    private static final String ENDLESS = "SELECT a.id, b.id FROM many a, many b";
    private static final String CONFIGURATION = """
            server: {port: 0}
            schemas:
              shop: {type: files, directory: ., views: {large: "SELECT id FROM orders WHERE id > 1"}}
              vault: {type: files, directory: .}
            auth:
              password-file: users.txt
              roles:
                analyst:
                  users: [ana]
                  grants:
                    - {tables: shop.large, allow: [select]}
                    - {tables: shop.people, allow: [select], columns: [name]}
                    - {tables: shop.many, allow: [select], row-filter: "id < 3"}
                admin: {users: [root], grants: [{tables: "*", allow: [select, admin]}]}
            """;

    @TempDir
    Path directory;

    private Gateway gateway;
    private Path log;

    @BeforeEach
    void start() throws IOException {
        Files.writeString(directory.resolve("orders.csv"), "id\n1\n2\n3\n");
        Files.writeString(directory.resolve("people.csv"), "name,salary\nhunter2,5\n");
        Files.writeString(
                directory.resolve("many.csv"),
                IntStream.range(0, 20_000).mapToObj(Integer::toString).collect(Collectors.joining("\n", "id\n", "\n")));
        PasswordFile.set(directory.resolve("users.txt"), "ana", PASSWORD);
        PasswordFile.set(directory.resolve("users.txt"), "root", PASSWORD);
        log = directory.resolve("audit.log");
        gateway = Gateway.start(configuration(CONFIGURATION));
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    private Configuration configuration(String text) {
        return Configuration.parse(directory.resolve("sluice.yaml"), text, Map.of("SALT", "hunter2"));
    }

    private void limit(String... limits) {
        String roles = IntStream.range(0, limits.length)
                .mapToObj(index -> "    role" + index + ": {users: ['*'], limits: {" + limits[index] + "}}\n")
                .collect(Collectors.joining());
        gateway.reload(configuration(CONFIGURATION + roles).auth());
    }

    private Connection connect(String user) throws SQLException {
        return DriverManager.getConnection(gateway.jdbcUrl(), user, PASSWORD);
    }

    private static List<String> run(Connection connection, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                for (ResultSet result = statement.getResultSet(); result.next(); ) {
                    rows.add(result.getString(1));
                }
            }
        }
        return rows;
    }

    private static void assertFails(String state, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).isEqualTo(state));
    }

    /** The fields of each such event, once there are that many. */
    private List<String> events(String event, int count, String... fields) {
        return await().pollDelay(Duration.ZERO)
                .until(
                        () -> {
                            List<String> found = new ArrayList<>();
                            for (String text : Files.readAllLines(log)) {
                                JsonNode line = new ObjectMapper().readTree(text);
                                if (line.path("event").asText().equals(event)) {
                                    found.add(List.of(fields).stream()
                                            .filter(line::has)
                                            .map(field ->
                                                    line.get(field).toString().replace("\"", ""))
                                            .collect(Collectors.joining(" ")));
                                }
                            }
                            return found;
                        },
                        found -> found.size() >= count);
    }

    @Test
    void recordsStatementsWithTheTablesBehindViewsAndTheRowsBehindFilters() throws Exception {
        try (Connection ana = connect("ana")) {
            for (int count = 1; count <= 2; count++) {
                run(ana, "SELECT * FROM large WHERE id < 100 -- hunter2");
                assertThat(events("statement", count, "user", "sql", "tables", "outcome", "rows_returned", "rows_read"))
                        .hasSize(count)
                        .containsOnly("ana SELECT * FROM large WHERE id < ? [shop.large,shop.orders] finished 2 3");
            }
            run(ana, "SELECT * FROM many");
            assertThat(events("statement", 3, "rows_returned", "rows_read")).endsWith("3 20000");
            run(ana, "DESCRIBE people");
            assertThat(events("statement", 4, "sql", "tables")).endsWith("DESCRIBE people [shop.people]");
        }
    }

    @Test
    void recordsARefusedLoginWithoutItsPassword() throws Exception {
        assertFails("28000", () -> DriverManager.getConnection(gateway.jdbcUrl(), "ana", "hunter2"));
        assertThat(events("login_refused", 1, "user", "address")).containsOnly("ana 127.0.0.1");
        connect("ana").close();
        assertThat(Files.readString(log)).doesNotContain("hunter2", PASSWORD);
    }

    @Test
    void whatLooksUnknownToTheUserIsARefusalInTheRecord() throws Exception {
        try (Connection ana = connect("ana");
                Connection root = connect("root");
                Statement open = root.createStatement()) {
            open.executeQuery(ENDLESS).next();
            String id = events("start", 1, "id").get(0);
            assertFails("42P01", () -> run(ana, "SELECT * FROM ORDERS"));
            assertFails("42P01", () -> run(ana, "SELECT * FROM absent"));
            assertFails(
                    "42P01", () -> ana.prepareStatement("SELECT * FROM orders").getMetaData());
            assertFails("3F000", () -> run(ana, "SELECT * FROM vault.orders"));
            assertFails("3F000", () -> run(ana, "USE vault"));
            assertFails("42703", () -> run(ana, "SELECT salary FROM people"));
            assertFails("42704", () -> run(ana, "KILL QUERY '" + id + "'"));
            assertFails("42501", () -> run(ana, "DELETE FROM people"));
            assertThat(events("statement", 8, "outcome", "withheld"))
                    .containsExactly(
                            "refused [shop.orders]",
                            "failed",
                            "refused [shop.orders]",
                            "refused [vault.orders]",
                            "refused [vault]",
                            "refused [shop.people.salary]",
                            "refused [query " + id + "]",
                            "refused");
        }
    }

    @Test
    void holdsNoValueOfAStatementOrARowUnlessAskedTo() throws Exception {
        List<String> failing = List.of(
                "SELECT CAST('hunter2' AS INTEGER)",
                "SELECT CAST(name AS INTEGER) FROM people",
                "SELECT 'O'hunter2' x y",
                "SELECT 1 /* hunter2",
                "hunter2",
                "SELECT * FROM people WHERE name = \"hunter2\"",
                "SET query_timeout = hunter2",
                "INSERT INTO people VALUES ('hunter2')");
        try (Connection root = connect("root");
                PreparedStatement prepared = root.prepareStatement("SELECT CAST(? AS INTEGER)")) {
            failing.forEach(sql -> assertThatThrownBy(() -> run(root, sql)).isInstanceOf(SQLException.class));
            prepared.setString(1, "hunter2");
            assertThatThrownBy(() -> prepared.executeQuery().next()).hasMessageContaining("hunter2");
            assertThat(events("statement", failing.size() + 1, "error")).doesNotContain("");
            assertThat(Files.readString(log)).doesNotContain("hunter2");
        }
        gateway.close();
        gateway = Gateway.start(configuration(CONFIGURATION + "  audit: {file: logs/full, literals: true}\n"));
        log = directory.resolve("logs/full");
        try (Connection root = connect("root")) {
            assertFails("22018", () -> run(root, failing.get(0)));
            assertThat(events("statement", 1, "sql")).containsExactly(failing.get(0));
        }
    }

    @Test
    void givesNoRowThatItCannotRecord() throws Exception {
        try (Connection root = connect("root")) {
            assertThat(run(root, "SHOW TABLES")).containsExactly("large", "many", "orders", "people");
            events("statement", 1);
            Files.delete(log);
            Files.createDirectory(log);
            Thread.sleep(1100);
            for (String sql : List.of("SELECT 1", "SELECT * FROM people", ENDLESS, "USE vault")) {
                assertFails("58030", () -> root.createStatement().execute(sql));
            }
            Files.delete(log);
            assertThat(run(root, "SELECT CURRENT_SCHEMA")).containsExactly("shop");
            assertThat(events("gap", 1, "lines_lost")).hasSize(1);
        }
    }

    @Test
    void aViewThatUsersCanSeeTakesNothingFromTheEnvironment() {
        assertThatThrownBy(() -> configuration(CONFIGURATION.replace("SELECT id", "SELECT '${SALT}'")))
                .hasMessageContaining("a view cannot read the environment");
    }

    @Test
    void theLargestLimitOfSessionsHoldsForEachUser() throws Exception {
        limit("sessions: 1", "sessions: 2", "running-queries: 5");
        try (Connection first = connect("ana");
                Connection second = connect("ana");
                Connection other = connect("root")) {
            assertFails("53300", () -> connect("ana"));
            assertThat(events("refused", 1, "user", "reason")).containsOnly("ana the limit of 2 open connections");
            limit();
            connect("ana").close();
            assertThat(List.of(run(first, "SELECT 1"), run(second, "SELECT 1"), run(other, "SELECT 1")))
                    .containsOnly(List.of("1"));
        }
    }

    @Test
    void aUserAtTheLimitOfQueriesCanStillFindOneAndKillIt() throws Exception {
        limit("running-queries: 1");
        try (Connection root = connect("root");
                Connection again = connect("root");
                Connection ana = connect("ana");
                Statement open = root.createStatement()) {
            open.executeQuery(ENDLESS).next();
            assertFails("53300", () -> run(again, "SELECT 1"));
            assertThat(events("statement", 1, "outcome")).containsExactly("refused");
            assertThat(run(ana, "SELECT 1")).containsExactly("1");
            run(again, "KILL QUERY '" + run(again, "SHOW QUERIES").get(0) + "'");
            for (int count = 0; count < 100; count++) {
                assertThat(run(again, "SELECT * FROM orders")).hasSize(3);
            }
        }
    }

    @Test
    void aQueryFailsPastItsLimitOfBytesEvenBehindARowFilter() throws Exception {
        limit("bytes-scanned: 50KB");
        try (Connection root = connect("root");
                Connection ana = connect("ana")) {
            assertThat(run(root, "SELECT * FROM orders")).hasSize(3);
            for (Connection user : List.of(root, ana)) {
                assertThatThrownBy(() -> run(user, "SELECT SUM(id) FROM many"))
                        .hasMessageContaining("limit of 51,200 bytes");
            }
            assertThat(events("statement", 3, "outcome")).containsExactlyInAnyOrder("finished", "refused", "refused");
            limit("bytes-scanned: 50KB", "bytes-scanned: 1MB");
            assertThat(run(ana, "SELECT SUM(id) FROM many")).containsExactly("3");
        }
        assertThatThrownBy(() -> limit("bytes-scanned: 50")).hasMessageContaining("is a size such as");
    }
}
