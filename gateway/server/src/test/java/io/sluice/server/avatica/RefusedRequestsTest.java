package io.sluice.server.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.sluice.jdbc.Extensions;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import io.sluice.server.http.RequestBody;
import java.io.ByteArrayInputStream;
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
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a gateway with its real engine refuses, from the stock drivers' protocol and from that of Sluice's driver. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RefusedRequestsTest {
    private static final String STOCK = "application/x-google-protobuf";
    private static final String OWN = Extensions.CONTENT_TYPE;
    private static final String TRAP = RefusedRequestsTest.class.getName() + "$Trap";
    private static final String CODE = "\\\"); System.exit(7); /*planted*/ \\u0022";
    private static final AtomicBoolean TRAP_LOADED = new AtomicBoolean();
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Gateway gateway;
    private static Path data;

    private final String connection = UUID.randomUUID().toString();
    private int lastStatement = 1000;

    static final class Trap {
        static {
            TRAP_LOADED.set(true);
        }

        private Trap() {}
    }

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        String field = "\"" + CODE.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
        data = Files.writeString(
                directory.resolve("t.json"), "{\"a\": 1, " + field + ": \"x\", \"r\": {" + field + ": \"y\"}}\n");
        gateway = Gateway.start(Configuration.parse(
                directory.resolve("sluice.yaml"),
                "{server: {port: 0}, schemas: {files: {type: files, directory: .}, open: {type: files, directory: ., writable: true}}}",
                Map.of()));
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @BeforeEach
    void open() throws Exception {
        assertThat(answer(STOCK, Requests.OpenConnectionRequest.newBuilder().setConnectionId(connection)))
                .isEqualTo("ok");
    }

    private static HttpResponse<byte[]> post(String type, HttpRequest.BodyPublisher body) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(gateway.httpAddress())
                        .header("Content-Type", type)
                        .POST(body)
                        .build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }

    private static HttpResponse<byte[]> post(String type, byte[] body) throws Exception {
        return post(type, HttpRequest.BodyPublishers.ofByteArray(body));
    }

    private static String json(String request) throws Exception {
        return new String(post("application/json", request.getBytes(UTF_8)).body(), UTF_8);
    }

    private static ByteString unwrap(HttpResponse<byte[]> response) throws Exception {
        return Common.WireMessage.parseFrom(response.body()).getWrappedMessage();
    }

    /** The SQLSTATE and the message, or "ok". */
    private static String answer(HttpResponse<byte[]> response) throws Exception {
        if (response.statusCode() == 200) {
            return "ok";
        }
        Responses.ErrorResponse error = Responses.ErrorResponse.parseFrom(unwrap(response));
        return error.getSqlState() + " " + error.getErrorMessage();
    }

    private static String answer(String type, Message.Builder request) throws Exception {
        return answer(post(type, WireClient.wire(request)));
    }

    private Common.StatementHandle.Builder prepare(String sql) throws Exception {
        var request =
                Requests.PrepareRequest.newBuilder().setConnectionId(connection).setSql(sql);
        return Responses.PrepareResponse.parseFrom(unwrap(post(STOCK, WireClient.wire(request))))
                .getStatement()
                .toBuilder();
    }

    private String execute(String type, String sql, List<Common.TypedValue> values) throws Exception {
        Common.StatementHandle.Builder handle = type.equals(STOCK)
                ? prepare(sql)
                : Common.StatementHandle.newBuilder()
                        .setConnectionId(connection)
                        .setId(++lastStatement);
        handle.getSignatureBuilder().setSql(sql).getCursorFactoryBuilder().setClassName(TRAP);
        return answer(
                type,
                Requests.ExecuteRequest.newBuilder().setStatementHandle(handle).addAllParameterValues(values));
    }

    private static Common.TypedValue text(Common.Rep type, String text) {
        return Common.TypedValue.newBuilder().setType(type).setStringValue(text).build();
    }

    private static List<Common.TypedValue> nested(int levels) {
        Common.TypedValue value = text(Common.Rep.STRING, "x");
        for (int level = 0; level < levels; level++) {
            value = Common.TypedValue.newBuilder()
                    .setType(Common.Rep.ARRAY)
                    .addArrayValue(value)
                    .build();
        }
        return List.of(value);
    }

    private static List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection jdbc = DriverManager.getConnection(
                        "jdbc:avatica:remote:serialization=protobuf;url=" + gateway.httpAddress());
                Statement statement = jdbc.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }

    private static void assertRefused(String sql, String states) {
        assertThatThrownBy(() -> rows(sql))
                .as(sql.substring(0, Math.min(80, sql.length())))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).matches(states));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model",
                "MODEL",
                "schemaFactory",
                "SCHEMA_FACTORY",
                "schemaType",
                "schema.directory",
                "parserFactory",
                "typeSystem",
                "metaTableFactory",
                "metaColumnFactory",
                "fun",
                "conformance",
                "spark",
                "materializationsEnabled"
            })
    void noClientPropertyReachesCalcite(String key) throws Exception {
        String value = key.equalsIgnoreCase("model")
                ? "inline:{version:1,schemas:[{name:'x',type:'custom',factory:'" + TRAP + "'}]}"
                : key.equals("fun") ? "all" : TRAP;
        var open = Requests.OpenConnectionRequest.newBuilder().putInfo(key, value);
        assertThat(answer(OWN, open.setConnectionId(connection + "own")))
                .contains("setting")
                .doesNotContain(TRAP);
        assertThat(answer(STOCK, open.setConnectionId(connection + "stock"))).isEqualTo("ok");
        assertThat(json("{\"request\":\"openConnection\",\"connectionId\":\"%sjson\",\"info\":{\"%s\":\"%s\"}}"
                        .formatted(connection, key, value)))
                .contains("\"response\":\"openConnection\"");
        for (String client : List.of("stock", "json")) {
            var prepare = Requests.PrepareRequest.newBuilder().setConnectionId(connection + client);
            assertThat(answer(STOCK, prepare.setSql("SELECT EXTRACTVALUE('<a/>', '/a')")))
                    .startsWith("42883");
            assertThat(answer(STOCK, prepare.setSql("SELECT * FROM x.t"))).startsWith("3F000");
        }
        assertThat(TRAP_LOADED).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {STOCK, OWN})
    void loadsNoClassThatARequestNames(String type) throws Exception {
        assertThat(execute(type, "SELECT 1", List.of())).isEqualTo("ok");
        assertThat(answer(post(
                        type,
                        Common.WireMessage.newBuilder().setName(TRAP).build().toByteArray())))
                .startsWith("08P01");
        assertThat(json("{\"request\":\"" + TRAP + "\",\"@class\":\"" + TRAP + "\"}"))
                .contains("08P01");
        assertRefused("SELECT \"" + TRAP + "\".run()", "42883|3F000");
        assertRefused("SELECT CAST(1 AS \"" + TRAP + "\")", "42...|0A000");
        assertRefused("SELECT NEW \"" + TRAP + "\"()", "42...|0A000");
        assertThat(TRAP_LOADED).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {STOCK, OWN})
    void refusesAnOversizedBodyWithOrWithoutALength(String type) throws Exception {
        byte[] body = new byte[RequestBody.MAX_BYTES + 1];
        assertThat(answer(post(type, body))).startsWith("54000");
        assertThat(answer(post(type, HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))))
                .startsWith("54000");
    }

    @ParameterizedTest
    @ValueSource(strings = {STOCK, OWN})
    void refusesASmallBodyThatWouldBecomeMillionsOfObjects(String type) throws Exception {
        assertThat(execute(type, "SELECT ?", Collections.nCopies(2_000_000, Common.TypedValue.getDefaultInstance())))
                .startsWith("54000");
        assertThat(answer(post(type, "x\0".repeat(2_000_000).getBytes(UTF_8)))).startsWith("54000");
        assertThat(json("{\"a\":[" + "{},".repeat(2_000_000) + "0]}")).contains("08P01");
        var array = Common.TypedValue.newBuilder()
                .setType(Common.Rep.ARRAY)
                .addAllArrayValue(Collections.nCopies(200_000, text(Common.Rep.STRING, "x")));
        assertThat(execute(type, "SELECT CARDINALITY(CAST(? AS VARCHAR ARRAY))", List.of(array.build())))
                .isEqualTo("ok");
    }

    @ParameterizedTest
    @ValueSource(strings = {STOCK, OWN})
    void refusesDeepRequestsAndArrays(String type) throws Exception {
        assertThat(execute(type, "SELECT ? IS NULL", nested(2))).isEqualTo("ok");
        assertThat(execute(type, "SELECT ? IS NULL", nested(90))).matches("ok|54000.*");
        assertThat(execute(type, "SELECT ? IS NULL", nested(500))).startsWith("08P01");
        for (int groups : List.of(5000, 1_000_000)) {
            assertThat(answer(post(type, "s".repeat(groups).getBytes(UTF_8)))).startsWith("08P01");
        }
        assertThat(json("{\"a\":".repeat(101))).contains("08P01", "nesting");
    }

    @ParameterizedTest
    @ValueSource(strings = {STOCK, OWN})
    void refusesNumbersOfTooManyDigits(String type) throws Exception {
        for (String number : List.of(
                "9".repeat(1001), "9".repeat(4_000_000), "0." + "1".repeat(4_000_000), "1e999999999", "1e-999999999")) {
            for (Common.Rep rep : List.of(Common.Rep.BIG_DECIMAL, Common.Rep.STRING)) {
                assertThat(execute(type, "SELECT a FROM t WHERE a + 0.5 = ?", List.of(text(rep, number))))
                        .matches("(?s)(07001|22...) .*");
            }
        }
    }

    @Test
    void refusesLiteralsOfTooManyDigits() {
        for (String number : List.of(
                "9".repeat(3_000_000),
                "0." + "1".repeat(3_000_000),
                "1e999999999",
                "DECIMAL '1e999999999'",
                "DECIMAL '" + "9".repeat(3_000_000) + "'",
                "CAST('1e999999999' AS DECIMAL)",
                "CAST('" + "9".repeat(3_000_000) + "' AS DECIMAL)")) {
            assertRefused("SELECT " + number, "22...|42...|54000");
        }
    }

    @Test
    void refusesDeepAndLongSql() {
        for (String sql : List.of(
                "SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000),
                "SELECT " + "ARRAY[".repeat(5000) + "1" + "]".repeat(5000),
                "SELECT " + "CASE WHEN a = 1 THEN ".repeat(5000) + "1" + " END".repeat(5000) + " FROM t",
                "SELECT " + "{fn ABS(".repeat(5000) + "1" + ")}".repeat(5000),
                "SELECT " + "NOT ".repeat(500_000) + "TRUE",
                "SELECT CAST(NULL AS INTEGER" + " ARRAY".repeat(30_000) + ")",
                "SELECT 1" + " ".repeat(4_000_000))) {
            assertRefused(sql, "54000");
        }
    }

    @Test
    void refusesAnOversizedBatchBeforeAnyOfItRuns() throws Exception {
        int statement = prepare("SET cache = off").getId();
        var texts = Requests.PrepareAndExecuteBatchRequest.newBuilder()
                .setConnectionId(connection)
                .setStatementId(statement);
        assertThat(answer(STOCK, texts.addAllSqlCommands(Collections.nCopies(100_001, "USE x"))))
                .startsWith("54000 A batch");
        var rows = Requests.ExecuteBatchRequest.newBuilder()
                .setConnectionId(connection)
                .setStatementId(statement);
        assertThat(answer(
                        STOCK,
                        rows.addAllUpdates(Collections.nCopies(100_001, Requests.UpdateBatch.getDefaultInstance()))))
                .startsWith("54000 A batch");
        assertThat(json(
                        "{\"request\":\"executeBatch\",\"connectionId\":\"%s\",\"statementId\":%d,\"parameterValues\":[%s[]]}"
                                .formatted(connection, statement, "[],".repeat(100_000))))
                .contains("A batch can have at most");
        assertThat(answer(OWN, rows)).startsWith("08P01");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ST_GeomFromGML('<a/>')",
                "SELECT XMLTRANSFORM('<a/>', '<b/>')",
                "SELECT XML_TRANSFORM('<a/>', '<b/>')",
                "SELECT EXTRACT_XML('<a/>', '/a')",
                "SELECT EXISTSNODE('<a/>', '/a')",
                "SELECT EXISTS_NODE('<a/>', '/a')",
                "SELECT EXTRACTVALUE('<a/>', '/a')",
                "SELECT SYSTEM_USER",
                "SELECT * FROM TABLE(ps('x'))",
                "SELECT * FROM \"../t\"",
                "SELECT * FROM metadata.\"TABLES\"",
                "CREATE FOREIGN SCHEMA s LIBRARY 'x'",
                "CREATE FUNCTION f AS 'x'",
                "CALL f()"
            })
    void hasNothingThatReachesOutside(String sql) {
        assertRefused(sql, "42...|0A000|3F000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO %s.t (a) VALUES (2)",
                "UPSERT INTO %s.t (a) VALUES (2)",
                "UPDATE %s.t SET a = 2",
                "DELETE FROM %s.t",
                "MERGE INTO %s.t USING t u ON TRUE WHEN MATCHED THEN UPDATE SET a = 2",
                "TRUNCATE TABLE %s.t",
                "DROP TABLE %s.t",
                "ALTER TABLE %s.t ADD b INT",
                "CREATE TABLE %s.u (a INT)",
                "SELECT * INTO %s.u FROM t"
            })
    void refusesEveryWriteToFiles(String sql) throws Exception {
        String before = Files.readString(data);
        for (String schema : List.of("files", "open")) {
            assertThat(execute(OWN, sql.formatted(schema), List.of())).matches("(?s)(0A000|25006|42601).*");
        }
        assertThat(data).hasContent(before);
    }

    @Test
    void constantsAliasesAndFieldNamesNeverBecomeCode() throws SQLException {
        String name = '"' + CODE.replace("\"", "\"\"") + '"';
        String sql = "SELECT REVERSE('%s' || %s || t.r.%s) AS %s, SOUNDEX('planted') FROM t"
                .formatted(CODE, name, name, name);
        assertThat(rows(sql))
                .containsExactly(new StringBuilder(CODE + "xy").reverse().toString());
        assertThat(rows("EXPLAIN JAVA " + sql).stream().filter(line -> !line.startsWith("//")))
                .anyMatch(line -> line.contains("reverse("))
                .noneMatch(line -> line.contains("planted"));
    }
}
