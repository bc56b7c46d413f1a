package io.sluice.engine;

import static io.sluice.engine.Bounds.assertFails;
import static io.sluice.engine.Bounds.eventually;
import static io.sluice.engine.Bounds.generated;
import static io.sluice.engine.Bounds.start;
import static io.sluice.engine.MemorySource.row;
import static io.sluice.engine.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.batch.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The accounts of memory against a real heap: a JVM of 128 MB, which exits if it ever runs out. */
class SmallHeapTest {
    private static final int ROWS = 3_000_000;
    private static final int GROUPS = ROWS / 3;

    @Test
    void largeQueriesFinishOrFailAloneWhileOthersGetAnswers(@TempDir Path directory)
            throws IOException, InterruptedException {
        Path log = directory.resolve("log");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseParallelGC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapTest.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        boolean ended = child.waitFor(3, TimeUnit.MINUTES);
        child.destroyForcibly();
        assertThat(ended && child.exitValue() == 0).as(Files.readString(log)).isTrue();
    }

    public static void main(String[] arguments) {
        String large = "x".repeat(200_000);
        MemorySource source = new MemorySource()
                .add("t", List.of("n BIGINT", "k BIGINT"), generated(ROWS, n -> row(n, n * 736_879 % GROUPS)))
                .add("few", List.of("*n BIGINT"), generated(4000, n -> row(n)))
                .add("uneven", List.of("n BIGINT", "s VARCHAR"), generated(20_000, n -> row(n, n == 0 ? large : "")));
        try (Engine engine = new Engine(Map.of("memory", source), EngineOptions.defaults(null));
                Session session = engine.openSession(Principal.ANONYMOUS)) {
            together(
                    session,
                    () -> sortsAll(session),
                    () -> expect(
                            session,
                            "SELECT COUNT(*), MIN(c), MAX(c) FROM (SELECT k, COUNT(*) AS c FROM t GROUP BY k)",
                            GROUPS,
                            3,
                            3),
                    () -> expect(session, "SELECT COUNT(*) FROM t a JOIN t b ON a.n = b.k", ROWS),
                    () -> expect(session, "SELECT COUNT(DISTINCT 'key ' || k) FROM t", GROUPS),
                    () -> assertFails(
                            ErrorCode.OUT_OF_MEMORY, "one group", () -> rows(session, "SELECT ARRAY_AGG(n) FROM t")),
                    () -> assertFails(
                            ErrorCode.OUT_OF_MEMORY,
                            "one partition of a window",
                            () -> rows(session, "SELECT SUM(n) OVER (ORDER BY k) FROM t")));
            String repeated = "(SELECT s, f.n FROM uneven u JOIN few f ON u.n = f.n * 0 WHERE f.n < 1000)";
            expect(
                    session,
                    "SELECT SUM(CHAR_LENGTH(s || n)) FROM (SELECT * FROM " + repeated + " ORDER BY -n)",
                    200_002_890);
            String grown = "REPLACE(".repeat(5) + "'a' || n" + ", 'a', 'aaaaaaaaaa')".repeat(5);
            expect(session, "SELECT COUNT(DISTINCT " + grown + ") FROM few WHERE n < 2000", 2000);
            abandonedResults(session);
            assertFails(ErrorCode.OUT_OF_MEMORY, "Planning", () -> rows(session, Bounds.endlessToPlan()));
            expect(session, "SELECT COUNT(*) FROM few", 4000);
            eventually(() -> engine.reservedBytes() == 0 && engine.spilledBytes() == 0);
        }
    }

    private static void together(Session session, Runnable... work) {
        CompletableFuture<?> all = CompletableFuture.allOf(Stream.of(work)
                .map(one -> CompletableFuture.runAsync(one, task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new));
        eventually(Duration.ofMinutes(2), () -> {
            expect(session, "SELECT n FROM few WHERE n = 7", 7);
            return all.isDone();
        });
        all.join();
    }

    private static void expect(Session session, String sql, long... values) {
        assertThat(rows(session, sql)).as(sql).hasToString("[" + Arrays.toString(values) + "]");
    }

    private static void sortsAll(Session session) {
        long count = 0;
        try (Query query = start(session, "SELECT k, n FROM t ORDER BY k")) {
            for (Batch batch; (batch = query.poll(Duration.ofSeconds(1))) != null; count += batch.size()) {
                for (int row = 0; row < batch.size(); row++) {
                    if (!batch.column(0).get(row).equals((count + row) / 3)) {
                        throw new AssertionError("Out of order at row " + (count + row));
                    }
                }
            }
        }
        assertThat(count).isEqualTo(ROWS);
    }

    /** Clients that stop reading keep their rows in memory, until newer scans are refused. Lookups go on. */
    private static void abandonedResults(Session session) {
        List<Query> open = new ArrayList<>();
        for (int count = 0; count < 60; count++) {
            open.add(start(session, "SELECT n, '" + "x".repeat(200) + "' || k FROM t"));
            expect(session, "SELECT n FROM few WHERE n = 7", 7);
        }
        eventually(() -> rows(session, "SELECT 1 FROM system.queries WHERE state = 'queued'")
                .isEmpty());
        expect(session, "SELECT n FROM few WHERE n = 7", 7);
        open.forEach(Query::close);
    }
}
