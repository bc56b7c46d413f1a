package io.sluice.demo;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Made-up users of a video site and their searches. They are the same on every run. */
public record SampleData(List<User> users, List<Search> searches) {
    public record User(String id, String name, String country, int age) {}

    /** A search that led to {@code pageViews} views. */
    public record Search(String userId, String query, int pageViews, String device) {}

    private static final List<String> NAMES = List.of(
            "Ada", "Bruno", "Chloé", "Deepa", "Emil", "Fatima", "Haruto", "Inês", "Jürgen", "Mei", "Noah", "Zoë");
    private static final List<String> COUNTRIES = List.of("US", "CN", "IN", "BR", "DE", "JP", "FR", "NG");
    private static final List<String> DEVICES = List.of("phone", "tv", "laptop");
    private static final List<String> QUERIES = List.of(
            "cat videos",
            "football highlights",
            "lo-fi beats",
            "红烧肉 做法",
            "sourdough bread",
            "learn guitar",
            "ラーメン",
            "chess openings",
            "yoga for beginners",
            "volcano eruption",
            "crème brûlée",
            "kafka tutorial");

    public static SampleData generate() {
        Random random = new Random(1);
        List<User> users = new ArrayList<>();
        for (int number = 1; number <= 1000; number++) {
            users.add(new User(
                    String.format(Locale.ROOT, "u%04d", number),
                    pick(NAMES, random),
                    pick(COUNTRIES, random),
                    16 + random.nextInt(60)));
        }
        List<Search> searches = new ArrayList<>();
        for (int number = 0; number < 50_000; number++) {
            searches.add(new Search(
                    pick(users, random).id(), pick(QUERIES, random), 1 + random.nextInt(20), pick(DEVICES, random)));
        }
        return new SampleData(List.copyOf(users), List.copyOf(searches));
    }

    /** Favours the first entries, so that rankings have something to show. */
    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(Math.min(random.nextInt(choices.size()), random.nextInt(choices.size())));
    }

    void load(Sandbox sandbox) {
        sandbox.kafka().createTopic("video_search_query", 4);
        sandbox.kafka()
                .produce(searches.stream()
                        .map(search -> KafkaSandbox.record(
                                "video_search_query",
                                search.userId(),
                                "{\"user_id\":\"" + search.userId() + "\",\"query\":\"" + search.query() + "\",\"pv\":"
                                        + search.pageViews() + ",\"device\":\"" + search.device() + "\"}")));
        sandbox.hbase().createTable("users");
        sandbox.hbase()
                .put(
                        "users",
                        users.stream()
                                .map(user -> HBaseSandbox.row(
                                        user.id(),
                                        "d:name",
                                        user.name(),
                                        "d:country",
                                        user.country(),
                                        "d:age",
                                        Integer.toString(user.age()))));
    }
}
