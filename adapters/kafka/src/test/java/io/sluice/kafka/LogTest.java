package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.scan.ValueSet;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The log as it really is. */
class LogTest extends BrokerTestBase {
    @Test
    void endsAtACommitMarker() {
        create();
        try (KafkaProducer<byte[], byte[]> producer = transactional()) {
            begin(producer, "{\"n\":1}", "{\"n\":2}", "{\"n\":3}");
            producer.commitTransaction();
        }
        awaitEnd(4);
        for (Table table : List.of(table(), table(source("properties: {max.poll.records: 1}")))) {
            assertThat(rows(table, "_offset")).isEqualTo("[[0], [1], [2]]");
            assertThat(rows(table, Constraint.ALL.and("_offset", ValueSet.above(3L, true)), "n"))
                    .isEqualTo("[]");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 50_000})
    void leavesOutAbortedRecords(int aborted) {
        create();
        try (KafkaProducer<byte[], byte[]> producer = transactional()) {
            begin(producer, "{\"amt\":10}");
            producer.commitTransaction();
            begin(producer, Collections.nCopies(aborted, "{\"amt\":500}").toArray(String[]::new));
            producer.abortTransaction();
            begin(producer, "{\"amt\":5}");
            producer.commitTransaction();
        }
        awaitEnd(aborted + 5L);
        assertThat(rows(table(), "amt")).isEqualTo("[[10], [5]]");
    }

    @Test
    void warnsOfAnOpenTransactionAndCanReadPastIt() {
        create("{\"n\":1}");
        KafkaSource source = source("include: [" + topic + "]");
        try (KafkaProducer<byte[], byte[]> producer = transactional()) {
            begin(producer, "{\"n\":2}");
            kafka.produce(topic, "{\"n\":3}");
            Table table = table(source);
            ScanRequest request = Scans.request(table, Constraint.ALL, "n");
            TestContext committed = new TestContext();
            assertThat(Scans.rows(table, request, committed)).hasToString("[[1]]");
            assertThat(committed.warnings())
                    .singleElement()
                    .asString()
                    .contains("open transaction", "partition 0 from offset 1");
            TestContext uncommitted = new TestContext(2, true);
            assertThat(Scans.rows(table, request, uncommitted)).hasToString("[[1], [2], [3]]");
            assertThat(uncommitted.warnings()).isEmpty();
            assertThat(rows(
                            source.systemTables().get("partitions"),
                            "topic",
                            "partition",
                            "leader",
                            "stable_offset",
                            "end_offset",
                            "held_back"))
                    .isEqualTo("[[" + topic + ", 0, 1, 1, 3, 2]]");
            producer.abortTransaction();
        }
    }

    @Test
    void countsRecordsAndNotOffsetsAfterCompaction() throws Exception {
        kafka.createTopic(topic, 1, Map.of("cleanup.policy", "compact", "segment.ms", "1000"));
        kafka.produce(List.of("a", "b", "a", "c", "a", "b").stream().map(key -> record(0, 1000, key, "{\"n\":1}")));
        produce(record(0, 9000, "z", "{\"n\":1}"));
        Table table = table();
        eventually(() -> count(table) == 4);
        assertThat(rows(table, "_offset", "_key")).isEqualTo("[[3, c], [4, a], [5, b], [6, z]]");
        assertThat(rows(table, where("_offset", 1L), "_key")).isEqualTo("[]");
    }

    @Test
    void tellsATombstoneFromAnEmptyValue() {
        create();
        produce(
                record(0, 1, "k1", "{\"qty\":4}"),
                record(0, 1, "k1", null),
                record(0, 1, "k2", ""),
                record(0, 1, "k3", "null"));
        assertThat(rows(table(), "_key", "qty", "_tombstone", "_value"))
                .isEqualTo(
                        "[[k1, 4, false, {\"qty\":4}], [k1, null, true, null], [k2, null, false, ], [k3, null, false, null]]");
    }

    @Test
    void namesTheRangeThatRetentionTookFromAScan() {
        create(Collections.nCopies(20_000, "{\"s\":\"" + "x".repeat(1000) + "\"}")
                .toArray(String[]::new));
        Table table = table();
        try (SplitReader reader = started(table)) {
            deleteBefore(16_000);
            assertThat(failure(ErrorCode.DATA_LOST, () -> drain(reader))).contains("to 15999", topic, "partition 0");
        }
        assertThat(Scans.rows(table, "_offset")).hasSize(4000).startsWith(List.of(16_000L));
    }

