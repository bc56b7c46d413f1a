package io.sluice.engine;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the operator sets for all sessions.
 *
 * @param defaultSchema null for the first schema
 * @param parallelism how many threads work on each step of a query
 * @param memoryBytes what all running queries together may hold
 * @param queryTimeout how long a query may work, not counting waits for its client, until a session sets its own
 * @param cacheBytes what the sources together may keep between queries
 * @param spark null if every query runs in the gateway
 */
public record EngineOptions(
        @Nullable String defaultSchema,
        int parallelism,
        long memoryBytes,
        Duration queryTimeout,
        AccessPolicy accessPolicy,
        Spilling spilling,
        Queueing queueing,
        long cacheBytes,
        @Nullable Spark spark) {
    /** Each thread of each running query holds a reader and some batches, which cannot spill. */
    private static final long HEAP_PER_THREAD = 64L << 20;

    /**
     * Where rows go that do not fit in memory.
     *
     * @param diskBytes what all running queries together may write
     * @param thresholdBytes a step spills at this size even while memory is free
     */
    public record Spilling(Path directory, long diskBytes, long thresholdBytes) {
        /** The threshold keeps each array far from Java's limit, and each rehash too short to delay a cancel. */
        public static final Spilling DEFAULT =
                new Spilling(Path.of(System.getProperty("java.io.tmpdir")), 20L << 30, 1L << 30);
    }

    /** How many large queries work at once, and how many more may wait. */
    public record Queueing(int running, int waiting) {
        public static final Queueing DEFAULT =
                new Queueing(Math.max(4, Runtime.getRuntime().availableProcessors() / 2), 100);
    }

    /**
     * A cluster for large queries, which the engine closes.
     *
     * @param autoAboveRows a part of a query that reads more goes there by itself
     */
    public record Spark(SparkCluster cluster, long autoAboveRows) {}

    public EngineOptions(
            @Nullable String defaultSchema,
            int parallelism,
            long memoryBytes,
            Duration queryTimeout,
            AccessPolicy accessPolicy) {
        this(
                defaultSchema,
                parallelism,
                memoryBytes,
                queryTimeout,
                accessPolicy,
                Spilling.DEFAULT,
                Queueing.DEFAULT,
                defaultCacheBytes(),
                null);
    }

    /** The queries' half of the heap, the cache and the gateway's own 48 MB have to fit in the old generation. */
    private static long defaultCacheBytes() {
        long heap = Runtime.getRuntime().maxMemory();
        return Math.max(heap / 32, heap / 5 - (48L << 20));
    }

    public static EngineOptions defaults(@Nullable String defaultSchema) {
        Runtime runtime = Runtime.getRuntime();
        return new EngineOptions(
                defaultSchema,
                (int) Math.max(1, Math.min(runtime.availableProcessors(), runtime.maxMemory() / HEAP_PER_THREAD)),
                runtime.maxMemory() / 2,
                Duration.ofMinutes(10),
                AccessPolicy.ALLOW_ALL);
    }

    public EngineOptions with(AccessPolicy policy) {
        return new EngineOptions(
                defaultSchema, parallelism, memoryBytes, queryTimeout, policy, spilling, queueing, cacheBytes, spark);
    }

    public EngineOptions with(Spilling spilling, Queueing queueing) {
        return new EngineOptions(
                defaultSchema,
                parallelism,
                memoryBytes,
                queryTimeout,
                accessPolicy,
                spilling,
                queueing,
                cacheBytes,
                spark);
    }

    public EngineOptions with(Spark cluster) {
        return new EngineOptions(
                defaultSchema,
                parallelism,
                memoryBytes,
                queryTimeout,
                accessPolicy,
                spilling,
                queueing,
                cacheBytes,
                cluster);
    }
}
