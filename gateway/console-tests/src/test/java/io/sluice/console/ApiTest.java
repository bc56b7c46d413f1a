package io.sluice.console;

import static io.sluice.console.Api.json;
import static io.sluice.console.Api.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import de.siegmar.fastcsv.reader.CsvReader;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements over the HTTP API. */
class ApiTest {
    private static final String FAILS_LATE = "SELECT n, 'some padding', 1 / (n - 100000) FROM numbers";

    private final Api api = new Api(World.SHARED.gateway);

    private HttpResponse<String> withJson(String options, String body) throws Exception {
        return send(api.query(options, body).header("Content-Type", "application/json"));
    }

    @Test
    void jsonHasExactNumbersNestedValuesAndDistinctKeys() throws Exception {
        assertThat(send(api.query("", "SELECT id, ship, note AS id FROM orders WHERE price >= 50 ORDER BY price;"))
                        .body())
                .isEqualTo("""
                        [
                        {"id":3,"ship":null,"id_2":null},
                        {"id":9223372036854775807,"ship":{"city":"Zürich","codes":[9007199254740993,2]},"id_2":"%s"}
                        ]
                        """.formatted(World.MARKUP));
        assertThat(send(api.query("", "SELECT id FROM orders WHERE FALSE")).body())
                .isEqualTo("[\n]\n");
    }

    @Test
    void csvTellsNullFromEmptyAndStartsNoFormula() throws Exception {
        String sql = "SELECT note AS \"@x\", -price AS p FROM orders WHERE id < 4 ORDER BY id";
        assertThat(api.csv(sql)).isEqualTo("'@x,p\n'=1+1,-10\n\"\",-30\n,-50\n");
        assertThat(send(api.query("?format=exact-csv", sql)).body()).startsWith("@x,p\n=1+1,-10\n");
        assertThat(api.csv("SELECT TIMESTAMP '2024-01-02 03:04:05.6' t, x'00ff' b, TRUE y, 1.50 d, ARRAY['a'] a"))
                .endsWith("\n2024-01-02 03:04:05.6,\\x00ff,true,1.50,\"[\"\"a\"\"]\"\n");
    }

    @Property(tries = 60, seed = "12")
    void anyTextComesBackAsItWasSent(@ForAll String text, @ForAll long number) throws Exception {
        String body = new ObjectMapper()
                .writeValueAsString(Map.of("sql", "SELECT ? AS t, ? AS n", "parameters", List.of(text, number)));
        assertThat(json(withJson("", body).body()).at("/0/t").textValue()).isEqualTo(text);
        String events = withJson("?format=events", body).body();
        JsonNode rows = json(events.substring(events.indexOf("{\"rows\"")));
        assertThat(rows.at("/rows/0")).map(JsonNode::textValue).containsExactly(text, String.valueOf(number));
        assertThat(CsvReader.builder()
                        .ofCsvRecord(withJson("?format=exact-csv", body).body())
                        .stream()
                        .toList()
                        .get(1)
                        .getFields())
                .containsExactly(text, String.valueOf(number));
    }

    @Test
    void theEndSaysWhetherTheLimitCutTheResultAndWhatTheSessionHasBecome() throws Exception {
        assertThat(send(api.query("?format=events&limit=3", "TABLE orders")).body())
                .contains("\"count\":3,\"more\":true");
        assertThat(send(api.query("?format=events&limit=4", "TABLE orders")).body())
                .contains("\"count\":4,\"more\":false");
        assertThat(withJson(
                                "?format=events&schema=hbase",
                                "{\"sql\":\"SET cache = off\",\"settings\":{\"pushdown\":\"off\"}}")
                        .body())
                .contains("\"schema\":\"hbase\"", "\"cache\":\"off\"", "\"pushdown\":\"off\"");
    }

