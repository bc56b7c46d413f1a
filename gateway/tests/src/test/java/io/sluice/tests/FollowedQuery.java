package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.base.Stopwatch;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A running stream, whose rows a test takes as they come. */
final class FollowedQuery implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final Query query;
    private final Deque<String> rows = new ArrayDeque<>();

    FollowedQuery(Session session, String sql, Object... parameters) {
        query = session.execute(sql, Arrays.asList(parameters), OptionalLong.empty());
    }

    /** So many rows, with commas between the cells, or fewer if the stream ends. */
    List<String> take(int count) {
        Stopwatch waited = Stopwatch.createStarted();
        for (Batch batch; rows.size() < count && (batch = query.poll(Duration.ofSeconds(1))) != null; ) {
            assertThat(waited.elapsed())
                    .as("the wait, with %d of %d rows", rows.size(), count)
                    .isLessThan(PATIENCE);
            for (int row = 0; row < batch.size(); row++) {
                rows.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining(",")));
            }
        }
        return Stream.generate(rows::remove).limit(Math.min(count, rows.size())).toList();
    }

    List<String> toTheEnd() {
        return take(Integer.MAX_VALUE);
    }

    SluiceException failure() {
        return catchThrowableOfType(SluiceException.class, this::toTheEnd);
    }

    @Override
    public void close() {
        query.close();
    }
}
