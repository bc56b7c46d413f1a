package io.sluice.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.conformance.TableConformance;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Nested;

/** The shared suite over a log with committed and aborted transactions, tombstones and times out of order. */
class TopicConformanceTest {
    @Nested
    class Log extends TableConformance {
        @Override
        protected Fixture createFixture() {
            return fixture("log");
        }
    }

    @Nested
    class Latest extends TableConformance {
        @Override
        protected Fixture createFixture() {
            return fixture("latest");
        }
    }

    private static TableConformance.Fixture fixture(String mode) {
        KafkaSandbox kafka = KafkaSandbox.shared();
        String topic = Sandbox.uniqueName("conformance");
        kafka.createTopic(topic, 3);
        Random random = new Random(7);
        List<List<Object>> log = new ArrayList<>();
        Map<String, List<Object>> latest = new TreeMap<>();
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            for (int transaction = 0; transaction < 8; transaction++) {
                boolean commits = transaction % 3 != 1;
                producer.beginTransaction();
                for (int index = 0; index < 60; index++) {
                    String key = "k" + random.nextInt(150);
                    long time = transaction * 20L + random.nextInt(60);
                    Long number = random.nextInt(8) == 0 ? null : (Long) (long) random.nextInt(40);
                    byte[] value = number == null ? null : ("{\"n\":" + number + "}").getBytes(UTF_8);
                    var unused = producer.send(new ProducerRecord<>(topic, null, time, key.getBytes(UTF_8), value));
                    if (commits) {
                        List<Object> row = Arrays.asList(key, time, number);
                        log.add(row);
                        latest.put(key, number == null ? null : row);
                    }
                }
                producer.flush();
                if (commits) {
                    producer.commitTransaction();
                } else {
                    producer.abortTransaction();
                }
            }
        }
        latest.values().removeIf(row -> row == null);
        KafkaSource source = new KafkaSource(
                "kafka",
                BrokerTestBase.configuration(
                        "{bootstrap-servers: '%s', include: [%s], tables: {%2$s: {mode: %s, partitioner: murmur2, max-timestamp-skew: PT0.06S}}}"
                                .formatted(kafka.bootstrapServers(), topic, mode)));
        BrokerTestBase.eventually(
                () -> source.cluster.snapshot(topic).partitions().stream().allMatch(bounds -> bounds.heldBack() == 0));
        return new TableConformance.Fixture(
                source,
                topic,
                List.of("_key", "_timestamp", "n"),
                mode.equals("log") ? log : List.copyOf(latest.values()));
    }
}
