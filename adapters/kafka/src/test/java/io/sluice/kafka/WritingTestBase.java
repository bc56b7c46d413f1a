package io.sluice.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.Constraint;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.WriteTarget;
import io.sluice.api.write.Writing;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Writes through a source, and reads back with Kafka's own consumer. */
abstract class WritingTestBase extends BrokerTestBase {
    static final String NUMBERED = "{columns: [{name: n, type: BIGINT}]}";

    /** A writable source that declares the test's topic with this entry. */
    KafkaSource writable(String entry, String... lines) {
        return source(
                Stream.concat(Stream.of("writable: true", "tables: {" + topic + ": " + entry + "}"), Stream.of(lines))
                        .toArray(String[]::new));
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    /** The names are separated by spaces. */
    static WriteRequest request(WriteTarget target, WriteKind kind, String names) {
        List<Column> columns = Stream.of(names.split(" "))
                .filter(name -> !name.isEmpty())
                .map(name -> target.columns().stream()
                        .filter(column -> column.name().equals(name))
                        .findFirst()
                        .orElseThrow())
                .toList();
        target.check(kind, columns);
        return new WriteRequest(target, kind, columns);
    }

    static void write(Writing writing, WriteRequest request, List<? extends List<?>> rows) {
        writing.write(
                request,
                Batch.ofRows(request.columns().stream().map(Column::type).toList(), rows));
    }

    WriteRequest inserting(KafkaSource source, String names) {
        return request(source.writeTarget(topic), WriteKind.INSERT, names);
    }

    /** Returns the warnings. */
    TestContext insert(KafkaSource source, String names, List<?>... rows) {
        TestContext context = new TestContext();
        try (Writing writing = source.startWriting(context)) {
            write(writing, inserting(source, names), List.of(rows));
            writing.commit();
            assertThat(writing.rowsWritten()).isEqualTo(rows.length);
        }
        return context;
    }

    long delete(KafkaSource source, Constraint constraint, TestContext context) {
        WriteTarget target = source.writeTarget(topic);
        WriteRequest request = request(target, WriteKind.DELETE, "");
        List<List<Object>> chosen = Scans.rows(
                target.rows(), Scans.request(target.rows(), constraint, "_key_bytes", "_partition"), context);
        try (Writing writing = source.startWriting(context)) {
            writing.write(
                    request,
                    Batch.ofRows(target.identity().stream().map(Column::type).toList(), chosen));
            writing.commit();
            return writing.rowsWritten();
        }
    }

    String plainAddress() {
        return kafka.bootstrapServers();
    }

    /** By partition and offset. */
    List<ConsumerRecord<byte[], byte[]>> consume(String name, String isolation) {
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", plainAddress(), "isolation.level", isolation, "fetch.max.wait.ms", 10),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(name).stream()
                    .map(info -> new TopicPartition(name, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            }
            records.sort(Comparator.comparingInt(ConsumerRecord::partition));
            return records;
        }
    }

    List<ConsumerRecord<byte[], byte[]>> committed() {
        return consume(topic, "read_committed");
    }

    List<String> values() {
        return committed().stream().map(record -> text(record.value())).toList();
    }

    static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
