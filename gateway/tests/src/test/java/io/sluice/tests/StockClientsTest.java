package io.sluice.tests;

import static io.sluice.server.StockDriver.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.StockDriver;
import java.io.File;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Unmodified drivers and sqlline, against a gateway process over a real Kafka and a real HBase. */
@Timeout(120)
class StockClientsTest {
    private static final int NUMBERS = 6000;

    @TempDir
    static Path directory;

    private static GatewayProcess gateway;

    @BeforeAll
    static void start() throws Exception {
        String name = Sandbox.uniqueName("clients");
        KafkaSandbox kafka = KafkaSandbox.shared();
        kafka.createTopic(name + "_types", 1);
        kafka.produce(name + "_types", """
                {"yes":true,"tiny":-128,"small":32767,"whole":-2147483648,"big":9223372036854775807,"single":1.1,
                 "wide":0.30000000000000004,"price":12345678901234567.89,"city":"杭州 🙂","raw":"AP8=","born":"1969-12-31",
                 "alarm":"23:59:59","seen":"2023-11-14T22:13:20.123Z","tags":[1,null],"box":{"w":5},"counts":{"a":1}}""", "{}");
        kafka.createTopic(name + "_numbers", 1);
        kafka.produce(
                name + "_numbers",
                IntStream.rangeClosed(1, NUMBERS)
                        .mapToObj(n -> "{\"n\":" + n + ",\"user_id\":\"u" + n % 3 + "\"}")
                        .toArray(String[]::new));
        HBaseSandbox hbase = HBaseSandbox.shared();
        hbase.createTable(name);
        hbase.put(
                name, Stream.of(HBaseSandbox.row("u0", "d:country", "中国"), HBaseSandbox.row("u1", "d:country", "DE")));
        Path file = Files.writeString(
                directory.resolve("sluice.yaml"), """
                server: {cursor-timeout: 3s}
                schemas:
                  kafka:
                    type: kafka
                    bootstrap-servers: %2$s
                    tables:
                      numbers: {topic: %1$s_numbers}
                      types:
                        topic: %1$s_types
                        columns:
                          - {name: yes, type: BOOLEAN}
                          - {name: tiny, type: TINYINT}
                          - {name: small, type: SMALLINT}
                          - {name: whole, type: INTEGER}
                          - {name: big, type: BIGINT}
                          - {name: single, type: REAL}
                          - {name: wide, type: DOUBLE}
                          - {name: price, type: "DECIMAL(19,2)"}
                          - {name: city, type: VARCHAR}
                          - {name: raw, type: VARBINARY}
                          - {name: born, type: DATE}
                          - {name: alarm, type: TIME}
                          - {name: seen, type: TIMESTAMP}
                          - {name: tags, type: INTEGER ARRAY}
                          - {name: box, type: ROW(w INTEGER)}
                          - {name: counts, type: "MAP<VARCHAR, BIGINT>"}
                  hbase:
                    type: hbase
                    zookeeper: %3$s
                    tables:
                      users:
                        table: %1$s
                        key: [{name: id, type: VARCHAR}]
                        columns: [{name: country, cell: "d:country", type: VARCHAR}]
                """.formatted(name, kafka.bootstrapServers(), hbase.zookeeper()));
        gateway = new GatewayProcess(directory, "--config", file.toString());
    }

    @AfterAll
    static void stop() throws Exception {
        gateway.close();
        assertThat(gateway.log().lines())
                .as("a quiet log")
                .allMatch(line -> line.matches("Sluice is ready.*|  [A-Z].*: .*|Schemas: .*"));
    }

    private static final String JOIN = """
            SELECT u.country, COUNT(*) AS visits FROM kafka.numbers v JOIN hbase.users u ON u.id = v.user_id
            GROUP BY u.country ORDER BY u.country""";

    @ParameterizedTest
    @EnumSource
    void everyTypeArrivesWithItsValueOrNull(StockDriver driver) throws SQLException {
        try (Connection connection = driver.connect(gateway.address())) {
            ResultSet result = connection.createStatement().executeQuery("SELECT * FROM types ORDER BY _offset");
            assertThat(next(result, 16))
                    .containsExactly(
                            true,
                            (byte) -128,
                            (short) 32767,
                            Integer.MIN_VALUE,
                            Long.MAX_VALUE,
                            1.1f,
                            0.1 + 0.2,
                            new BigDecimal("12345678901234567.89"),
                            "杭州 🙂",
                            new byte[] {0, -1},
                            Date.valueOf("1969-12-31"),
                            Time.valueOf("23:59:59"),
                            Timestamp.valueOf("2023-11-14 22:13:20.123"),
                            Arrays.asList(1, null),
                            "{\"w\":5}",
                            "{\"a\":1}");
            assertThat(next(result, 16)).containsOnlyNulls();
            assertThat(result.next()).isFalse();
        }
    }

