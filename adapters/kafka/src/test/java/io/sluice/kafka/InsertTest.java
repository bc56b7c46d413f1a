package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.type.Binary;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteTarget;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class InsertTest extends WritingTestBase {
    @Test
    void aPlainConsumerReadsEachPartOfTheRecord() {
        kafka.createTopic(topic, 3);
        KafkaSource source = writable(
                "{key: {format: binary, type: BIGINT}, columns: [{name: n, type: BIGINT}, {name: s, type: VARCHAR}]}");
        insert(
                source,
                "_headers s _timestamp n _partition _key",
                row(List.of(row("h", new Binary(bytes("v"))), row("h", null)), "é\"", 1234L, 7L, 2L, 42L));

        ConsumerRecord<byte[], byte[]> record = committed().get(0);
        assertThat(text(record.value())).isEqualTo("{\"s\":\"é\\\"\",\"n\":7}");
        assertThat(record.key()).isEqualTo(ByteBuffer.allocate(8).putLong(42).array());
        assertThat(record.partition()).isEqualTo(2);
        assertThat(record.timestamp()).isEqualTo(1234);
        assertThat(record.headers())
                .map(header -> header.key() + "=" + text(header.value()))
                .containsExactly("h=v", "h=null");
    }

    @Test
    void keysGoWhereKafkasProducerPutsThemAlsoAfterTheTopicGrows() {
        kafka.createTopic(topic, 2);
        KafkaSource source = writable(NUMBERED);
        insert(source, "n", row(0L));
        get(kafka.admin()
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(7)))
                .all());
        eventually(() -> source.cluster.snapshot(topic).partitions().size() == 7);
        List<String> keys = Stream.concat(Stream.of(""), IntStream.range(0, 100).mapToObj(n -> "ключ" + n))
                .toList();
        insert(source, "_key n", keys.stream().map(key -> row(key, 1L)).toArray(List<?>[]::new));
        String plain = topic + "-plain";
        kafka.createTopic(plain, 7);
        kafka.produce(keys.stream().map(key -> new ProducerRecord<>(plain, bytes(key), bytes("{}"))));

        assertThat(places(committed())).hasSize(101).isEqualTo(places(consume(plain, "read_committed")));
    }

    private static List<String> places(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream()
                .filter(record -> record.key() != null)
                .map(record -> record.partition() + ":" + text(record.key()))
                .toList();
    }

    @Test
    void theTablesPromisesAreKept() {
        kafka.createTopic(topic, 5);
        KafkaSource source =
                writable("{partitioner: crc32, max-timestamp-skew: PT10M, columns: [{name: n, type: BIGINT}]}");
        long now = System.currentTimeMillis();
        insert(source, "_key n _timestamp", row("123456789", 1L, now - 200_000));
        // The check value of CRC-32.
        assertThat(places(committed())).containsExactly(0xCBF43926L % 5 + ":123456789");

        assertThat(failure(ErrorCode.INVALID_ARGUMENT, () -> insert(source, "_key _partition", row("123456789", 0L))))
                .contains("partitioner");
        for (long time : List.of(now - 400_000, now + 400_000)) {
            assertThat(failure(ErrorCode.OUT_OF_RANGE, () -> insert(source, "_timestamp", row(time))))
                    .contains("max-timestamp-skew");
        }
    }

    @Test
    void anEmptyTopicTakesAPayloadAndThenItsFields() {
        kafka.createTopic(topic, 1);
        KafkaSource source = source("writable: true");
        WriteTarget target = source.writeTarget(topic);
        assertThat(source.writeTarget(topic)).isSameAs(target);
        assertThat(target.columns().stream()
                        .filter(column -> column.role() == Column.Role.DATA)
                        .map(Column::name))
                .containsExactly("_value");
        assertThat(target.columns()).map(Column::name).doesNotContain("_offset", "_error", "msg");
        assertThat(failure(ErrorCode.INVALID_QUERY, () -> insert(source, "_key", row("k"))))
                .contains("_value");

        insert(source, "_value", row("{\"n\": 1}"));
        insert(source, "n", row(2L));
        insert(source, "_value", row("{\"n\": 2.5}"), row((Object) null));

        assertThat(values()).containsExactly("{\"n\": 1}", "{\"n\":2}", "{\"n\": 2.5}", null);
    }

    @Test
    void bytesThatTheTableCouldNotReadAreRefused() {
        kafka.createTopic(topic, 1);
        KafkaSource source = writable("{key: {format: binary, type: BIGINT}, columns: [{name: n, type: BIGINT}]}");
        Binary notText = new Binary(new byte[] {-1, 0});
        failure(ErrorCode.BAD_RECORD, () -> insert(source, "_value", row("{\"n\":1}"), row("{\"n\":")));
        failure(ErrorCode.BAD_RECORD, () -> insert(source, "_value", row("{\"n\":\"x\"}")));
        failure(ErrorCode.BAD_RECORD, () -> insert(source, "_key_bytes", row(notText)));
        failure(ErrorCode.BAD_RECORD, () -> insert(writable("{format: json}"), "_value", row("no")));
        failure(ErrorCode.BAD_RECORD, () -> insert(writable("{format: text}"), "_value_bytes", row(notText)));
        failure(ErrorCode.INVALID_QUERY, () -> inserting(source, "n _value"));
        failure(ErrorCode.INVALID_QUERY, () -> inserting(source, "_key _key_bytes"));
        assertThat(consume(topic, "read_uncommitted")).isEmpty();

        KafkaSource opaque = writable("{format: bytes}");
        insert(opaque, "_key_bytes _value_bytes", row(notText, notText));
        assertThat(committed()).singleElement().satisfies(record -> {
            assertThat(record.key()).containsExactly(-1, 0);
            assertThat(record.value()).containsExactly(-1, 0);
        });
    }

    @Test
    void whatMakesNoSenseIsRefusedWithTheReason() {
        kafka.createTopic(topic, 2, Map.of("message.timestamp.before.max.ms", "60000"));
        KafkaSource source = writable(NUMBERED);
        WriteTarget target = source.writeTarget(topic);
        assertThat(failure(ErrorCode.READ_ONLY, () -> source().writeTarget(topic)))
                .contains("writable: true");
        assertThat(failure(ErrorCode.NOT_SUPPORTED, () -> request(target, WriteKind.UPDATE, "n")))
                .contains("INSERT");
        assertThat(failure(ErrorCode.NOT_SUPPORTED, () -> request(target, WriteKind.UPSERT, "_key n")))
                .contains("compacted");
        assertThat(failure(ErrorCode.NOT_SUPPORTED, () -> request(target, WriteKind.DELETE, "")))
                .contains("not compacted");
        assertThat(failure(ErrorCode.NOT_SUPPORTED, () -> inserting(writable("{envelope: debezium}"), "_value")))
                .contains("Debezium");
        assertThat(failure(ErrorCode.OUT_OF_RANGE, () -> insert(source, "_partition", row(2L))))
                .contains("0 to 1");
        assertThat(failure(ErrorCode.OUT_OF_RANGE, () -> insert(source, "_timestamp", row(-1L))))
                .contains("1970");
        assertThat(failure(ErrorCode.OUT_OF_RANGE, () -> insert(source, "_timestamp", row((Object) null), row(5L))))
                .contains("message.timestamp.before.max.ms");
        failure(ErrorCode.NULL_NOT_ALLOWED, () -> insert(source, "_headers", row(List.of(row(null, null)))));
        assertThat(committed()).isEmpty();
    }

    @Test
    void aCompactedTopicNeedsKeysAndAnUpsertEveryField() {
        kafka.createTopic(topic, 1, Map.of("cleanup.policy", "compact", "message.timestamp.type", "LogAppendTime"));
        KafkaSource source = writable("{columns: [{name: n, type: BIGINT}, {name: s, type: VARCHAR}]}");
        WriteTarget target = source.writeTarget(topic);
        failure(ErrorCode.NULL_NOT_ALLOWED, () -> insert(source, "n", row(1L)));
        failure(ErrorCode.NULL_NOT_ALLOWED, () -> insert(source, "_key n", row("a", 1L), row(null, 2L)));
        assertThat(failure(ErrorCode.NOT_SUPPORTED, () -> insert(source, "_key _timestamp", row("a", 1L))))
                .contains("LogAppendTime");
        assertThat(failure(ErrorCode.NOT_SUPPORTED, () -> request(target, WriteKind.UPSERT, "_key n")))
                .contains("leaves out s");
        assertThat(request(target, WriteKind.UPSERT, "_key n s").columns()).hasSize(3);
        assertThat(consume(topic, "read_uncommitted")).isEmpty();
    }

    @Test
    void onlyARecordOverTheTopicsLimitIsTooLarge() {
        kafka.createTopic(topic, 1, Map.of("max.message.bytes", "4000"));
        KafkaSource source = writable("{format: text}");
        for (int size : List.of(5000, 17 << 20)) {
            assertThat(failure(
                            ErrorCode.LIMIT_EXCEEDED,
                            () -> insert(source, "_value", row("small"), row("x".repeat(size)))))
                    .contains("max.message.bytes");
        }
        List<String> many =
                IntStream.range(0, 300).mapToObj(n -> n + "x".repeat(1000)).toList();
        insert(source, "_value", many.stream().map(value -> row(value)).toArray(List<?>[]::new));
        assertThat(values()).isEqualTo(many);
    }

    @Test
    void propertiesThatWouldBreakAWriteAreRefused() {
        for (String property : List.of("acks: 1", "enable.idempotence: false", "transactional.id: mine")) {
            assertThatThrownBy(() -> source("writable: true", "properties: {" + property + "}"))
                    .hasMessageContaining("cannot be set on a writable schema");
            assertThat(source("properties: {" + property + "}").mappings()).isEmpty();
        }
        kafka.createTopic(topic, 1);
        insert(
                writable(NUMBERED, "properties: {acks: all, request.timeout.ms: 4000, compression.type: zstd}"),
                "n",
                row(1L));
        assertThat(values()).containsExactly("{\"n\":1}");
    }
}
