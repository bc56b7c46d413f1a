package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.engine.Engine;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/** Two sessions of one engine, of which one runs what it can on Spark. */
final class BothEngines implements AutoCloseable {
    /** The rows, or the SQLSTATE of a failure. */
    record Answer(List<String> rows, List<String> warnings) {
        boolean wasTakenBack() {
            return warnings.stream().anyMatch(warning -> warning.contains("failed on Spark"));
        }
    }

    final Session local;
    final Session spark;
    private final Engine engine;

    BothEngines(Engine engine) {
        this.engine = engine;
        local = engine.openSession(new Principal("ana"));
        spark = engine.openSession(new Principal("ana"));
        answer(local, "SET engine = 'local'");
        answer(spark, "SET engine = 'spark'");
    }

    static Answer answer(Session session, String sql, Object... parameters) {
        List<String> rows = new ArrayList<>();
        try (Query query = session.execute(sql, Arrays.asList(parameters), OptionalLong.empty())) {
            for (Batch batch; (batch = query.poll(Duration.ofSeconds(1))) != null; ) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).toString());
                }
            }
            if (!sql.matches("(?s)EXPLAIN.*|.*ORDER BY[^()]*")) {
                Collections.sort(rows);
            }
            return new Answer(rows, query.warnings());
        } catch (SluiceException failure) {
            return new Answer(List.of("SQLSTATE " + failure.code().sqlState()), List.of(failure.getMessage()));
        }
    }

    String plan(String sql, Object... parameters) {
        return String.join("\n", answer(spark, "EXPLAIN " + sql, parameters).rows());
    }

    boolean usesSpark(String sql) {
        return plan(sql).contains("  Spark ");
    }

    /** Checks that both give one answer, and returns it as Spark's session got it. */
    Answer same(String sql, Object... parameters) {
        Answer actual = answer(spark, sql, parameters);
        assertThat(actual.rows())
                .as("%s%n%s", sql, actual.warnings())
                .isEqualTo(answer(local, sql, parameters).rows());
        return actual;
    }

    /** As {@link #same}, for a query that Spark must compute in full and with no failure. */
    List<String> sameOnSpark(String sql, Object... parameters) {
        assertThat(plan(sql, parameters)).contains("1 part on Spark").doesNotContain("In the gateway");
        Answer answer = same(sql, parameters);
        assertThat(answer.wasTakenBack()).as("%s%n%s", sql, answer.warnings()).isFalse();
        assertThat(answer.rows()).as("%s%n%s", sql, answer.warnings()).noneMatch(row -> row.startsWith("SQLSTATE"));
        return answer.rows();
    }

    @Override
    public void close() {
        engine.close();
    }
}