    private static List<Object> next(ResultSet result, int columns) throws SQLException {
        assertThat(result.next()).isTrue();
        List<Object> values = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
            Object value = result.getObject(column);
            values.add(value instanceof Array array ? Arrays.asList((Object[]) array.getArray()) : value);
        }
        return values;
    }

    @ParameterizedTest
    @EnumSource
    void joinsTheTwoStores(StockDriver driver) throws SQLException {
        try (Connection connection = driver.connect(gateway.address())) {
            assertThat(rows(connection, JOIN)).containsExactly("DE,2000", "中国,2000");
        }
    }

    @ParameterizedTest
    @EnumSource
    void preparedStatementsBindEveryType(StockDriver driver) throws SQLException {
        try (Connection connection = driver.connect(gateway.address())) {
            PreparedStatement find = connection.prepareStatement("""
                    SELECT price, -price, CAST(1.5 AS REAL) FROM types
                    WHERE price = ? AND yes = ? AND big = ? AND single = ? AND wide = ? AND city = ? AND raw = ?
                      AND born = ? AND alarm = ? AND seen = ?""");
            assertThat(find.getParameterMetaData().getParameterType(10)).isEqualTo(Types.TIMESTAMP);
            BigDecimal price = new BigDecimal("12345678901234567.89");
            List<Object> values = List.of(
                    price,
                    true,
                    Long.MAX_VALUE,
                    1.1f,
                    0.1 + 0.2,
                    "杭州 🙂",
                    new byte[] {0, -1},
                    Date.valueOf("1969-12-31"),
                    Time.valueOf("23:59:59"),
                    Timestamp.valueOf("2023-11-14 22:13:20.123"));
            for (int index = 0; index < values.size(); index++) {
                find.setObject(index + 1, values.get(index));
            }
            assertThat(next(find.executeQuery(), 3)).containsExactly(price, price.negate(), 1.5f);
            find.setBigDecimal(1, new BigDecimal("12345678901234567.88"));
            assertThat(rows(find.executeQuery())).isEmpty();
            find.setNull(1, Types.DECIMAL);
            assertThat(rows(find.executeQuery())).isEmpty();

            PreparedStatement lookUp = connection.prepareStatement("SELECT country FROM hbase.users WHERE id = ?");
            lookUp.setString(1, "u1");
            assertThat(rows(lookUp.executeQuery())).containsExactly("DE");
            lookUp.setString(1, "u0");
            assertThat(rows(lookUp.executeQuery())).containsExactly("中国");
        }
    }

    @ParameterizedTest
    @EnumSource
    void timesAreTheSameInEveryFrame(StockDriver driver) throws SQLException {
        try (Connection connection = driver.connect(gateway.address())) {
            ResultSet result =
                    connection.createStatement().executeQuery("SELECT seen, born FROM types, numbers WHERE yes");
            for (int row = 0; row < NUMBERS; row++) {
                assertThat(next(result, 2))
                        .containsExactly(Timestamp.valueOf("2023-11-14 22:13:20.123"), Date.valueOf("1969-12-31"));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void maxRowsLimitsAndFetchSizeZeroDoesNot(StockDriver driver) throws SQLException {
        try (Connection connection = driver.connect(gateway.address())) {
            Statement statement = connection.createStatement();
            statement.setFetchSize(0);
            assertThat(rows(statement.executeQuery("SELECT n FROM numbers")))
                    .hasSize(NUMBERS)
                    .doesNotHaveDuplicates();
            statement.setMaxRows(2);
            assertThat(rows(statement.executeQuery("SELECT n FROM numbers ORDER BY n DESC")))
                    .containsExactly("6000", "5999");
            PreparedStatement prepared = connection.prepareStatement("SELECT n FROM numbers");
            prepared.setFetchSize(0);
            assertThat(rows(prepared.executeQuery())).hasSize(NUMBERS);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aToolCanBrowseProbeAndGoOn(StockDriver driver) throws SQLException {
        try (Connection connection = driver.connect(gateway.address())) {
            DatabaseMetaData catalog = connection.getMetaData();
            assertThat(rows(catalog.getSchemas(), "TABLE_SCHEM")).contains("hbase", "kafka", "system");
            assertThat(rows(catalog.getTables(null, "kafka", "numbers", null), "TABLE_NAME"))
                    .containsExactly("numbers");
            assertThat(rows(catalog.getColumns(null, "kafka", "numbers", "%"), "COLUMN_NAME"))
                    .containsExactly("n", "user_id", "_partition", "_offset", "_timestamp", "_key");
            assertThatThrownBy(() -> rows(connection, "SELECT n INTO scratch FROM numbers"))
                    .isInstanceOf(SQLException.class);
            assertThatThrownBy(() -> rows(connection, "SELECT nope FROM numbers"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            failure -> assertThat(failure.getSQLState()).isEqualTo("42703"));
            assertThat(rows(connection, "SELECT MAX(n) FROM numbers HAVING COUNT(1) > 0"))
                    .containsExactly("6000");
            assertThat(rows(connection, "SELECT MAX(n) FROM numbers WHERE n < 0 HAVING COUNT(1) > 0"))
                    .isEmpty();
            assertThat(rows(connection, "SELECT 'x' FROM numbers HAVING COUNT(1) > 0"))
                    .containsExactly("x");
            assertThat(connection.createStatement().execute("USE hbase")).isFalse();
            assertThat(rows(connection, "SELECT COUNT(*) FROM users")).containsExactly("2");
        }
    }

    private static List<String> running(Connection connection, String marker) throws SQLException {
        try (PreparedStatement find = connection.prepareStatement(
                "SELECT id FROM system.queries WHERE UPPER(state) = 'RUNNING' AND \"sql\" LIKE ?")) {
            find.setString(1, "%" + marker + "%");
            return rows(find.executeQuery());
        }
    }

    @ParameterizedTest
    @EnumSource
    void closingTheStatementFromAnotherThreadStopsTheWork(StockDriver driver) throws SQLException {
        try (Connection connection = driver.connect(gateway.address());
                Connection observer = driver.connect(gateway.address())) {
            Statement statement = connection.createStatement();
            FutureTask<List<String>> reader = new FutureTask<>(() -> rows(statement.executeQuery(
                    "SELECT COUNT(*) AS endless FROM numbers a, numbers b, numbers c WHERE a.n + b.n + c.n < 0")));
            new Thread(reader).start();
            await().until(() -> running(observer, "endless").size() == 1);
            statement.close();
            assertThatThrownBy(reader::get).hasCauseInstanceOf(SQLException.class);
            await().until(() -> running(observer, "endless").isEmpty());
            assertThat(rows(connection, "SELECT 1")).containsExactly("1");
        }
    }

    @Test
    void abandonedResultsAreClosedAndReadingOnIsAnError() throws SQLException {
        List<ResultSet> abandoned = new ArrayList<>();
        for (StockDriver driver : StockDriver.values()) {
            abandoned.add(driver.connect(gateway.address())
                    .createStatement()
                    .executeQuery("SELECT a.n AS abandoned FROM numbers a, numbers b"));
        }
        try (Connection observer = StockDriver.V1_28_PROTOBUF.connect(gateway.address())) {
            assertThat(running(observer, "abandoned")).isNotEmpty();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> running(observer, "abandoned").isEmpty());
        }
        for (ResultSet result : abandoned) {
            Connection connection = result.getStatement().getConnection();
            assertThatThrownBy(() -> rows(result)).hasMessageContaining("The result expired");
            assertThat(rows(connection, "SELECT COUNT(*) FROM numbers")).containsExactly("6000");
            connection.close();
        }
    }

    @Test
    void aResentFetchGetsTheSameRows() throws Exception {
        post("\"openConnection\"");
        String id = post("\"createStatement\"").replaceFirst("(?s).*\"statementId\":(\\d+).*", "$1");
        assertThat(post("\"prepareAndExecute\",\"sql\":\"SELECT n FROM numbers ORDER BY n\",\"statementId\":" + id))
                .contains("[500]]");
        String fetch = "\"fetch\",\"offset\":500,\"statementId\":" + id;
        assertThat(post(fetch)).contains("[[501],").isEqualTo(post(fetch));
        post("\"closeConnection\"");
    }

    private static String post(String request) throws Exception {
        String body = "{\"connectionId\":\"resent\",\"request\":" + request + "}";
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(gateway.address())
                                .POST(HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    @ParameterizedTest
    @CsvSource({"1.23.0,json", "1.28.0,protobuf"})
    void plainSqllineGetsTheSameAnswers(String version, String serialization) throws Exception {
        String classPath = Stream.concat(
                        Stream.of(Path.of(System.getProperty("sluice.drivers"), "avatica-" + version + ".jar")
                                .toString()),
                        Stream.of(Commands.classPath("gateway/server").split(File.pathSeparator, -1))
                                .filter(jar -> Path.of(jar)
                                        .getFileName()
                                        .toString()
                                        .matches("(sqlline|jline|jansi|jna|slf4j-api).*")))
                .collect(Collectors.joining(File.pathSeparator));
        Commands.Outcome outcome = Commands.run(
                Commands.java(
                        classPath,
                        List.of("-Duser.timezone=Pacific/Auckland", "-Duser.home=" + directory),
                        "sqlline.SqlLine",
                        "-u",
                        "jdbc:avatica:remote:url=" + gateway.address() + ";serialization=" + serialization,
                        "-n",
                        "ana",
                        "-p",
                        "unused",
                        "--outputFormat=csv",
                        "-e",
                        JOIN,
                        "-e",
                        "SELECT price, born, seen FROM types WHERE yes"),
                "");
        assertThat(outcome.out().lines())
                .as(outcome.err())
                .containsExactly(
                        "'country','visits'",
                        "'DE','2000'",
                        "'中国','2000'",
                        "'price','born','seen'",
                        "'12345678901234567.89','1969-12-31','2023-11-14 22:13:20.123'");
    }

    private static Commands.Outcome sql(URI address, String input, String... arguments) throws Exception {
        return Commands.run(
                Commands.sluice(
                        List.of("-Duser.timezone=America/New_York", "-Duser.home=" + directory),
                        Stream.concat(Stream.of("sql", "--url", address.toString()), Stream.of(arguments))
                                .toArray(String[]::new)),
                input);
    }

    @Test
    void theSqlCommandPrintsOnlyRows() throws Exception {
        assertThat(sql(gateway.address(), "", "--format", "csv", "-e", JOIN))
                .isEqualTo(new Commands.Outcome(0, "country,visits\nDE,2000\n中国,2000\n", ""));
        // New York skips this hour.
        assertThat(sql(gateway.address(), "SELECT '杭' AS a, TIMESTAMP '2024-03-10 02:30:00' AS b;", "--format", "json"))
                .isEqualTo(new Commands.Outcome(0, "[\n{\"a\":\"杭\",\"b\":\"2024-03-10 02:30:00.000\"}\n]\n", ""));
        Commands.Outcome tables = sql(gateway.address(), "", "-e", "!tables");
        assertThat(tables.exitCode()).isZero();
        assertThat(tables.out()).contains("numbers", "users", "REF_GENERATION");
    }

    @Test
    void theSqlCommandStopsAtAFailureAndSaysWhy() throws Exception {
        Commands.Outcome outcome = sql(
                gateway.address(),
                "",
                "--format",
                "csv",
                "-e",
                "SELECT 1 AS a; SELECT 1 / (n - n) FROM numbers; SELECT 2");
        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.out()).isEqualTo("a\n1\n");
        assertThat(outcome.err())
                .startsWith("Error: ")
                .containsIgnoringCase("zero")
                .endsWith("(SQLSTATE 22012)\n")
                .hasLineCount(1);
    }

    @Test
    void theCheckCommandReachesEverySource() throws Exception {
        Path file = directory.resolve("sluice.yaml");
        assertThat(Commands.run(Commands.sluice(List.of(), "check", "--config", file.toString()), ""))
                .isEqualTo(new Commands.Outcome(0, file + ": valid\nkafka: ok\nhbase: ok\n", ""));
        Path wrong = Files.writeString(
                directory.resolve("wrong.yaml"), Files.readString(file).replace("_numbers", "_absent"));
        Commands.Outcome outcome = Commands.run(Commands.sluice(List.of(), "check", "--config", wrong.toString()), "");
        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.out()).contains("_absent", "hbase: ok");
    }

    @Test
    void theServeCommandRefusesAWrongFile() throws Exception {
        Path file = Files.writeString(directory.resolve("typo.yaml"), "server:\n  prot: 1\n");
        Commands.Outcome outcome = Commands.run(Commands.sluice(List.of(), "serve", "--config", file.toString()), "");
        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.err())
                .contains("line 2", "The nearest valid key is port")
                .hasLineCount(1);
    }
}
