package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.sandbox.KafkaSandbox;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** The topic {@code events}: JSON records of ten fields, uncompressed, keyed by user. Each follows from its id. */
enum Events implements DataSet {
    JSON;

    static final String TOPIC = "events";
    static final int RECORDS = 3_000_000;
    static final int PARTITIONS = 4;

    private static final List<String> COUNTRIES = List.of("US", "CN", "IN", "BR", "DE", "JP", "FR", "NG");
    private static final List<String> DEVICES = List.of("phone", "tablet", "desktop");

    record Event(
            long id,
            String userId,
            String query,
            long pageViews,
            long cents,
            String country,
            String device,
            String url,
            boolean clicked,
            long durationMillis) {
        List<Object> values() {
            return List.of(id, userId, query, pageViews, cents / 100.0, country, device, url, clicked, durationMillis);
        }

        int partition() {
            return Utils.toPositive(Utils.murmur2(userId.getBytes(UTF_8))) % PARTITIONS;
        }

        String json() {
            return "{\"id\":" + id + ",\"user_id\":\"" + userId + "\",\"query\":\"" + query + "\",\"pv\":" + pageViews
                    + ",\"amount\":" + cents / 100.0 + ",\"country\":\"" + country + "\",\"device\":\"" + device
                    + "\",\"url\":\"" + url + "\",\"clicked\":" + clicked + ",\"duration_ms\":" + durationMillis + "}";
        }
    }

    static Event event(long id) {
        SplittableRandom random = new SplittableRandom(id);
        return new Event(
                id,
                "u" + random.nextInt(200_000),
                "term " + random.nextInt(5000),
                1 + random.nextInt(100),
                random.nextInt(100_000),
                COUNTRIES.get(random.nextInt(COUNTRIES.size())),
                DEVICES.get(random.nextInt(DEVICES.size())),
                "https://example.com/v/" + id,
                random.nextInt(4) == 0,
                random.nextInt(600_000));
    }

    static Stream<Event> all() {
        return LongStream.range(0, RECORDS).mapToObj(Events::event);
    }

    @Override
    public String description() {
        return "3,000,000 JSON records in Kafka";
    }

    @Override
    public void load(Stores stores) {
        stores.kafka().createTopic(TOPIC, PARTITIONS);
        stores.kafka().produce(all().map(event -> KafkaSandbox.record(TOPIC, event.userId(), event.json())));
    }
}
