package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The time from a producer's {@code send} until a waiting client has the row. Each client follows a topic of its own. */
final class StreamDelay {
    static final String PGJDBC = "Sluice, pgjdbc";
    static final String CONSUMER = "Plain consumer";

    private static final List<String> TOPICS = List.of("ticks_driver", "ticks_pgjdbc", "ticks_consumer");
    /** Lets the client and the gateway go back to waiting. */
    private static final int PAUSE_MILLIS = 3;

    private interface Follower {
        void follow(String topic, Consumer<Object> rows) throws SQLException;
    }

    private final Stores stores;
    private final KafkaProducer<byte[], byte[]> producer;
    private volatile boolean isOver;

    StreamDelay(Stores stores, Closer closer) {
        this.stores = stores;
        for (String topic : TOPICS) {
            stores.kafka().createTopic(topic, 1);
            stores.declareTopic(topic + ": {format: json, columns: [{name: n, type: BIGINT}]}");
        }
        producer = closer.register(stores.kafka().producer(Map.of("acks", "all", "linger.ms", 0)));
        closer.register(() -> isOver = true);
    }

    /** The streams end with the gateway. */
    Turns start(JdbcServer server) throws SQLException {
        Connection own = server.connect(JdbcServer.Driver.SLUICE);
        Connection postgres = DriverManager.getConnection("jdbc:" + server.postgresAddress(), "bench", "");
        postgres.setAutoCommit(false);
        return new Turns()
                .add(Writes.SLUICE, work(TOPICS.get(0), (topic, rows) -> query(own, topic, rows)))
                .add(PGJDBC, work(TOPICS.get(1), (topic, rows) -> query(postgres, topic, rows)))
                .add(CONSUMER, work(TOPICS.get(2), this::consume));
    }

    private Turns.Work work(String topic, Follower follower) {
        BlockingQueue<Object> rows = new LinkedBlockingQueue<>();
        Thread client = new Thread(() -> {
            try {
                follower.follow(topic, rows::add);
            } catch (SQLException failure) {
                rows.add(failure);
            }
        });
        client.setDaemon(true);
        client.start();
        return number -> {
            var unused = producer.send(new ProducerRecord<>(topic, ("{\"n\":" + number + "}").getBytes(UTF_8)));
            Object row = rows.poll(Writes.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            if (row instanceof SQLException failure) {
                throw failure;
            }
            return () -> {
                Thread.sleep(PAUSE_MILLIS);
                return row instanceof Long value && value == number;
            };
        };
    }

    private static void query(Connection connection, String topic, Consumer<Object> rows) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(100);
            try (ResultSet stream =
                    statement.executeQuery("SELECT STREAM n FROM kafka." + topic + " WHERE _offset >= 0")) {
                while (stream.next()) {
                    rows.accept(stream.getLong(1));
                }
            }
        }
    }

    private void consume(String topic, Consumer<Object> rows) {
        try (var consumer = KafkaWrites.consumer(stores, topic, 1)) {
            while (!isOver) {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> rows.accept(
                                KafkaWrites.parse(record.value()).path("n").asLong()));
            }
        }
    }
}
