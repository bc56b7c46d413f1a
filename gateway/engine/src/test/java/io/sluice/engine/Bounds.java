package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.time.Duration;
import java.util.AbstractList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of the engine's limits share. */
final class Bounds {
    private Bounds() {}

    /** Rows that take no memory until they are read. */
    static List<List<Object>> generated(int count, LongFunction<List<Object>> row) {
        return new AbstractList<>() {
            @Override
            public List<Object> get(int index) {
                return row.apply(index);
            }

            @Override
            public int size() {
                return count;
            }
        };
    }

    /** Each step reads the one before it twice, so the plan would scan the table {@code few} 2^39 times. */
    static String endlessToPlan() {
        return IntStream.range(1, 40)
                .mapToObj(n -> "t%d AS (SELECT a.n FROM t%d a JOIN t%d b ON a.n = b.n)".formatted(n, n - 1, n - 1))
                .collect(Collectors.joining(", ", "WITH t0 AS (SELECT n FROM few), ", " SELECT n FROM t39"));
    }

    static Query start(Session session, String sql) {
        return session.execute(sql, List.of(), OptionalLong.empty());
    }

    static void eventually(Callable<Boolean> condition) {
        eventually(Duration.ofSeconds(30), condition);
    }

    static void eventually(Duration patience, Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10)).atMost(patience).until(condition);
    }

    static void assertFails(ErrorCode code, String message, ThrowingCallable work) {
        assertThatThrownBy(work)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        SluiceException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
