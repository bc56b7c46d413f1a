package io.sluice.engine.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Traces;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Meters;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class TallyTest {
    private final SluiceException ended = new SluiceException(ErrorCode.CANCELLED, "Ended");

    private final Resources resources = Resources.start(EngineOptions.defaults(null));
    private final Meters meters = resources.tally();

    @AfterEach
    void close() {
        resources.close();
    }

    private QueryState newQuery() {
        return resources.newQuery(Settings.defaults(Duration.ofMinutes(1)), "ana");
    }

    private QueryState largeQuery() {
        QueryState query = newQuery();
        query.countMade(1_000_000);
        return query;
    }

    @Test
    void aQuerysThreadsNameItForTheLog() {
        QueryState query = newQuery();
        assertThat(CompletableFuture.supplyAsync(Traces::query, query.threads()).join())
                .isEqualTo(query.id());
    }

    @Test
    void spilledBytesStayCountedWhenTheirFileIsGone() {
        QueryState query = newQuery();
        query.disk().open().append(ByteBuffer.allocate(100));
        assertThat(meters.load().spillBytes()).isEqualTo(100);
        query.stop(ended);
        assertThat(meters.load().spillBytes()).isZero();
        assertThat(meters.totals().bytesSpilled()).isEqualTo(100);
    }

    @Test
    void timeInTheQueueIsCountedUntilThereIsAPlace() throws InterruptedException {
        int places = meters.options().queueing().running();
        List<QueryState> running =
                Stream.generate(this::largeQuery).limit(places).toList();
        running.forEach(QueryState::proceed);
        QueryState last = largeQuery();
        CompletableFuture<Void> admitted = CompletableFuture.runAsync(last::proceed, last.threads());
        while (!last.isQueued()) {
            Thread.sleep(1);
        }
        Thread.sleep(20);
        assertThat(meters.load()).isEqualTo(new Meters.Load(places, 1, 0, places, 0, 0));

        running.get(0).stop(ended);
        admitted.join();
        assertThat(meters.load().queued()).isZero();
        assertThat(last.timeQueued())
                .isGreaterThanOrEqualTo(Duration.ofMillis(20))
                .isEqualTo(last.timeQueued());
    }
}
