package io.sluice.engine;

import static io.sluice.engine.MemorySource.row;
import static io.sluice.engine.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Statements as long as programs write them. Work that grew with the square of their length would not end in time. */
@Timeout(60)
class LargeStatementsTest {
    private static final int VALUES = 100_000;

    private static final Engine ENGINE = new Engine(
            Map.of(
                    "memory",
                    new MemorySource()
                            .add(
                                    "t",
                                    List.of("*id BIGINT", "name VARCHAR"),
                                    LongStream.range(0, 1000)
                                            .mapToObj(id -> row(id, "n" + id))
                                            .toList())),
            EngineOptions.defaults(null));

    private final Session session = ENGINE.openSession(Principal.ANONYMOUS);

    @AfterAll
    static void stop() {
        ENGINE.close();
    }

    private static String join(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    /** The source gives only the rows that a constraint allows, so the rows read show that it got one. */
    private void assertFindsAndReads(long count, String condition, Object... parameters) {
        try (Query query = session.execute(
                "SELECT COUNT(*) FROM t WHERE " + condition, Arrays.asList(parameters), OptionalLong.empty())) {
            assertThat(rows(query)).containsExactly(row(count));
            assertThat(rows(session, "SELECT rows_read FROM system.queries WHERE id = ?", query.id()))
                    .containsExactly(row(count));
        }
    }

    @Test
    void aListOfNumbersReachesTheScan() {
        assertFindsAndReads(500, "id IN (" + join(VALUES, ", ", n -> Integer.toString(2 * n)) + ")");
    }

    @Test
    void aListOfTextReachesTheScan() {
        assertFindsAndReads(500, "name IN (" + join(VALUES, ", ", n -> "'n" + 2 * n + "'") + ")");
    }

    @Test
    void aListOfParametersReachesTheScan() {
        assertFindsAndReads(
                500,
                "id IN (" + join(VALUES, ", ", n -> "?") + ")",
                LongStream.range(0, VALUES).mapToObj(n -> 2 * n).toArray());
    }

    @Test
    void aLongListKeepsTheRulesOfNullAndOfTypes() {
        String list = join(VALUES, ", ", n -> n + ".5");
        assertThat(rows(
                        session,
                        "SELECT id IN (%1$s, 1), id NOT IN (%1$s, NULL, id * 2), name || '' NOT IN (%2$s) FROM t WHERE id < 2 ORDER BY id"
                                .formatted(list, join(50, ", ", n -> "'n" + (n + 1) + "'"))))
                .containsExactly(row(false, false, true), row(true, null, false));
    }

    @Test
    void aLongListOfRows() {
        assertThat(rows(
                        session,
                        "SELECT COUNT(*) FROM t WHERE (id, name) IN ("
                                + join(10_000, ", ", n -> "(" + n + ", 'n" + n % 100 + "')") + ")"))
                .containsExactly(row(100L));
    }

    @Test
    void aChainOfAlternativesReachesTheScan() {
        assertFindsAndReads(500, join(1000, " OR ", n -> "id = " + 2 * n));
    }

    @Test
    void chainsOfOtherConditions() {
        assertThat(rows(
                        session,
                        "SELECT COUNT(*) FROM t WHERE "
                                + join(1000, " OR ", n -> "(id = " + n + " AND name = 'n" + n % 10 + "')")))
                .containsExactly(row(10L));
        assertThat(rows(
                        session,
                        "SELECT COUNT(*) FROM t WHERE " + join(1000, " OR ", n -> "name LIKE '%n" + 2 * n + "'")))
                .containsExactly(row(500L));
        assertThat(rows(session, "SELECT COUNT(*) FROM t WHERE " + join(1000, " AND ", n -> "id <> " + 2 * n)))
                .containsExactly(row(500L));
    }

    @Test
    void deeplyNestedCalls() {
        String calls = "UPPER(".repeat(80) + "name" + ")".repeat(80) + " || 'x'".repeat(200);
        String sum = "DATE '2024-01-01'" + " + 1".repeat(200) + " - DATE '2024-01-01'" + " + id".repeat(100);
        assertThat(rows(session, "SELECT LENGTH(" + calls + "), " + sum + " FROM t WHERE id = 1"))
                .containsExactly(row(202L, 300L));
    }

    @Test
    void aThousandColumns() {
        assertThat(rows(
                        session,
                        "SELECT * FROM (SELECT " + join(1000, ", ", n -> "id + " + n + " AS c" + n)
                                + " FROM t) WHERE c1 = 1"))
                .containsExactly(
                        LongStream.range(0, 1000).<Object>mapToObj(n -> n).toList());
    }
}
