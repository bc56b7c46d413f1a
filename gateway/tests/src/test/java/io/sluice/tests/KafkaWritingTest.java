package io.sluice.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** SQL writes topics of one partition, and Kafka's own consumer reads them. The last test kills the gateway. */
@Timeout(90)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KafkaWritingTest {
    private static final KafkaSandbox KAFKA = KafkaSandbox.shared();
    private static final String NUMBERS = Sandbox.uniqueName("numbers");
    private static final int COUNT = 10_000;
    private static final Duration LIMIT = Duration.ofSeconds(4);

    /** How often a broker looks for transactions whose time is up. */
    private static final Duration SWEEP = Duration.ofSeconds(10);

    /** Goes on for far longer than a test, and writes a row now and then. */
    private static final String ENDLESS = "SELECT a.n FROM @ a, @ b, @ c WHERE MOD(a.n + b.n + c.n, 20) = 0";

    private static GatewayProcess gateway;
    private static ProcessHandle process;
    private static Connection connection;

    private final String topic = Sandbox.uniqueName("written");

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        KAFKA.createTopic(NUMBERS, 1);
        KAFKA.produce(
                NUMBERS,
                IntStream.range(0, COUNT).mapToObj(n -> "{\"n\":" + n + "}").toArray(String[]::new));
        Path file = Files.writeString(
                directory.resolve("sluice.yaml"), """
                schemas:
                  kafka: {type: kafka, bootstrap-servers: "%1$s", writable: true}
                  brief: {type: kafka, bootstrap-servers: "%1$s", writable: true, transaction-timeout: %2$ds}
                """.formatted(KAFKA.bootstrapServers(), LIMIT.toSeconds()));
        List<ProcessHandle> before = ProcessHandle.current().children().toList();
        gateway = new GatewayProcess(directory, "--config", file.toString());
        process = ProcessHandle.current()
                .children()
                .filter(child -> !before.contains(child))
                .findFirst()
                .orElseThrow();
        connection =
                DriverManager.getConnection("jdbc:sluice://" + gateway.address().getAuthority());
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    /** A # stands for this test's topic, and an @ for that of the numbers. */
    private String named(String sql) {
        return sql.replace("#", topic).replace("@", "kafka." + NUMBERS);
    }

    private long update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(named(sql));
        }
    }

    private String value(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(named(sql))) {
            assertThat(result.next()).isTrue();
            return result.getString(1);
        }
    }

    private void create(String first) {
        KAFKA.createTopic(topic, 1);
        KAFKA.produce(topic, first);
    }

    private KafkaConsumer<String, String> consumer(String isolation) {
        return new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        KAFKA.bootstrapServers(),
                        "isolation.level",
                        isolation,
                        "fetch.max.wait.ms",
                        10),
                new StringDeserializer(),
                new StringDeserializer());
    }

    private long end(String isolation) {
        try (KafkaConsumer<String, String> consumer = consumer(isolation)) {
            TopicPartition partition = new TopicPartition(topic, 0);
            return consumer.endOffsets(List.of(partition)).get(partition);
        }
    }

    private boolean isOpen() {
        return end("read_uncommitted") > end("read_committed");
    }

    private List<ConsumerRecord<String, String>> committed() {
        try (KafkaConsumer<String, String> consumer = consumer("read_committed")) {
            TopicPartition partition = new TopicPartition(topic, 0);
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            for (long end = end("read_committed"); consumer.position(partition) < end; ) {
                consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            }
            return records;
        }
    }

    private FutureTask<Long> startWriting(Statement statement, String schema) {
        FutureTask<Long> writing =
                new FutureTask<>(() -> statement.executeLargeUpdate(named("INSERT INTO " + schema + ".# " + ENDLESS)));
        new Thread(writing).start();
        await().atMost(Duration.ofSeconds(30)).until(this::isOpen);
        return writing;
    }

    @Test
    void anInferredFractionTakesMoreDecimalPlaces() throws SQLException {
        create("{\"price\":1.5,\"parts\":[0.5]}");
        update("INSERT INTO kafka.# VALUES (9.99, ARRAY[0.125]), (10, NULL)");
        assertThat(committed())
                .extracting(ConsumerRecord::value)
                .endsWith("{\"price\":9.99,\"parts\":[0.125]}", "{\"price\":10.0,\"parts\":null}");
        assertThat(new BigDecimal(value("SELECT price + parts[1] FROM kafka.# WHERE _offset = 1")))
                .isEqualByComparingTo("10.115");
    }

    @Test
    void insertsEachPartOfARecord() throws SQLException {
        create("{\"n\":0,\"city\":\"\"}");
        assertThat(update("""
                INSERT INTO kafka.# (n, city, _key, _partition, _timestamp, _headers)
                VALUES (1, '杭州', 'k', 0, TIMESTAMP '2020-01-01 00:00:00.123', ARRAY[ROW('host', X'6131')])""")).isEqualTo(1);
        assertThatThrownBy(() -> update("INSERT INTO kafka.# (n, _offset) VALUES (2, 5)"))
                .hasMessageContaining("_offset");

        ConsumerRecord<String, String> record = committed().get(1);
        assertThat(record.value()).isEqualTo("{\"n\":1,\"city\":\"杭州\"}");
        assertThat(record.key()).isEqualTo("k");
        assertThat(record.timestamp()).isEqualTo(1_577_836_800_123L);
        assertThat(record.headers().lastHeader("host").value()).isEqualTo("a1".getBytes(UTF_8));
    }

    @Test
    void copyingATopicIntoItselfEnds() throws SQLException {
        KAFKA.createTopic(topic, 1);
        assertThat(update("INSERT INTO kafka.# (_key_bytes, _value_bytes) SELECT _key_bytes, _value_bytes FROM @"))
                .isEqualTo(COUNT);
        assertThat(update("INSERT INTO kafka.# SELECT n FROM kafka.# UNION ALL SELECT -n FROM kafka.#"))
                .isEqualTo(2 * COUNT);
        assertThat(value("SELECT COUNT(*) FROM kafka.#")).isEqualTo(String.valueOf(3 * COUNT));
    }

    @Test
    void aFailureInTheLastRowLeavesNothing() throws SQLException {
        create("{\"n\":0}");
        assertThatThrownBy(() -> update("INSERT INTO kafka.# SELECT 1 + 0 * (1 / (n - " + (COUNT - 1) + ")) FROM @"))
                .hasMessageContaining("Nothing was written");
        try (PreparedStatement batch =
                connection.prepareStatement(named("INSERT INTO kafka.# (n, _partition) VALUES (1, ?)"))) {
            for (int partition : List.of(0, 0, 1)) {
                batch.setInt(1, partition);
                batch.addBatch();
            }
            assertThatThrownBy(batch::executeBatch).hasMessageContaining("_partition");
        }
        await().until(() -> !isOpen());
        assertThat(committed()).hasSize(1);
    }

    @Test
    void deletesKeysByTheirCurrentState() throws SQLException {
        KAFKA.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        update("INSERT INTO kafka.# (_key, _value) VALUES ('a', '{\"n\":1}'), ('b', '{\"n\":1}'), ('c', '{\"n\":1}')");
        update("UPSERT INTO kafka.# (_key, n) VALUES ('b', 2)");

        assertThat(update("DELETE FROM kafka.# WHERE _key = 'a'")).isEqualTo(1);
        assertThat(update("DELETE FROM kafka.# WHERE n = 1")).isEqualTo(1);
        assertThat(update("DELETE FROM kafka.# WHERE _key = 'a'")).isZero();

        assertThat(value("SELECT LISTAGG(_key) FROM TABLE(kafka.latest('#'))")).isEqualTo("b");
        assertThat(committed())
                .filteredOn(record -> record.value() == null)
                .map(ConsumerRecord::key)
                .containsExactly("a", "c");
    }

    @Test
    void createsATopicFromAQuery() throws SQLException {
        update(
                "CREATE TABLE kafka.# WITH (mode = 'latest', partitions = 1) AS SELECT n AS _key, n * 2 AS twice FROM @ WHERE n < 2");
        assertThat(update("DELETE FROM kafka.# WHERE _key = 0")).isEqualTo(1);

        assertThat(value("SELECT SUM(_key + twice) FROM kafka.#")).isEqualTo("3");
        assertThat(committed())
                .map(record -> record.key() + "=" + record.value())
                .containsExactly("0={\"twice\":0}", "1={\"twice\":2}", "0=null");
    }

    @Test
    void aCancelAborts() throws Exception {
        create("{\"n\":0}");
        try (Statement statement = connection.createStatement()) {
            FutureTask<Long> writing = startWriting(statement, "kafka");
            statement.cancel();
            assertThatThrownBy(writing::get)
                    .cause()
                    .hasFieldOrPropertyWithValue("SQLState", "57014")
                    .hasMessageContaining("Nothing was written");
        }
        await().until(() -> !isOpen());
        assertThat(committed()).hasSize(1);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void theBrokerAbortsTheWriteOfAKilledGateway() throws Exception {
        create("{\"n\":0}");
        update("INSERT INTO brief.# VALUES (1)");
        FutureTask<Long> writing = startWriting(connection.createStatement(), "brief");
        assertThat(process.destroyForcibly()).isTrue();
        process.onExit().join();
        KAFKA.produce(topic, "{\"n\":2}");
        assertThat(committed()).hasSize(2);

        await().atMost(LIMIT.plus(SWEEP).plusSeconds(5)).until(() -> !isOpen());

        assertThat(committed()).map(ConsumerRecord::value).containsExactly("{\"n\":0}", "{\"n\":1}", "{\"n\":2}");
        // Sluice's driver can go on trying to learn the outcome.
        writing.cancel(true);
    }
}
