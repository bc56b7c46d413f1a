package io.sluice.engine;

import static io.sluice.engine.Bounds.assertFails;
import static io.sluice.engine.Bounds.eventually;
import static io.sluice.engine.Bounds.generated;
import static io.sluice.engine.Bounds.start;
import static io.sluice.engine.MemorySource.row;
import static io.sluice.engine.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Waiting for a place, and being stopped. */
@Timeout(60)
class QueueTest {
    private static final String ENDLESS = "SELECT SUM(n) FROM endless";

    private final MemorySource source = new MemorySource()
            .add("few", List.of("*n BIGINT"), generated(1000, n -> row(n)))
            .add("many", List.of("n BIGINT"), generated(100_000, n -> row(n)))
            .add("endless", List.of("n BIGINT"), generated(Integer.MAX_VALUE, n -> row(n)));

    private final Engine engine = new Engine(
            Map.of("memory", source),
            new EngineOptions(null, 2, 64 << 20, Duration.ofMinutes(1), AccessPolicy.ALLOW_ALL)
                    .with(EngineOptions.Spilling.DEFAULT, new EngineOptions.Queueing(2, 2)));
    private final Session ana = engine.openSession(new Principal("ana"));
    private final Session bob = engine.openSession(new Principal("bob"));

    @AfterEach
    void leavesNothing() {
        engine.close();
        eventually(() -> source.openReaders.get() == 0 && engine.reservedBytes() == 0 && engine.spilledBytes() == 0);
    }

    private boolean is(Query query, String condition) {
        return !rows(ana, "SELECT 1 FROM system.queries WHERE id = ? AND " + condition, query.id())
                .isEmpty();
    }

    private Query started(Session session, String sql, String condition) {
        Query query = start(session, sql);
        eventually(() -> is(query, condition));
        return query;
    }

    private Query running(String sql) {
        return started(ana, sql, "rows_read > 100000");
    }

    @Test
    void largeQueriesTakeTurnsByUserAndSmallOnesDoNotWait() {
        Query first = running(ENDLESS);
        Query second = running(ENDLESS);
        Query third = started(ana, "SELECT COUNT(*) FROM few a, few b", "state = 'queued'");
        Query other = started(bob, ENDLESS, "state = 'queued' AND rows_read = 0");
        assertThat(rows(bob, "SELECT n FROM few WHERE n = 7")).hasToString("[[7]]");
        assertThat(rows(bob, "SELECT n FROM endless LIMIT 2")).hasSize(2);
        assertFails(ErrorCode.TOO_BUSY, "2 are queued", () -> rows(bob, ENDLESS));

        first.close();
        eventually(() -> is(other, "rows_read > 0"));
        assertThat(is(third, "state = 'queued'")).isTrue();
        second.close();
        assertThat(rows(third)).hasToString("[[1000000]]");
    }

    @Test
    void aQueuedQueryCanBeKilledOrTimeOut() {
        running(ENDLESS);
        running(ENDLESS);
        Query queued = started(bob, ENDLESS, "state = 'queued'");
        rows(bob, "KILL QUERY '" + queued.id() + "'");
        assertFails(ErrorCode.CANCELLED, "killed", () -> rows(queued));
        rows(bob, "SET query_timeout = '1s'");
        assertFails(ErrorCode.CANCELLED, "still queued", () -> rows(bob, ENDLESS));
    }

    @Test
    void aQueryThatWaitsForItsClientGivesUpItsPlaceAndGoesOnLater() {
        Query paused = started(ana, "SELECT n FROM many ORDER BY -n", "rows_read = 100000");
        running("SELECT n FROM endless");
        assertThat(rows(bob, "SELECT COUNT(*) FROM many")).hasToString("[[100000]]");
        assertThat(rows(paused)).isEqualTo(generated(100_000, n -> row(99_999 - n)));
    }

    static List<String> endlessWork() {
        String slow = "CHAR_LENGTH(" + "REPLACE(".repeat(6) + "'aaa' || n" + ", 'a', 'aaaaaaaaaa')".repeat(6) + ")";
        return List.of(
                "SELECT COUNT(*) FROM many a, many b, many c WHERE a.n + b.n + c.n < 0",
                "SELECT n FROM endless ORDER BY -n",
                "SELECT n, COUNT(*) FROM endless GROUP BY n",
                "SELECT COUNT(*) FROM endless a JOIN endless b ON a.n = b.n",
                "SELECT SUM(m) FROM (SELECT MEDIAN(n) OVER (ORDER BY n) AS m FROM many)",
                "SELECT " + slow + " FROM many",
                "SELECT n FROM many WHERE " + slow + " < 0",
                Bounds.endlessToPlan());
    }

    @ParameterizedTest
    @MethodSource("endlessWork")
    void theTimeoutStopsEveryThread(String sql) {
        rows(ana, "SET query_timeout = '1s'");
        assertFails(ErrorCode.CANCELLED, "query_timeout", () -> rows(ana, sql));
        eventually(QueueTest::isIdle);
    }

    @Test
    void theTimeoutStopsASourceThatIsLearningATable() {
        String planned = "SELECT n FROM few WHERE n = 7";
        assertThat(rows(ana, planned)).hasSize(1);
        rows(ana, "SET query_timeout = '1s'");
        source.isEndlessToLearn = true;
        assertFails(ErrorCode.CANCELLED, "query_timeout", () -> rows(ana, planned));
        assertFails(ErrorCode.CANCELLED, "query_timeout", () -> rows(ana, "SELECT n FROM many"));
        eventually(QueueTest::isIdle);
    }

    @Test
    void aStatementCanBeKilledWhileItIsPrepared() {
        String sql = Bounds.endlessToPlan();
        CompletableFuture<Description> description = CompletableFuture.supplyAsync(() -> ana.describe(sql));
        String find = "SELECT id FROM system.queries WHERE sql LIKE 'WITH%'";
        eventually(() -> !rows(bob, find).isEmpty());
        rows(bob, "KILL QUERY '" + rows(bob, find).get(0).get(0) + "'");
        assertThat(description)
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .withMessageContaining("killed");
        eventually(QueueTest::isIdle);
    }

    @Test
    void planningDoesNotDependOnTheCallersStack() {
        CompletableFuture<Object> result = CompletableFuture.supplyAsync(
                () -> rows(ana, "SELECT n" + " + 1".repeat(300) + " FROM few WHERE n = 1"),
                work -> new Thread(null, work, "small", 200 << 10).start());
        assertThat(result.join()).hasToString("[[301]]");
    }

    @Test
    void aTabIsOneColumn() {
        assertFails(ErrorCode.UNKNOWN_COLUMN, "line 2, column 2:", () -> rows(ana, "SELECT\n\tnone_such FROM few"));
    }

    @Test
    void aChainThatCouldNotBeStoppedIsRefused() {
        assertFails(
                ErrorCode.LIMIT_EXCEEDED, "chain of operators", () -> rows(ana, "SELECT 1" + "+(1)".repeat(500_000)));
        assertFails(ErrorCode.LIMIT_EXCEEDED, "at most 5000 of", () -> rows(ana, "SELECT 1" + "+1".repeat(5001)));
        assertThat(rows(ana, "SELECT 1" + "+1".repeat(5000))).hasToString("[[5001]]");
    }

    private static boolean isIdle() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey().getName().equals("sluice-query"))
                .flatMap(thread -> Stream.of(thread.getValue()))
                .noneMatch(frame -> frame.getClassName().startsWith("io.sluice"));
    }
}