    @Test
    void neverMixesATopicWithTheOneThatReplacedIt() {
        String[] values = Collections.nCopies(8000, "{\"old\":\"" + "x".repeat(1000) + "\"}")
                .toArray(String[]::new);
        create(values);
        KafkaSource source = source();
        Table old = table(source);
        try (SplitReader reader = started(old)) {
            get(kafka.admin().deleteTopics(List.of(topic)).all());
            create(Collections.nCopies(8000, "{\"fresh\":1}").toArray(String[]::new));
            assertThat(failure(ErrorCode.DATA_LOST, () -> drain(reader))).contains("was deleted");
        }
        assertThat(failure(ErrorCode.DATA_LOST, () -> count(old))).contains("made again");
        assertThat(rows(table(source), where("_offset", 0L, 7999L), "fresh")).isEqualTo("[[1], [1]]");
    }

    @Test
    void twoScansOfAQuerySeeOneSnapshot() {
        createNumbered(6000);
        Table table = table();
        ScanRequest request = Scans.request(table, Constraint.ALL, "n");
        TestContext query = new TestContext();
        assertThat(Scans.rows(table, request, query)).hasSize(6000).startsWith(List.of(0L));
        kafka.produce(topic, "{\"n\":-1}");
        assertThat(Scans.rows(table, request, query)).hasSize(6000);
        assertThat(query.warnings()).isEmpty();
        assertThat(count(table)).isEqualTo(6001);
    }

    @Test
    void readsEveryCodec() {
        create();
        List<String> codecs = List.of("none", "gzip", "snappy", "lz4", "zstd");
        for (String codec : codecs) {
            try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("compression.type", codec))) {
                get(producer.send(record(0, 1, "k", "{\"codec\":\"" + codec + "\"}")));
            }
        }
        assertThat(Scans.rows(table(), "codec"))
                .isEqualTo(codecs.stream().map(List::of).toList());
    }

    @Test
    void readsRecordsOfTenMegabytes() {
        String large = "x".repeat(10 << 20);
        create("{\"n\":1}", "{\"n\":2,\"s\":\"" + large + "\"}", "{\"n\":3}");
        Table table = table();
        assertThat(rows(table, "n")).isEqualTo("[[1], [2], [3]]");
        assertThat(large.equals(Scans.rows(table, "s").get(1).get(0))).isTrue();
    }

    @Test
    void batchesOfManySparseColumnsStaySmall() {
        create(IntStream.range(0, 5000)
                .mapToObj(n -> "{\"c" + n % 1000 + "\":1}")
                .toArray(String[]::new));
        Table table = table();
        ScanRequest request = Scans.request(table, Constraint.ALL, shown(table).toArray(String[]::new));
        TestContext context = new TestContext();
        int rows = 0;
        try (SplitReader reader = table.open(table.splits(request, context).get(0), request, context)) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                assertThat(batch.retainedBytes()).isLessThan(4 << 20);
                rows += batch.size();
            }
        }
        assertThat(request.columns()).hasSize(1004);
        assertThat(rows).isEqualTo(5000);
    }

    @Test
    void showsTheLagOfAGroup() {
        createNumbered(10);
        get(kafka.admin()
                .alterConsumerGroupOffsets(topic, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(4)))
                .all());
        KafkaSource source = source("include: [" + topic + "]");
        assertThat(count(table(source))).isEqualTo(10);
        assertThat(rows(
                        source.systemTables().get("consumer_lag"),
                        "group_id",
                        "state",
                        "partition",
                        "committed_offset",
                        "end_offset",
                        "lag"))
                .isEqualTo("[[" + topic + ", Empty, 0, 4, 10, 6]]");
    }

    private static SplitReader started(Table table) {
        ScanRequest request = Scans.request(table, Constraint.ALL, "_offset");
        TestContext context = new TestContext(1, false);
        SplitReader reader = table.open(table.splits(request, context).get(0), request, context);
        eventually(() -> reader.next().size() > 0);
        return reader;
    }

    private static void drain(SplitReader reader) {
        Batch batch;
        do {
            batch = reader.next();
        } while (batch != null);
    }
}
