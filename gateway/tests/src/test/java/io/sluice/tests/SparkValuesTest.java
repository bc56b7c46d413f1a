package io.sluice.tests;

import static io.sluice.tests.BothEngines.answer;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.RegistrySandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and records on which two engines could differ, read from the real stores. */
@Timeout(240)
class SparkValuesTest {
    private static final String NAME = Sandbox.uniqueName("spark");
    private static SparkWorld world;
    private static BothEngines engines;

    @BeforeAll
    static void start() throws Exception {
        world = SparkWorld.shared();
        produce(NAME, """
                {"id":1,"n":2147483647,"b":9223372036854775807,"d":0.50,"w":99999999999999999999999999999999999999.5,"f":1.5e300,"s":"a%_\\\\b","day":"2024-02-29","at":"2024-12-31T23:59:59.999Z","o":{"x":1}}""", """
                {"id":2,"n":-7,"b":9223372036854775807,"d":-2.50,"w":1,"f":-0.0,"s":"${java:user.name} '`#","day":"0001-01-01","at":"1969-12-31T23:59:59.001Z","o":{"x":2}}""", """
                {"id":3,"n":0,"b":-9223372036854775808,"d":1.49,"w":2,"f":0.0,"s":"🙂\\n","day":"1582-10-10","at":"1582-10-10T12:30:00Z"}""", """
                {"id":4,"n":3,"b":1,"d":9999.99,"w":3,"f":1e300,"s":"\\uFF5E","day":"9999-12-31","at":"2024-03-10T02:30:00Z"}""", "{\"id\":5}");
        produce(NAME + "_odd", "NaN", "NaN", "Infinity", "-Infinity", "1");
        produce(NAME + "_dirty", "{\"id\":1,\"n\":1}", "{\"id\":2,\"n\":\"x\"}", "{\"id\":3,\"n\":4}");
        engines = new BothEngines(Gateway.engine(Configuration.parse(
                Path.of("sluice.yaml"),
                world.engine("") + """
                        schemas:
                          kafka: {%s, tables: {
                            t: {topic: %3$s, columns: [{name: id, type: BIGINT}, {name: n, type: INTEGER}, {name: b, type: BIGINT},
                              {name: d, type: "DECIMAL(6,2)"}, {name: w, type: "DECIMAL(60,1)"}, {name: f, type: DOUBLE}, {name: s, type: VARCHAR},
                              {name: day, type: DATE}, {name: at, type: TIMESTAMP}, {name: o, type: "ROW(x BIGINT, y BIGINT)"}]},
                            odd: {topic: %3$s_odd, format: csv, columns: [{name: f, type: DOUBLE}]},
                            dirty: {topic: %3$s_dirty, columns: [{name: id, type: BIGINT}, {name: n, type: BIGINT}]}}}
                          hbase: {%s}
                        """.formatted(world.kafka(), world.hbase(), NAME),
                Map.of())));
    }

    private static void produce(String topic, String... values) {
        KafkaSandbox.shared().createTopic(topic, 1);
        KafkaSandbox.shared().produce(topic, values);
    }

    @AfterAll
    static void stop() {
        if (engines != null) {
            engines.close();
        }
    }

