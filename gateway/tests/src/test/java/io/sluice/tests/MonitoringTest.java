package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.StockDriver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The metrics and the log of a gateway in a process of its own. */
@Timeout(120)
class MonitoringTest {
    private static final String CONFIGURATION = """
            logs: {format: json, level: debug, slow-query: 1s}
            schemas:
              kafka:
                type: kafka
                bootstrap-servers: $KAFKA
                writable: true
                include: [$NAME_none]
                tables:
                  log: {topic: $NAME, columns: [{name: n, type: INTEGER}]}
                  live: {topic: $NAME_live, columns: [{name: n, type: INTEGER}]}
              h.base:
                type: hbase
                zookeeper: $HBASE
                writable: true
                tables:
                  items:
                    table: $NAME
                    key: [{name: id, type: VARCHAR}]
                    columns: [{name: n, cell: "d:n", type: INTEGER, encoding: binary}]
              down: {type: kafka, bootstrap-servers: "127.0.0.1:$DOWN", timeout: 200ms}
              files: {type: files, directory: data}
            """;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final Pattern QUERY_ID = Pattern.compile("(?:\\[query |Detail: Query )([0-9a-f]{16})\\b");

    private static GatewayProcess gateway;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        String name = Sandbox.uniqueName("monitoring");
        KafkaSandbox.shared().createTopic(name, 1);
        KafkaSandbox.shared().createTopic(name + "_live", 1);
        HBaseSandbox.shared().createTable(name);
        Files.write(
                Files.createDirectory(directory.resolve("data")).resolve("numbers.csv"),
                Stream.concat(Stream.of("n"), IntStream.range(0, 1000).mapToObj(Integer::toString))
                        .toList());
        int down;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            down = free.getLocalPort();
        }
        String text = CONFIGURATION
                .replace("$NAME", name)
                .replace("$DOWN", Integer.toString(down))
                .replace("$KAFKA", KafkaSandbox.shared().bootstrapServers())
                .replace("$HBASE", HBaseSandbox.shared().zookeeper());
        gateway = new GatewayProcess(
                directory,
                "--config",
                Files.writeString(directory.resolve("sluice.yaml"), text).toString());
    }

    @AfterAll
    static void stop() throws IOException {
        gateway.close();
        assertThat(entries())
                .as("no library's lines, even at the level debug")
                .allMatch(entry -> entry.path("logger").asText().startsWith("io.sluice."));
        assertThat(gateway.log()).doesNotContain("s3cret");
    }

    private static List<JsonNode> entries() throws IOException {
        String log = gateway.log();
        List<JsonNode> entries = new ArrayList<>();
        for (String line : log.substring(0, log.lastIndexOf('\n')).lines().toList()) {
            entries.add(JSON.readTree(line));
        }
        return entries;
    }

    private static JsonNode entry(String field, String part) {
        return await().until(
                        () -> entries().stream()
                                .filter(entry -> entry.path(field).asText().contains(part))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static String scrape() throws Exception {
        HttpResponse<String> response = HTTP.send(
                HttpRequest.newBuilder(gateway.address().resolve("/metrics")).build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/plain; version=0.0.4");
        return response.body();
    }

    private static double metric(String series) throws Exception {
        return scrape().lines()
                .filter(line -> line.startsWith("sluice_" + series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow(() -> new AssertionError("There is no series " + series));
    }

    private static void awaitMetric(String series, double expected) {
        await().untilAsserted(() -> assertThat(metric(series)).as(series).isEqualTo(expected));
    }

    private static Connection connect(String client) throws Exception {
        if (client.equals("pgjdbc")) {
            Matcher address = Pattern.compile("postgresql://[^/]+/sluice").matcher(gateway.log());
            assertThat(address.find()).isTrue();
            return DriverManager.getConnection("jdbc:" + address.group(), "ana", "");
        }
        return client.equals("sluice")
                ? DriverManager.getConnection(
                        "jdbc:sluice://" + gateway.address().getAuthority())
                : StockDriver.V1_28_PROTOBUF.connect(gateway.address());
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    assertThat(rows.getObject(1)).isNotNull();
                }
            }
        }
    }

    private static String idOf(Throwable failure) {
        Matcher id = QUERY_ID.matcher(Throwables.getStackTraceAsString(failure));
        assertThat(id.find()).as(failure.getMessage()).isTrue();
        return id.group(1);
    }

    @Test
    void rowsAreCountedForTheirSchema() throws Exception {
        double written = metric("rows_written_total");
        double read = metric("source_read_rows_total{schema=\"kafka\"}");
        try (Connection connection = connect("sluice");
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO kafka.log (n) VALUES (1), (2), (3)");
            statement.execute("UPSERT INTO \"h.base\".items VALUES ('s3cret', 1), ('b', 2)");
            double returned = metric("rows_returned_total");
            assertThat(StockDriver.rows(connection, "SELECT n FROM kafka.log")).hasSize(3);
            assertThat(StockDriver.rows(connection, "SELECT n FROM \"h.base\".items WHERE id = 's3cret'"))
                    .hasSize(1);
            awaitMetric("rows_returned_total", returned + 4);
        }
        awaitMetric("rows_written_total", written + 5);
        awaitMetric("source_read_rows_total{schema=\"kafka\"}", read + 3);
        awaitMetric("source_read_rows_total{schema=\"h.base\"}", 1);
        awaitMetric("queries_total{kind=\"upsert\",outcome=\"finished\"}", 1);
        awaitMetric("query_duration_seconds_count{kind=\"upsert\"}", 1);
        assertThat(metric("source_read_bytes_total{schema=\"h.base\"}")).isPositive();
        awaitMetric("queries_running", 0);
    }

    @Test
    void aStreamCountsWhileItRunsAndNeitherItNorASlowClientIsASlowQuery() throws Exception {
        double read = metric("source_read_rows_total{schema=\"kafka\"}");
        double returned = metric("rows_returned_total");
        try (Connection writer = connect("pgjdbc");
                Connection reader = connect("sluice");
                Statement insert = writer.createStatement();
                Statement follow = reader.createStatement();
                Statement dawdle = reader.createStatement()) {
            ResultSet stream = follow.executeQuery("SELECT STREAM n AS followed FROM kafka.live");
            insert.execute("INSERT INTO kafka.live (n) VALUES (7)");
            assertThat(stream.next()).isTrue();
            awaitMetric("source_read_rows_total{schema=\"kafka\"}", read + 1);
            awaitMetric("rows_returned_total", returned + 1);
            awaitMetric("streams_open", 1);
            awaitMetric("sessions_open{front_end=\"avatica\"}", 1);
            awaitMetric("sessions_open{front_end=\"postgres\"}", 1);

            dawdle.executeQuery("SELECT a.n AS dawdled FROM files.numbers a, files.numbers b, files.numbers c")
                    .next();
            awaitMetric("cursors_open", 2);
            Thread.sleep(1500);
        }
        assertThat(entry("sql", "followed").path("message").asText()).isEqualTo("Query ended");
        JsonNode slowClient = entry("sql", "dawdled");
        assertThat(slowClient.path("elapsed_ms").asLong()
                        - slowClient.path("working_ms").asLong())
                .isGreaterThan(1000);
        awaitMetric("streams_open", 0);
        awaitMetric("cursors_open", 0);
        awaitMetric("query_memory_used_bytes", 0);
    }

    @Test
    void aSlowQueryIsLoggedWithoutItsLiterals() throws Exception {
        try (Connection connection = connect("sluice");
                Statement statement = connection.createStatement()) {
            String sql = """
                    SELECT MAX(a.n * b.n + c.n * d.n), 's3cret' AS "two\u2028lines"
                    FROM files.numbers a, files.numbers b, files.numbers c, files.numbers d""";
            // The first plan of a JVM can take longer than the timeout.
            connection.prepareStatement(sql).getMetaData();
            statement.execute("SET query_timeout = '1200ms'");
            Throwable timeout = catchThrowable(() -> run(connection, sql));
            JsonNode entry = entry("query_id", idOf(timeout));
            assertThat(entry.path("level").asText()).isEqualTo("WARN");
            assertThat(entry.path("message").asText()).isEqualTo("Slow query");
            assertThat(entry.path("sql").asText()).contains("? AS \"two\u2028lines\"");
            assertThat(entry.path("tables")).hasToString("[\"files.numbers\"]");
            assertThat(entry.path("working_ms").asLong()).isGreaterThanOrEqualTo(1200);
            assertThat(entry.path("rows_read").asLong()).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice", "apache", "pgjdbc"})
    void eachErrorHasTheIdOfItsLineInTheLog(String client) throws Exception {
        Map<String, String> states = Map.of(
                "SELECT FROM 's3cret", "42601",
                "SELECT nope FROM files.numbers", "42703",
                "SELECT 1 / (n - 999) FROM files.numbers", "22012",
                "INSERT INTO kafka.log (n) SELECT 1 / (n - n) FROM files.numbers", "22012");
        try (Connection connection = connect(client)) {
            states.forEach((sql, state) -> {
                // The PostgreSQL port refuses an open quote before there is a query.
                String sent = client.equals("pgjdbc") ? sql.replace("'s3cret", "'s3cret' FROM") : sql;
                Throwable failure = catchThrowable(() -> run(connection, sent));
                assertThat(entry("query_id", idOf(failure)).path("sqlstate").asText())
                        .isEqualTo(state);
            });
            Throwable unprepared = catchThrowable(
                    () -> connection.prepareStatement("SELECT nope").getMetaData());
            assertThat(entry("query_id", idOf(unprepared)).path("level").asText())
                    .isEqualTo("INFO");
            Throwable ofBatch = catchThrowable(() -> {
                Statement batch = connection.createStatement();
                batch.addBatch("INSERT INTO kafka.log (nope) VALUES (1)");
                batch.executeBatch();
            });
            assertThat(entry("query_id", idOf(ofBatch)).path("sqlstate").asText())
                    .isEqualTo("42703");
        }
    }

    @Test
    void aSourceThatIsDownIsOneWarning() throws Exception {
        try (Connection connection = connect("sluice")) {
            Throwable failure = catchThrowable(() -> StockDriver.rows(connection, "SELECT * FROM down.t"));
            JsonNode entry = entry("query_id", idOf(failure));
            assertThat(entry.path("level").asText()).isEqualTo("WARN");
            assertThat(entry.path("error").asText()).isEqualTo("source_unavailable");
        }
        awaitMetric("query_errors_total{error=\"source_unavailable\"}", 1);
    }

    @Test
    void theDashboardNamesOnlyWhatIsServed() throws Exception {
        Map<String, Set<String>> served = new HashMap<>();
        scrape().lines().filter(line -> !line.startsWith("#")).forEach(line -> {
            Set<String> labels =
                    served.computeIfAbsent(line.split("[{ ]", 2)[0], name -> new HashSet<>(Set.of("job", "instance")));
            labels.addAll(all("(\\w+)=\"", line));
            labels.addAll(all("(\\w+=\"[^\"]*\")", line));
        });
        List<JsonNode> targets =
                JSON.readTree(Path.of("../../k8s/grafana/sluice.json").toFile()).findParents("expr");
        assertThat(targets).hasSizeGreaterThan(20);
        for (JsonNode target : targets) {
            String expression = target.path("expr").asText();
            List<String> labels = new ArrayList<>(all("(\\w+=\"[^\"]*\")", expression));
            labels.addAll(all("(\\w+)=~", expression));
            labels.addAll(all("\\{\\{(\\w+)", target.path("legendFormat").asText()));
            all("by \\(([^)]+)", expression).forEach(list -> labels.addAll(all("(\\w+)", list)));
            assertThat(all("(\\w+)\\{", expression))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(served.get(name)).as(name).containsAll(labels));
        }
    }

    @Test
    void theManualListsEveryMetric() throws Exception {
        assertThat(all("`(sluice_\\w+)`", Files.readString(Path.of("../../docs/monitoring.md"))))
                .hasSameElementsAs(all("# TYPE (sluice_\\w+)", scrape()));
    }

    private static List<String> all(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
