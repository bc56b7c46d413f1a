package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Closer;
import io.sluice.bench.Events.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Writes of {@link Events} to Kafka. A committed reader checks every record. */
final class KafkaWrites {
    static final String PLAIN = "Plain producer";

    private static final String COPIES = "copies";
    private static final String TABLE = """
            copies: {format: json, key: {format: text}, columns: [
                {name: id, type: BIGINT}, {name: user_id, type: VARCHAR}, {name: query, type: VARCHAR},
                {name: pv, type: BIGINT}, {name: amount, type: 'DECIMAL(9,2)'}, {name: country, type: VARCHAR},
                {name: device, type: VARCHAR}, {name: url, type: VARCHAR}, {name: clicked, type: BOOLEAN},
                {name: duration_ms, type: BIGINT}]}""";
    private static final String COLUMNS = "_key, " + String.join(", ", Events.FIELDS);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Stores stores;
    private final Closer closer;
    private final Events events;
    private final KafkaConsumer<byte[], byte[]> checker;

    KafkaWrites(Stores stores, Closer closer, int records) {
        this.stores = stores;
        this.closer = closer;
        events = new Events("events", records);
        events.load(stores);
        stores.kafka().createTopic(COPIES, Events.PARTITIONS);
        stores.declareTopic(TABLE);
        checker = closer.register(consumer(stores, COPIES, Events.PARTITIONS));
    }

    static KafkaConsumer<byte[], byte[]> consumer(Stores stores, String topic, int partitions) {
        KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        stores.kafka().bootstrapServers(),
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        20_000,
                        "max.partition.fetch.bytes",
                        4_000_000,
                        "receive.buffer.bytes",
                        -1),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        consumer.assign(IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList());
        return consumer;
    }

    Turns copy(Connection sluice) {
        KafkaConsumer<byte[], byte[]> consumer = closer.register(consumer(stores, events.topic(), Events.PARTITIONS));
        KafkaProducer<byte[], byte[]> producer = closer.register(stores.kafka()
                .producer(Map.of("acks", "all", "batch.size", 256 << 10, "linger.ms", 5, "send.buffer.bytes", -1)));
        String sql = "INSERT INTO kafka.copies (%1$s) SELECT %1$s FROM kafka.events".formatted(COLUMNS);
        return new Turns()
                .add(Writes.SLUICE, number -> {
                    try (Statement statement = sluice.createStatement()) {
                        int count = statement.executeUpdate(sql);
                        return () -> count == events.records() && arrived(0, count);
                    }
                })
                .add(PLAIN, number -> {
                    consumer.assignment().forEach(partition -> consumer.seek(partition, 0));
                    read(consumer, events.records(), record -> {
                        // A record that fails is missed by the check.
                        var unused = producer.send(new ProducerRecord<>(COPIES, record.key(), record.value()));
                    });
                    producer.flush();
                    return () -> arrived(0, events.records());
                });
    }

    Turns singleRows(Connection sluice) throws SQLException {
        KafkaProducer<byte[], byte[]> producer =
                closer.register(stores.kafka().producer(Map.of("acks", "all", "linger.ms", 0)));
        PreparedStatement insert = sluice.prepareStatement(
                "INSERT INTO kafka.copies (" + COLUMNS + ") VALUES (?" + ", ?".repeat(Events.FIELDS.size()) + ")");
        return new Turns()
                .add(Writes.SLUICE, number -> {
                    Event event = Event.of(number);
                    insert.setString(1, Event.userId(event.user()));
                    int parameter = 2;
                    for (Object value : event.values()) {
                        insert.setObject(parameter++, value);
                    }
                    int count = insert.executeUpdate();
                    return () -> count == 1 && arrived(number, 1);
                })
                .add(PLAIN, number -> {
                    Event event = Event.of(number);
                    producer.send(new ProducerRecord<>(
                                    COPIES, event.key(), event.json().getBytes(UTF_8)))
                            .get();
                    return () -> arrived(number, 1);
                });
    }

    /** Whether the records since the last check are the events with these ids, each once. */
    private boolean arrived(int firstId, int count) {
        BitSet right = new BitSet();
        int found = read(checker, count, record -> {
            JsonNode row = parse(record.value());
            Event event = Event.of(row.path("id").asInt());
            List<Object> values = row.valueStream().map(KafkaWrites::valueOf).toList();
            right.set(event.id(), values.equals(event.values()) && Arrays.equals(record.key(), event.key()));
        });
        return found == count && right.get(firstId, firstId + count).cardinality() == count;
    }

    private static Object valueOf(JsonNode value) {
        if (value.isNumber()) {
            return value.isIntegralNumber() ? (Object) value.asLong() : (Object) value.asDouble();
        }
        return value.isBoolean() ? value.asBoolean() : value.asText();
    }

    static JsonNode parse(byte[] value) {
        try {
            return JSON.readTree(value);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Reads until it has that many records, or none has come for a while, and returns how many it read. */
    private static int read(
            KafkaConsumer<byte[], byte[]> consumer, int count, Consumer<ConsumerRecord<byte[], byte[]>> action) {
        int found = 0;
        for (long last = System.nanoTime(); found < count && System.nanoTime() - last < Writes.PATIENCE.toNanos(); ) {
            var records = consumer.poll(Duration.ofSeconds(1));
            records.forEach(action);
            found += records.count();
            last = records.isEmpty() ? last : System.nanoTime();
        }
        return found;
    }
}