    /** Spark is given no projection at the top of a query, and so each expression is a key. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "n / 2, MOD(n, 3), -n, ABS(d), d * d * n, d + b, n - d, CAST(d AS INTEGER), CAST(d AS DECIMAL(6,1)), CAST(b AS VARCHAR)",
                "f > 1e299, f = 0, f <= d, CAST(b AS DOUBLE), CAST(d AS DOUBLE), b > 0.000000001, d IN (0.5, NULL), o.x, COALESCE(o.y, d)",
                "LENGTH(s), OCTET_LENGTH(s), s || '${java:user.name}', SUBSTRING(s, 2), LEFT(s, 1), s > '\uFF5E', s = '${java:user.name} ''`#'",
                "s LIKE 'a!%!_\\b' ESCAPE '!', s LIKE '__', s LIKE '%\\b', s LIKE '🙂%', s NOT LIKE '%''%#', s LIKE '🙂%🙂'",
                "EXTRACT(YEAR FROM day), MONTH(at), QUARTER(at), DAY(at), HOUR(at), MINUTE(at), DATE_PART('day', at), CAST(at AS DATE)",
                "DATE_TRUNC('week', at), DATE_TRUNC('quarter', at), FLOOR(t.at TO HOUR), DATE_TRUNC('second', at), DATE_TRUNC('year', day)",
                "day + 40, day - INTERVAL '1' DAY, at + INTERVAL '90' MINUTE, DATE_BIN(INTERVAL '7' MINUTE, at, TIMESTAMP '2001-01-01 00:01:00')"
            })
    void expressions(String keys) {
        assertThat(engines.sameOnSpark("SELECT DISTINCT id, " + keys + " FROM t"))
                .hasSize(5);
    }

    @Test
    void aggregatesAndParameters() {
        assertThat(engines.sameOnSpark(
                        "SELECT SUM(b), SUM(n), SUM(DISTINCT d), MAX(f), MIN(s), MAX(s), COUNT(DISTINCT f), COUNT(*) FILTER (WHERE d > ?) FROM t WHERE s <> ?",
                        new BigDecimal("0.499"),
                        "'); DROP TABLE x; --"))
                .singleElement()
                .asString()
                .startsWith("[9223372036854775807, 2147483643, 9999.48, 1.5E300,");
        assertThat(engines.sameOnSpark("SELECT id FROM t ORDER BY f DESC NULLS LAST, s LIMIT ? OFFSET 1", 2L))
                .containsExactly("[4]", "[2]");
    }

    @Test
    void windowsOfTime() {
        assertThat(
                        engines.sameOnSpark(
                                "SELECT window_start, window_end, COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(at), INTERVAL '1' HOUR)) GROUP BY 1, 2"))
                .hasSizeGreaterThan(3);
    }

    @Test
    void aSumOutgrowsALong() {
        assertThat(engines.sameOnSpark(
                        "SELECT b > 1, SUM(b), SUM(-id), SUM(b) FILTER (WHERE id > 9) FROM t GROUP BY 1"))
                .containsExactly(
                        "[false, -9223372036854775807, -7, null]",
                        "[null, null, -5, null]",
                        "[true, 18446744073709551614, -3, null]");
    }

    @Test
    void notANumberEqualsItselfAndIsTheLargest() {
        assertThat(
                        engines.sameOnSpark(
                                "SELECT a.f, COUNT(*) FROM odd a JOIN odd b ON a.f = b.f WHERE a.f > 0 GROUP BY a.f ORDER BY 1"))
                .containsExactly("[1.0, 1]", "[Infinity, 1]", "[NaN, 4]");
    }

    @Test
    void whatSparkWouldComputeOtherwiseStaysAndExplainSaysSo() {
        String sql = "SELECT AVG(d), AVG(b) FROM t WHERE id < 5";
        assertThat(engines.plan(sql)).contains("1 part on Spark. In the gateway: the division of AVG");
        assertThat(engines.same(sql).wasTakenBack()).isFalse();
        assertThat(engines.plan("SELECT SUM(f) FROM t")).contains("nothing on Spark. In the gateway: a sum of DOUBLE");
        assertThat(engines.plan("SELECT COUNT(*) FROM TABLE(kafka.latest('t'))"))
                .contains("which only the gateway can read");
        // The division must not get ahead of its guard.
        String guarded = "SELECT id FROM t WHERE id > 1 AND UPPER(CAST(n AS VARCHAR)) <> '0' AND 10 / n > 1";
        assertThat(engines.plan(guarded)).contains("1 part on Spark. In the gateway: UPPER");
        assertThat(engines.same(guarded)).isEqualTo(new BothEngines.Answer(List.of("[4]"), List.of()));
    }

    @Test
    void theGatewayHasTheLastWordOnAValueThatSparkFailsOn() {
        BothEngines.Answer wide = engines.same("SELECT SUM(w) FROM t");
        assertThat(wide.rows()).containsExactly("[100000000000000000000000000000000000005.5]");
        assertThat(wide.wasTakenBack()).isTrue();
        assertThat(engines.same("SELECT MAX(n + 1) FROM t").rows()).containsExactly("SQLSTATE 22003");
        assertThat(engines.same("SELECT MAX(1 / n) FROM t").rows()).containsExactly("SQLSTATE 22012");
    }

    @Test
    void aBadRecordMattersOnlyWhereItDoesInTheGateway() {
        assertThat(engines.same("SELECT SUM(n) FROM dirty WHERE n > 0").warnings())
                .singleElement()
                .asString()
                .contains("partition 0, offset 1");
        assertThat(engines.sameOnSpark("SELECT SUM(n) FROM dirty WHERE id <> 2"))
                .containsExactly("[5]");
        assertThat(engines.same("SELECT SUM(d.n) FROM dirty d JOIN t ON t.n = d.id")
                        .rows())
                .containsExactly("[4]");
        assertThat(engines.sameOnSpark("SELECT id, n, _error FROM dirty WHERE _error IS NOT NULL"))
                .hasSize(1);
        engines.same("SET on_bad_record = 'null'");
        BothEngines.Answer nulled = engines.same("SELECT COUNT(n) FROM dirty");
        engines.same("SET on_bad_record = 'error'");
        assertThat(nulled.warnings()).singleElement().asString().contains("could not be read, and are NULL");
    }

    @Test
    void anExecutorReadsWithWhatTheGatewayHasInferred() {
        String topic = NAME + "_inferred";
        produce(topic, "{\"n\":1,\"rare\":{\"x\":0.25}}");
        assertThat(answer(engines.local, "SELECT COUNT(rare) FROM " + topic).rows())
                .containsExactly("[1]");
        KafkaSandbox.shared().produce(topic, "{\"n\":\"12\"}");
        assertThat(engines.sameOnSpark("SELECT SUM(rare.x) FROM " + topic)).hasSize(1);
        // A declared column would take the text for a number.
        assertThat(answer(engines.spark, "SELECT SUM(n) FROM " + topic)
                        .warnings()
                        .get(0))
                .contains("has now been widened");
    }

    @Test
    void anExecutorKnowsEachSchemaThatTheGatewayHasMet() {
        String topic = NAME + "_avro";
        String record = "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"n\",\"type\":\"long\"}%s]}";
        int old = world.registry.register(topic, RegistrySandbox.Type.AVRO, record.formatted(""));
        int added = world.registry.register(
                topic,
                RegistrySandbox.Type.AVRO,
                record.formatted(",{\"name\":\"m\",\"type\":\"long\",\"default\":7}"));
        KafkaSandbox.shared().createTopic(topic, 1);
        // No sample has the one record in the middle.
        KafkaSandbox.shared()
                .produce(IntStream.range(0, 20_001)
                        .mapToObj(index -> new ProducerRecord<>(
                                topic,
                                index == 9_001
                                        ? RegistrySandbox.frame(added, new byte[] {2, 2})
                                        : RegistrySandbox.frame(old, new byte[] {2}))));
        assertThat(answer(engines.local, "SELECT SUM(n) FROM " + topic).rows()).containsExactly("[20001]");
        assertThat(engines.sameOnSpark("SELECT SUM(m) FROM " + topic)).containsExactly("[140001]");
    }

    @Test
    void connectsJsonWithAKeyAndADiscoveredHBaseTable() {
        String topic = NAME + "_connect";
        KafkaSandbox.shared().createTopic(topic, 2);
        KafkaSandbox.shared().produce(Stream.of(KafkaSandbox.record(topic, "{\"user\":\"a\"}", """
                {"schema":{"type":"struct","fields":[{"field":"n","type":"int32"}]},"payload":{"n":5}}""")));
        HBaseSandbox.shared().createTable(NAME, List.of("d"), List.of("b".getBytes(StandardCharsets.UTF_8)));
        HBaseSandbox.shared()
                .put(
                        NAME,
                        Stream.of(
                                HBaseSandbox.row("a", "d:name", "Ada", "d:raw", "\0"),
                                HBaseSandbox.row("c", "d:other", "1")));
        assertThat(engines.sameOnSpark(
                        "SELECT h.rowkey, h.name, h.raw, h.\"d:none\", k.n FROM hbase.%s h LEFT JOIN %s k ON k._key.user = h.rowkey"
                                .formatted(NAME, topic)))
                .hasSize(2)
                .anyMatch(row -> row.startsWith("[a, Ada") && row.endsWith("null, 5]"));
    }
}
