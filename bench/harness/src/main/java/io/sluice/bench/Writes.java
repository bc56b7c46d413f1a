package io.sluice.bench;

import com.google.common.io.Closer;
import com.google.errorprone.annotations.FormatMethod;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;

/** Writes and live queries, each beside the plain program that does the same. A failure costs one line. */
final class Writes {
    static final String NAME = "write";
    static final String KAFKA = "write-kafka";
    static final String HBASE = "write-hbase";
    static final List<String> NAMES = List.of(NAME, KAFKA, HBASE);
    static final String SLUICE = "Sluice";
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int RECORDS = 1_000_000;
    private static final int ROWS = 100_000;
    private static final int WARM_UPS = 2;
    private static final int CALLS_IN_A_TURN = 25;
    private static final int TURNS_IN_A_ROUND = 8;
    private static final double NEAR_PLAIN = 1.5;
    private static final double HALF = 0.5;
    private static final double STREAM_MILLIS = 20;

    private final double scale;
    private final int rounds;
    private final String javaOptions;
    private final StringJoiner bulk = new StringJoiner("\n")
            .add("| Work | Sluice | Peer | Its time | Sluice's time ÷ peer's | Target |")
            .add("|---|--:|---|--:|--:|---|");
    private final StringJoiner single = new StringJoiner("\n")
            .add("| Work | Client | Median | p99 | Target |")
            .add("|---|---|--:|--:|---|");
    private boolean hasFailed;

    Writes(double scale, int rounds, String javaOptions) {
        this.scale = scale;
        this.rounds = rounds;
        this.javaOptions = javaOptions;
    }

    boolean hasFailed() {
        return hasFailed;
    }

    /** Returns the tables. Only one store runs at a time. */
    String run(List<String> names) throws Exception {
        if (names.contains(NAME) || names.contains(KAFKA)) {
            measureKafka();
        }
        if (names.contains(NAME) || names.contains(HBASE)) {
            measureHBase();
        }
        return bulk + "\n\n" + single + "\n";
    }

    private void measureKafka() throws Exception {
        try (Stores stores = new Stores(true);
                Closer closer = Closer.create()) {
            int records = (int) (RECORDS * scale);
            KafkaWrites kafka = new KafkaWrites(stores, closer, records);
            StreamDelay streams = new StreamDelay(stores, closer);
            try (JdbcServer server = JdbcServer.sluice(stores, javaOptions)) {
                Connection sluice = connect(server);
                bulk(
                        "Kafka: `INSERT ... SELECT` of " + count(records) + " records",
                        NEAR_PLAIN,
                        () -> kafka.copy(sluice));
                single("Kafka: `INSERT` of one row", 0, () -> kafka.singleRows(sluice));
                single("`SELECT STREAM`: from `send` to the row", STREAM_MILLIS, () -> streams.start(server));
            }
        }
    }

    private void measureHBase() throws Exception {
        try (Stores stores = new Stores(true);
                Closer closer = Closer.create()) {
            int rows = (int) Math.min(ROWS * scale, Users.ROWS);
            HBaseWrites hbase = new HBaseWrites(stores, closer, rows);
            try (JdbcServer server = JdbcServer.sluice(stores, javaOptions)) {
                Connection sluice = connect(server);
                for (String verb : List.of("UPSERT", "INSERT")) {
                    bulk(
                            "HBase: `" + verb + " ... SELECT` of " + count(rows) + " rows",
                            NEAR_PLAIN,
                            () -> hbase.copy(sluice, verb));
                }
                bulk(
                        "HBase: " + count(rows) + " prepared `UPSERT`s in batches of " + count(HBaseWrites.BATCH),
                        HALF,
                        () -> hbase.batches(sluice));
                single("HBase: `UPSERT` of one row", 0, () -> hbase.singleRows(sluice));
            }
        }
    }

    private static Connection connect(JdbcServer server) {
        return SluicePeer.withoutCache(server.connect(JdbcServer.Driver.SLUICE));
    }

    private void bulk(String work, double target, Callable<Turns> turns) {
        Map<String, Timing> times = time(work, bulk, () -> turns.call().time(WARM_UPS, rounds, 1));
        Timing own = times.get(SLUICE);
        times.forEach((peer, other) -> {
            if (own != null && !peer.equals(SLUICE)) {
                double ratio = own.millis() / other.millis();
                add(
                        bulk,
                        "| %s | %,.0f ms | %s | %,.0f ms | %.2f | At most %.1f: %s |",
                        work,
                        own.millis(),
                        peer,
                        other.millis(),
                        ratio,
                        target,
                        verdict(ratio <= target));
            }
        });
    }

    private void single(String work, double target, Callable<Turns> turns) {
        int count = (int) Math.ceil(TURNS_IN_A_ROUND * rounds * Math.min(1, Math.sqrt(scale)));
        time(work, single, () -> turns.call().time(count, count, CALLS_IN_A_TURN))
                .forEach((client, time) -> add(
                        single,
                        "| %s | %s | %.2f ms | %.2f ms | %s |",
                        work,
                        client,
                        time.millis(),
                        time.p99Millis(),
                        target == 0 || !client.startsWith(SLUICE)
                                ? ""
                                : "p99 under " + Math.round(target) + " ms: " + verdict(time.p99Millis() < target)));
    }

    private Map<String, Timing> time(String work, StringJoiner table, Callable<Map<String, Timing>> measure) {
        try {
            return measure.call();
        } catch (Exception failure) {
            hasFailed = true;
            add(table, "| %s | failed |", work);
            System.err.println(failure);
            return Map.of();
        }
    }

    @FormatMethod
    private static void add(StringJoiner table, String format, Object... cells) {
        String line = String.format(Locale.ROOT, format, cells);
        System.err.println(line);
        table.add(line);
    }

    private static String verdict(boolean isMet) {
        return isMet ? "met" : "**missed**";
    }

    private static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
