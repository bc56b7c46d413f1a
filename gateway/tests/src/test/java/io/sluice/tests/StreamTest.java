package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Engine;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import io.sluice.engine.StatementKind;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SELECT STREAM on real topics, with lookups in a real HBase. */
class StreamTest {
    private static final KafkaSandbox KAFKA = KafkaSandbox.shared();
    private static final HBaseSandbox HBASE = HBaseSandbox.shared();
    private static final String NAME = Sandbox.uniqueName("stream");

    private static Engine engine;

    private final String topic = Sandbox.uniqueName("stream");
    private final Session session = engine.openSession(Principal.ANONYMOUS);

    @BeforeAll
    static void start() {
        KAFKA.createTopic(NAME, 1);
        KAFKA.produce(NAME, "{\"id\":\"a\",\"n\":0}", "{\"id\":\"b\",\"n\":1}", "{\"id\":\"z\",\"n\":2}");
        HBASE.createTable(NAME);
        HBASE.put(NAME, Stream.of(HBaseSandbox.row("a", "d:name", "Ann"), HBaseSandbox.row("b", "d:name", "Bo")));
        engine = Gateway.engine(Configuration.parse(
                Path.of("sluice.yaml"), """
                schemas:
                  kafka:
                    type: kafka
                    bootstrap-servers: "%1$s"
                    tables: {fixed: {topic: %3$s}}
                    views:
                      positive: SELECT id, n, _offset FROM fixed WHERE n > 0
                      total: SELECT SUM(n) AS n FROM fixed
                      endless: SELECT STREAM n FROM fixed
                  hbase: {type: hbase, zookeeper: "%2$s", tables: {people: {table: %3$s}}}
                """.formatted(KAFKA.bootstrapServers(), HBASE.zookeeper(), NAME), Map.of()));
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    @AfterEach
    void closeSession() {
        session.close();
    }

    /** A # stands for this test's topic. */
    private FollowedQuery run(String sql, Object... parameters) {
        return new FollowedQuery(session, sql.replace("#", topic), parameters);
    }

    private void fill(int partitions, String... values) {
        KAFKA.createTopic(topic, partitions);
        KAFKA.produce(Stream.of(values).map(value -> record(0, null, value)));
    }

    private ProducerRecord<byte[], byte[]> record(int partition, Long time, String value) {
        return new ProducerRecord<>(topic, partition, time, null, value.getBytes(StandardCharsets.UTF_8));
    }

    private void send(int partition, int n) {
        KAFKA.produce(Stream.of(record(partition, null, "{\"n\":" + n + "}")));
    }

    @Test
    void followsEveryPartitionFromNowAndHandsOverEachRecordByItself() {
        fill(3, "{\"n\":100}");
        session.set("query_timeout", "5s");
        assertThat(session.describe("SELECT STREAM * FROM " + topic).kind()).isEqualTo(StatementKind.STREAM);
        FollowedQuery stream = run("SELECT STREAM _partition, n * 2 FROM # WHERE n <> 7");
        assertThat(stream.query.kind()).isEqualTo(StatementKind.STREAM);
        for (int partition = 0; partition < 3; partition++) {
            send(partition, 7);
            send(partition, partition);
            assertThat(stream.take(1)).containsExactly(partition + "," + 2 * partition);
        }
        run("KILL QUERY '" + stream.query.id() + "'");
        assertThat(stream.failure().code()).isEqualTo(ErrorCode.CANCELLED);
    }

    @Test
    void startsAtTheOffsetOrTheTimeInItsCondition() {
        KAFKA.createTopic(topic, 2);
        long now = System.currentTimeMillis();
        KAFKA.produce(IntStream.range(0, 6)
                .mapToObj(n -> record(n % 2, now - (6 - n) * 3_600_000L, "{\"n\":" + n + "}")));
        List<FollowedQuery> streams = List.of(
                run("SELECT STREAM n FROM # WHERE _offset >= 2"),
                run("SELECT STREAM n FROM # WHERE _offset > ?", 1L),
                run("SELECT STREAM n FROM # WHERE _timestamp > now() - INTERVAL '150' MINUTE"),
                run(
                        "SELECT STREAM n FROM (SELECT * FROM #) WHERE (_partition = 0 AND _offset > 1) OR (_partition = 1 AND _offset > 1)"));
        session.set("pushdown", "off");
        FollowedQuery ahead = run("SELECT STREAM n FROM # WHERE _offset >= 4");
        streams.forEach(stream -> assertThat(stream.take(2)).containsExactlyInAnyOrder("4", "5"));
        send(0, 6);
        send(0, 7);
        streams.forEach(stream -> assertThat(stream.take(2)).containsExactly("6", "7"));
        assertThat(ahead.take(1)).containsExactly("7");
        assertThat(run("SELECT STREAM n FROM # WHERE _offset BETWEEN 1 AND 2").toTheEnd())
                .containsExactlyInAnyOrder("2", "3", "4", "5");
    }

    @Test
    void eachPartitionBeginsWhereItsBranchesAsk() {
        KAFKA.createTopic(topic, 2);
        KAFKA.produce(IntStream.range(0, 8).mapToObj(n -> record(n % 2, null, "{\"n\":" + n + "}")));
        FollowedQuery resumed = run(
                "SELECT STREAM n FROM # WHERE (_partition = 0 AND _offset > ?) OR (_partition = 1 AND _offset > 2)",
                0L);
        FollowedQuery mixed = run("SELECT STREAM n FROM # WHERE (partition = 0 AND offset > 2) OR _partition = 1");
        FollowedQuery either = run("SELECT STREAM n FROM # WHERE _offset > 2 OR _timestamp > now() + INTERVAL '1' DAY");
        assertThat(resumed.take(4)).containsExactlyInAnyOrder("2", "4", "6", "7");
        assertThat(resumed.query.progress().rowsRead()).isEqualTo(4);
        assertThat(either.take(2)).containsExactlyInAnyOrder("6", "7");
        assertThat(mixed.take(1)).containsExactly("6");
        send(1, 9);
        assertThat(mixed.take(1)).containsExactly("9");
    }

    @Test
    void anUpperBoundAloneAsksForThePast() {
        assertThat(run("SELECT STREAM n FROM fixed WHERE _offset < 2").toTheEnd())
                .containsExactly("0", "1");
        assertThat(run("SELECT STREAM n FROM fixed WHERE _timestamp < now() LIMIT 2")
                        .toTheEnd())
                .containsExactly("0", "1");
        assertThat(run("SELECT STREAM n FROM fixed WHERE NOT (_offset > 2) AND MOD(_offset, 2) = 0")
                        .toTheEnd())
                .containsExactly("0", "2");
    }

    @Test
    void takesViewsSubqueriesUnnestAndLimits() {
        assertThat(run("SELECT STREAM id FROM positive WHERE _offset >= 0 LIMIT 2")
                        .toTheEnd())
                .containsExactly("b", "z");
        assertThat(
                        run("WITH w AS (SELECT n AS value, _offset FROM fixed) SELECT STREAM value FROM w WHERE _offset >= 0 LIMIT 1 OFFSET 1")
                                .toTheEnd())
                .containsExactly("1");
        assertThat(
                        run("SELECT STREAM n, x FROM fixed, UNNEST(ARRAY[n, n + 10]) AS u(x) WHERE _offset >= 1 AND x > 1 LIMIT 3")
                                .toTheEnd())
                .containsExactly("1,11", "2,2", "2,12");
        assertThat(run("SELECT STREAM * FROM fixed WHERE 1 = 0").toTheEnd()).isEmpty();
    }

    @Test
    void putsEachRecordInItsWindows() {
        assertThat(
                        run("SELECT STREAM n, window_end - window_start FROM TABLE(TUMBLE(TABLE fixed, DESCRIPTOR(_timestamp), INTERVAL '1' DAY)) WHERE _offset >= 2 LIMIT 1")
                                .toTheEnd())
                .containsExactly("2,1 day");
        assertThat(
                        run("SELECT STREAM n FROM TABLE(HOP(TABLE fixed, DESCRIPTOR(_timestamp), INTERVAL '1' DAY, INTERVAL '2' DAY)) WHERE _offset >= 1 LIMIT 4")
                                .toTheEnd())
                .containsExactly("1", "1", "2", "2");
    }

    @Test
    void aColumnCanStillBeNamedStream() {
        assertThat(run("SELECT stream * 2, stream FROM (VALUES 4) AS t(stream)").toTheEnd())
                .containsExactly("8,4");
        assertThat(run("SELECT stream AS s FROM (VALUES 4) AS t(stream)").toTheEnd())
                .containsExactly("4");
        assertThat(run("SELECT STREAM stream s FROM (SELECT n AS stream FROM fixed WHERE _offset = 1)")
                        .toTheEnd())
                .containsExactly("1");
        assertThat(run("SELECT STREAM offset FROM fixed WHERE offset = 1").toTheEnd())
                .containsExactly("1");
    }

    @Test
    void looksUpTheCurrentRowsAndKeepsTheOrderOfTheLog() {
        fill(1, "{\"id\":\"y\",\"n\":0}", "{\"id\":\"a\",\"n\":1}", "{\"n\":2}", "{\"id\":\"b\",\"n\":3}");
        FollowedQuery left = run(
                "SELECT STREAM n, name FROM # t LEFT JOIN hbase.people p ON p.rowkey = t.id AND (n <> 3 OR name <> 'Bo') WHERE _offset >= 0");
        FollowedQuery inner = run(
                "SELECT STREAM p.name, n, q.name FROM hbase.people p JOIN # t ON p.rowkey = t.id JOIN hbase.people q ON q.rowkey = t.id WHERE _offset >= 0");
        assertThat(left.take(4)).containsExactly("0,null", "1,Ann", "2,null", "3,null");
        assertThat(inner.take(2)).containsExactly("Ann,1,Ann", "Bo,3,Bo");
        HBASE.put(NAME, Stream.of(HBaseSandbox.row("y", "d:name", "Yu")));
        KAFKA.produce(topic, "{\"n\":4}");
        assertThat(left.take(1)).containsExactly("4,null");
        KAFKA.produce(topic, "{\"id\":\"y\",\"n\":5}");
        assertThat(left.take(1)).containsExactly("5,Yu");
        assertThat(inner.take(1)).containsExactly("Yu,5,Yu");
    }

    @Test
    void explainShowsTheLogAndTheLookup() {
        String query = "SELECT STREAM name FROM fixed t JOIN hbase.people p ON p.rowkey = t.id WHERE _offset > 1";
        assertThat(String.join("\n", run("EXPLAIN " + query).toTheEnd()))
                .contains("Lookup join (inner, for each batch of the stream)", "Follow kafka.fixed", "_offset in {");
        assertThat(String.join("\n", run("EXPLAIN LOGICAL " + query).toTheEnd()))
                .contains("Delta");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT STREAM COUNT(*) FROM fixed | An aggregate of a stream
            SELECT STREAM * FROM total | An aggregate of a stream
            SELECT STREAM DISTINCT n FROM fixed | DISTINCT or GROUP BY
            SELECT STREAM n FROM fixed ORDER BY n LIMIT 1 | A sort of a stream
            SELECT STREAM RANK() OVER (ORDER BY n) FROM fixed | OVER
            SELECT STREAM n FROM fixed UNION ALL SELECT 1 | UNION
            SELECT STREAM a.n FROM fixed a JOIN fixed b ON a.n = b.n | two streams
            SELECT STREAM n FROM fixed JOIN hbase.people ON id = name | only by lookup
            SELECT STREAM n FROM fixed, hbase.people | only by lookup
            SELECT STREAM n FROM fixed FULL JOIN hbase.people ON id = rowkey | match none
            SELECT STREAM n FROM fixed WHERE id IN (SELECT rowkey FROM hbase.people) | Write it as a JOIN
            SELECT STREAM * FROM hbase.people | there is none in hbase.people
            SELECT STREAM * FROM TABLE(kafka.latest('fixed')) | follows a log
            SELECT STREAM n FROM fixed WHERE _offset + 1 > 2 | where the stream begins
            SELECT STREAM n FROM fixed WHERE _offset > 1 OR MOD(timespan, 2) = 0 | where the stream begins
            SELECT STREAM n FROM fixed WHERE CAST(_timestamp AS DATE) = CURRENT_DATE | where the stream begins
            SELECT STREAM n FROM (SELECT * FROM fixed LIMIT 5) WHERE _offset > 1 | where the stream begins
            SELECT STREAM n FROM TUMBLE(TABLE fixed, DESCRIPTOR(_timestamp), INTERVAL '1' DAY) WHERE window_end > now() | where the stream begins
            SELECT STREAM n FROM HOP(TABLE fixed, DESCRIPTOR(_timestamp), INTERVAL '1' DAY, INTERVAL '2' DAY) WHERE window_end > now() | where the stream begins
            SELECT STREAM 1 | follows a log
            SELECT STREAM n FROM SESSION(TABLE fixed, DESCRIPTOR(_timestamp), INTERVAL '1' DAY) | SESSION
            SELECT COUNT(*) FROM (SELECT STREAM n FROM fixed) | outermost SELECT
            SELECT * FROM endless | A view cannot have STREAM
            EXPLAIN ANALYZE SELECT STREAM n FROM fixed | Leave out ANALYZE
            """)
    void refusesWhatWouldNeverFinish(String sql, String reason) {
        assertThatThrownBy(() -> session.describe(sql))
                .isInstanceOfSatisfying(
                        SluiceException.class,
                        failure -> assertThat(failure.code()).isEqualTo(ErrorCode.NOT_SUPPORTED))
                .hasMessageContaining(reason);
    }

    @Test
    void followsPartitionsThatAreAddedLaterFromTheirStart() throws Exception {
        fill(1, "{\"n\":0}");
        FollowedQuery all = run("SELECT STREAM n FROM #");
        FollowedQuery one = run("SELECT STREAM n FROM # WHERE _partition = 1");
        KAFKA.admin()
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(2)))
                .all()
                .get();
        try (KafkaProducer<byte[], byte[]> producer = KAFKA.producer(Map.of())) {
            producer.send(record(1, null, "{\"n\":1}")).get();
        }
        assertThat(all.take(1)).containsExactly("1");
        assertThat(one.take(1)).containsExactly("1");
    }

    @Test
    void showsOnlyCommittedRecords() throws Exception {
        fill(1, "{\"n\":0}");
        try (KafkaProducer<byte[], byte[]> producer = KAFKA.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record(0, null, "{\"n\":1}")).get();
            FollowedQuery stream = run("SELECT STREAM n FROM #");
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(record(0, null, "{\"n\":2}")).get();
            producer.abortTransaction();
            send(0, 3);
            assertThat(stream.take(2)).containsExactly("1", "3");
        }
        assertThat(run("SELECT STREAM n FROM # WHERE _offset BETWEEN 0 AND 3").toTheEnd())
                .containsExactly("0", "1");
    }

    @Test
    void aBadRecordFailsOnlyTheStreamsThatNeedIt() {
        fill(1, "{\"n\":0}");
        FollowedQuery strict = run("SELECT STREAM n FROM #");
        FollowedQuery lenient = run("SELECT STREAM n, _error IS NULL FROM #");
        KAFKA.produce(topic, "{\"n\":1}", "{\"n\":", "{\"n\":3}");
        assertThat(strict.take(1)).containsExactly("1");
        assertThat(strict.failure()).hasMessageContaining("partition 0, offset 2");
        assertThat(lenient.take(3)).containsExactly("1,true", "null,false", "3,true");
    }

    @Test
    void aTopicThatIsMadeAgainFailsTheStream() throws Exception {
        fill(1, "{\"n\":0}");
        FollowedQuery stream = run("SELECT STREAM n FROM #");
        KAFKA.admin().deleteTopics(List.of(topic)).all().get();
        fill(1, "{\"n\":1}", "{\"n\":2}");
        assertThat(stream.failure()).hasMessageContaining("was deleted");
    }

    @Test
    void aSlowClientHoldsTheStreamBackAndIsToldWhatRetentionTook() throws Exception {
        int count = 20_000;
        KAFKA.createTopic(topic, 1, Map.of("compression.type", "uncompressed"));
        KAFKA.produce(IntStream.range(0, count)
                .mapToObj(n -> record(0, null, "{\"n\":" + n + ",\"pad\":\"" + "x".repeat(1000) + "\"}")));
        FollowedQuery stream = run("SELECT STREAM n FROM # WHERE _offset >= 0");
        assertThat(stream.take(1)).containsExactly("0");
        KAFKA.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(count - 1)))
                .all()
                .get();
        assertThat(stream.query.progress().rowsRead()).isLessThan(count / 2);
        assertThat(stream.failure()).hasMessageContainingAll("were deleted", "Resume at _offset " + (count - 1));
        FollowedQuery late = run("SELECT STREAM n FROM # WHERE _offset >= 5");
        assertThat(late.take(1)).containsExactly("" + (count - 1));
        assertThat(late.query.warnings()).singleElement().asString().contains("cannot start at 5");
    }
}
