package io.sluice.kafka.client;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.sluice.api.SluiceException;
import io.sluice.api.scan.QueryContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.TopicPartition;

/** Waits until committed records can be read. A commit returns before its markers have reached the partitions. */
final class Visibility {
    /** How long another producer's transaction is given to end. Most are as short as a statement of one row. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Duration FIRST_PAUSE = Duration.ofNanos(200_000);
    private static final int MAX_REMEMBERED = 10_000;

    /** The offsets of a transaction's first and last record in a partition. */
    static final class Span {
        final long first;
        long last;

        Span(long first) {
            this.first = first;
            this.last = first;
        }
    }

    private final Cluster cluster;

    /** Where transactions begin that were waited for in vain, so that each delays only one statement. */
    private final Cache<TopicPartition, Long> obstacles =
            CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

    Visibility(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Never throws, because the records are committed whatever happens here. */
    void await(Map<TopicPartition, Span> written, QueryContext context) {
        Map<TopicPartition, Span> hidden = new HashMap<>(written);
        long start = System.nanoTime();
        try {
            for (long pause = FIRST_PAUSE.toNanos();
                    !hidden.isEmpty();
                    pause = Math.min(2 * pause, ProducerPool.CANCEL_CHECK_INTERVAL.toNanos())) {
                LockSupport.parkNanos(pause);
                Duration waited = Duration.ofNanos(System.nanoTime() - start);
                cluster.stableEnds(hidden.keySet(), "see the written records")
                        .forEach((partition, stable) -> hidden.computeIfPresent(
                                partition,
                                (same, span) -> isSettled(partition, span, stable, waited, context) ? null : span));
                if (!hidden.isEmpty()) {
                    context.checkCancelled();
                }
            }
        } catch (SluiceException e) {
            context.warnOnce("The rows are committed, but queries may not see them yet. " + e.getMessage());
        }
    }

    private boolean isSettled(TopicPartition partition, Span span, long stable, Duration waited, QueryContext context) {
        if (stable > span.last) {
            return true;
        }
        if (stable == span.first) {
            boolean isOverdue = waited.compareTo(cluster.settings.timeout()) > 0;
            if (isOverdue) {
                context.warnOnce("The rows are committed, but Kafka has yet to show them in topic '%s'"
                        .formatted(partition.topic()));
            }
            return isOverdue;
        }
        if (waited.compareTo(PATIENCE) < 0 && !Long.valueOf(stable).equals(obstacles.getIfPresent(partition))) {
            return false;
        }
        obstacles.put(partition, stable);
        context.warnOnce(
                "The rows are committed, but another open transaction holds back records of topic '%s' until it ends. See system.partitions"
                        .formatted(partition.topic()));
        return true;
    }
}
