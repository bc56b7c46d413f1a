package io.sluice.server;

import com.google.common.collect.Comparators;
import io.sluice.server.http.Traffic;
import io.sluice.server.postgres.PostgresEndpoint;
import io.sluice.server.replica.Replicas;
import io.sluice.server.session.Sessions;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The time between the signal to stop and the end, in which clients finish or move. */
final class Drain {
    private static final Logger LOG = LoggerFactory.getLogger(Drain.class);

    /** For balancers to see that the replica is not ready. */
    private static final Duration NOTICE = Duration.ofSeconds(5);

    /** A balancer that still sends requests has not seen it, and a client whose reply was lost asks again in this time. */
    private static final Duration QUIET = Duration.ofSeconds(1);

    private static final Duration LAST_REPLIES = Duration.ofMillis(500);
    private static final long CHECK_MILLIS = 20;

    private final Sessions sessions;
    private final Traffic traffic;
    private final Optional<PostgresEndpoint> postgres;
    private final @Nullable Replicas replicas;

    Drain(Sessions sessions, Traffic traffic, Optional<PostgresEndpoint> postgres, @Nullable Replicas replicas) {
        this.sessions = sessions;
        this.traffic = traffic;
        this.postgres = postgres;
        this.replicas = replicas;
    }

    void run(Duration grace) throws InterruptedException {
        long start = System.nanoTime();
        traffic.drain();
        if (replicas != null) {
            replicas.drain();
            sessions.moveWhile(replicas::hasSuccessor);
        }
        boolean handsOver = replicas != null && replicas.hasSuccessor();
        if (!handsOver && isIdle(Duration.ZERO)) {
            return;
        }
        LOG.info("Stopping within {} s, once clients have finished. A second signal stops at once.", grace.toSeconds());
        if (handsOver) {
            await(start, Comparators.min(NOTICE, grace.dividedBy(3)), () -> false);
        }
        // Any sooner, and they would connect to this replica again.
        postgres.ifPresent(PostgresEndpoint::drain);
        if (!await(start, grace, () -> isIdle(handsOver ? QUIET : Duration.ZERO))) {
            LOG.warn(
                    "server.shutdown-grace has passed, so what still runs is cancelled. Open results: {}",
                    sessions.count().cursors());
        }
        if (replicas != null) {
            replicas.leave();
        }
        Thread.sleep(LAST_REPLIES.toMillis());
    }

    private boolean isIdle(Duration quiet) {
        return traffic.isQuietFor(quiet)
                && !sessions.haveWork()
                && !postgres.map(PostgresEndpoint::hasWork).orElse(false);
    }

    private boolean await(long start, Duration limit, BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0) {
                return false;
            }
            sessions.endStreams();
            Thread.sleep(CHECK_MILLIS);
        }
        return true;
    }
}
