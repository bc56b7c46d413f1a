package io.sluice.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a topic name of its own on the shared broker, and checks that no consumer stays in use. */
@Timeout(90)
abstract class BrokerTestBase {
    private static final ObjectMapper YAML = new YAMLMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            .registerModule(new JavaTimeModule())
            .registerModule(new SimpleModule().addDeserializer(DataType.class, new TypeReader()));

    final KafkaSandbox kafka = broker();
    final String topic = Sandbox.uniqueName("topic");
    private final List<KafkaSource> sources = new ArrayList<>();

    KafkaSandbox broker() {
        return KafkaSandbox.shared();
    }

    @AfterEach
    void closeSources() {
        List<Integer> inUse = sources.stream()
                .map(source -> source.openResources().get("consumers"))
                .toList();
        sources.forEach(KafkaSource::close);
        assertThat(inUse).allMatch(count -> count == 0);
    }

    static KafkaConfiguration configuration(String yaml) {
        try {
            return YAML.readValue(yaml, KafkaConfiguration.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** A source with these lines of YAML beside its address. Durations are written as in ISO 8601 here. */
    KafkaSource source(String... lines) {
        return sourceAt(kafka.bootstrapServers(), lines);
    }

    KafkaSource sourceAt(String address, String... lines) {
        KafkaSource source = new KafkaSource(
                "kafka", configuration("bootstrap-servers: " + address + "\n" + String.join("\n", lines)));
        sources.add(source);
        return source;
    }

    Table table() {
        return table(source());
    }

    Table table(KafkaSource source) {
        source.refreshTableNames();
        return source.table(topic).orElseThrow();
    }

    Table declared(String yaml) {
        return table(source("tables: {" + topic + ": " + yaml + "}"));
    }

    void create(String... values) {
        kafka.createTopic(topic, 1);
        kafka.produce(topic, values);
    }

    void createNumbered(int count) {
        create(IntStream.range(0, count).mapToObj(n -> "{\"n\":" + n + "}").toArray(String[]::new));
    }

    ProducerRecord<byte[], byte[]> record(int partition, long time, String key, String value) {
        return new ProducerRecord<>(topic, partition, time, bytes(key), bytes(value));
    }

    @SafeVarargs
    final void produce(ProducerRecord<byte[], byte[]>... records) {
        kafka.produce(IntStream.range(0, records.length).mapToObj(index -> records[index]));
    }

    KafkaProducer<byte[], byte[]> transactional() {
        KafkaProducer<byte[], byte[]> producer =
                kafka.producer(Map.of("transactional.id", Sandbox.uniqueName("writer")));
        producer.initTransactions();
        return producer;
    }

    /** Begins a transaction and writes the values to the first partition. */
    void begin(KafkaProducer<byte[], byte[]> producer, String... values) {
        producer.beginTransaction();
        for (String value : values) {
            var unused = producer.send(record(0, 1000, null, value));
        }
        producer.flush();
    }

    /** A transaction's marker reaches the log a moment after its producer is told that it ended. */
    void awaitEnd(long offset) {
        TopicPartition first = new TopicPartition(topic, 0);
        eventually(() -> get(kafka.admin()
                                .listOffsets(Map.of(first, OffsetSpec.latest()))
                                .partitionResult(first))
                        .offset()
                == offset);
    }

    void deleteBefore(long offset) {
        get(kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    static <T> T get(Future<T> future) {
        return Futures.getUnchecked(future);
    }

    static void eventually(BooleanSupplier condition) {
        for (int attempt = 0; !condition.getAsBoolean(); attempt++) {
            assertThat(attempt).as("attempts").isLessThan(600);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }

    static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    static String rows(Table table, String... columns) {
        return rows(table, Constraint.ALL, columns);
    }

    static String rows(Table table, Constraint constraint, String... columns) {
        return Scans.rows(table, Scans.request(table, constraint, columns), new TestContext())
                .toString();
    }

    static int count(Table table) {
        return Scans.rows(table).size();
    }

    static Constraint where(String column, Object... values) {
        return Constraint.ALL.and(column, ValueSet.of(List.of(values)));
    }

    static List<String> shown(Table table) {
        return table.columns().stream()
                .filter(Column::isVisible)
                .map(Column::name)
                .toList();
    }

    static String typeOf(Table table, String column) {
        return Scans.column(table, column).type().toString();
    }

    /** The message of the failure, which must have this code. */
    static String failure(ErrorCode code, ThrowingCallable call) {
        SluiceException failure = catchThrowableOfType(SluiceException.class, call);
        assertThat(failure).isNotNull();
        assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
        return failure.getMessage();
    }

    private static final class TypeReader extends FromStringDeserializer<DataType> {
        private static final long serialVersionUID = 1L;

        TypeReader() {
            super(DataType.class);
        }

        @Override
        protected DataType _deserialize(String text, DeserializationContext context) {
            return DataType.parse(text);
        }
    }
}