    @Test
    void aLimitLeavesNoRowOutOfAWrite() throws Exception {
        String table = "hbase." + Sandbox.uniqueName("copy");
        api.csv("CREATE TABLE " + table + " (n BIGINT PRIMARY KEY, m BIGINT)");
        assertThat(send(api.query("?limit=1", "UPSERT INTO " + table + " SELECT n, n FROM numbers WHERE n < 50"))
                        .body())
                .isEqualTo("{\"count\":50}\n");
        assertThat(api.csv("SELECT COUNT(*) AS c FROM " + table)).isEqualTo("c\n50\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ?form=csv       | {"sql":"SELECT 1"}                      | 08P01 | Unknown option form
            ?format=xml     | {"sql":"SELECT 1"}                      | 08P01 | Unknown format xml
            ?limit=-1       | {"sql":"SELECT 1"}                      | 08P01 | above 0
            ?limit=1&limit=2| {"sql":"SELECT 1"}                      | 08P01 | given twice
            ?schema=%ff     | {"sql":"SELECT 1"}                      | 08P01 | UTF-8
            ?schema=none    | {"sql":"SELECT 1"}                      | 3F000 | no schema
            ?               | {"query":"SELECT 1"}                    | 08P01 | Unknown key query
            ?               | SELECT 1                                | 08P01 | not valid JSON
            ?               | null                                    | 08P01 | JSON object
            ?               | {}                                      | 08P01 | no statement
            ?               | {"sql":"SELECT ?","parameters":[{}]}    | 08P01 | cannot be a JSON object
            ?               | {"sql":"SELECT ?","parameters":5}       | 08P01 | parameters
            ?               | {"sql":"SELECT ?","parameters":[1e9999]}| 22003 | 1000 digits
            ?               | {"sql":"SELECT 1 / (id - 3) FROM orders"} | 22012 | Division by zero
            """)
    void aMistakeGetsAStatusAndItsCause(String options, String body, String sqlState, String cause) throws Exception {
        HttpResponse<String> reply = withJson(options, body);
        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(json(reply.body()).at("/error/sqlState").textValue()).isEqualTo(sqlState);
        assertThat(reply.body()).contains(cause);
    }

    @Test
    void whatIsTooLargeOrNotTextIsRefused() throws Exception {
        assertThat(api.csv("SELECT 1" + " ".repeat(9 << 20))).contains("54000", "8 MB");
        assertThat(withJson("", "{\"sql\":\"SELECT ?\",\"parameters\":" + "[".repeat(100_000))
                        .statusCode())
                .isEqualTo(400);
        assertThat(send(api.as("root", "query")
                                .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[] {'\'', -1, '\''})))
                        .body())
                .contains("not UTF-8");
        assertThat(api.csv("\uFEFFSELECT 1 AS n\r\n")).isEqualTo("n\n1\n");
        assertThat(send(api.as("root", "query")).statusCode()).isEqualTo(405);
        assertThat(send(api.as("root", "queries")).statusCode()).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json"})
    void aResultThatFailsLateNeverLooksWhole(String format) throws Exception {
        assertThatThrownBy(() -> send(api.query("?format=" + format, FAILS_LATE)))
                .isInstanceOf(IOException.class);
        assertThat(raw("HTTP/1.1", format))
                .containsIgnoringCase("Transfer-Encoding: chunked")
                .doesNotEndWith("\r\n0\r\n\r\n");
        String withNoChunks = raw("HTTP/1.0", format).strip();
        assertThat(withNoChunks.substring(withNoChunks.lastIndexOf('\n') + 1))
                .startsWith(format.equals("csv") ? "\"Error 22012" : "{\"error\":{\"sqlState\":\"22012\"");
    }

    private String raw(String protocol, String format) throws IOException {
        URI address = api.gateway().httpAddress();
        String login = api.as("root", "query")
                .build()
                .headers()
                .firstValue("Authorization")
                .orElseThrow();
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.getOutputStream()
                    .write(
                            "POST /api/query?format=%s %s\r\nHost: localhost\r\nConnection: close\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n%s"
                                    .formatted(format, protocol, login, FAILS_LATE.length(), FAILS_LATE)
                                    .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void aStreamSendsEachRowAsItComesAndEndsWithItsClient() throws Exception {
        String topic = Sandbox.uniqueName("tail");
        KafkaSandbox.shared().createTopic(topic, 1);
        InputStream body = Api.HTTP
                .send(
                        api.query("", "SELECT STREAM _value AS v FROM " + topic).build(),
                        HttpResponse.BodyHandlers.ofInputStream())
                .body();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8))) {
            assertThat(lines.readLine()).isEqualTo("[");
            KafkaSandbox.shared().produce(topic, "one");
            assertThat(lines.readLine()).isEqualTo("{\"v\":\"one\"}");
        }
        await().until(() -> api.statesOf(topic), "cancelled"::equals);
    }

    @Test
    void theCatalogIsTheUsersOwn() throws Exception {
        assertThat(send(api.as("ana", "tables?schema=kafka")).body())
                .isEqualTo("[{\"name\":\"orders\",\"view\":false}]\n");
        assertThat(send(api.as("ana", "visit")).body()).doesNotContain("hbase");
        assertThat(send(api.as("ana", "table?schema=kafka&name=orders")).body())
                .contains("price")
                .doesNotContain(World.SHARED.orders);
        assertThat(send(api.as("ana", "table?schema=kafka&name=numbers")).body())
                .contains("42P01");
        assertThat(send(api.as("root", "table?schema=kafka&name=orders")).body())
                .contains("\"storedName\":\"" + World.SHARED.orders);
    }
}
