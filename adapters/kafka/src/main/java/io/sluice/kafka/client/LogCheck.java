package io.sluice.kafka.client;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Asks the brokers, for each query, for all that decides whether what is cached of a topic still holds. */
final class LogCheck {
    /** A compaction that has begun goes on after the policy is changed. */
    private static final Duration COMPACTION_TIME = Duration.ofMinutes(10);

    /** What the checks of one topic found. The lock guards the rest. */
    private static final class Checks {
        final ReentrantLock lock = new ReentrantLock();

        @Nullable Snapshot last;

        long begunNanos;

        @Nullable Snapshot lastChecked;

        @Nullable SluiceException outage;

        long outageNanos;
    }

    private final Cluster cluster;
    private final Cache<TopicId, Boolean> compacted =
            CacheBuilder.newBuilder().expireAfterWrite(COMPACTION_TIME).build();
    private final Map<String, Checks> byTopic = new ConcurrentHashMap<>();

    LogCheck(Cluster cluster) {
        this.cluster = cluster;
    }

    /**
     * The snapshot has no revision if something could not be checked, or if the topic may not be read. Queries that
     * arrive during one check share the next, which is as fresh as one of their own.
     */
    Snapshot snapshot(String name) {
        long asked = System.nanoTime();
        Checks checks = byTopic.computeIfAbsent(name, absent -> new Checks());
        try {
            checks.lock.lockInterruptibly();
        } catch (InterruptedException e) {
            throw cluster.failures.of(e, Cluster.reading(name));
        }
        try {
            if (checks.last != null && checks.begunNanos - asked > 0) {
                return checks.last;
            }
            // Queries that queued behind a cluster that is down share one timeout.
            if (checks.outage != null && checks.outageNanos - asked > 0) {
                throw checks.outage;
            }
            long begun = System.nanoTime();
            Snapshot now = check(name, checks.lastChecked);
            checks.last = now;
            checks.begunNanos = begun;
            checks.lastChecked = now.revision() == null ? checks.lastChecked : now;
            return now;
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.SOURCE_UNAVAILABLE && !e.equals(checks.outage)) {
                checks.outage = e;
                checks.outageNanos = System.nanoTime();
            }
            throw e;
        } finally {
            checks.lock.unlock();
        }
    }

    private Snapshot check(String name, @Nullable Snapshot earlier) {
        // A broker logs each request that it denies.
        Future<Config> pending = cluster.mayCheck(name) ? TopicFacts.askForSettings(cluster, name) : null;
        Cluster.Observation seen = cluster.observe(name);
        Snapshot now = seen.snapshot();
        if (!seen.mayCheck()) {
            return now;
        }
        Future<Config> settings = pending == null ? TopicFacts.askForSettings(cluster, name) : pending;
        String policy = valueOf(settings, TopicConfig.CLEANUP_POLICY_CONFIG, name);
        if (policy == null) {
            return now;
        }
        if (!policy.equals(TopicConfig.CLEANUP_POLICY_DELETE)) {
            compacted.put(now.topic(), true);
        }
        boolean isCompacted = compacted.getIfPresent(now.topic()) != null;
        long tombstoneMillis = Long.parseLong(
                Objects.requireNonNullElse(valueOf(settings, TopicConfig.DELETE_RETENTION_MS_CONFIG, name), "0"));
        Snapshot.Revision revision = earlier == null || wasCut(earlier, now) ? null : earlier.revision();
        return now.with(
                revision != null
                                && revision.isCompacted() == isCompacted
                                && revision.tombstoneMillis() == tombstoneMillis
                        ? revision
                        : new Snapshot.Revision(ThreadLocalRandom.current().nextLong(), isCompacted, tombstoneMillis));
    }

    void retain(Set<String> topics) {
        byTopic.keySet().retainAll(topics);
    }

    private @Nullable String valueOf(Future<Config> pending, String setting, String name) {
        try {
            ConfigEntry entry = cluster.await(pending, Cluster.reading(name)).get(setting);
            return entry == null ? null : entry.value();
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.CANCELLED) {
                throw e;
            }
            return null;
        }
    }

    /** Catches what no leader epoch shows, such as a broker that was restored from a copy of its disk. */
    private static boolean wasCut(Snapshot earlier, Snapshot now) {
        for (int partition = 0;
                partition
                        < Math.min(earlier.partitions().size(), now.partitions().size());
                partition++) {
            Snapshot.Bounds before = earlier.partitions().get(partition);
            Snapshot.Bounds after = now.partitions().get(partition);
            if (after.leaderEpoch() == before.leaderEpoch() && after.end() < before.end()) {
                return true;
            }
        }
        return false;
    }
}
