package io.sluice.engine;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the operator sets for all sessions.
 *
 * @param defaultSchema null for the first schema
 * @param parallelism how many threads work on each step of a query
 * @param memoryBytes what all running queries together may hold
 * @param queryTimeout how long a query may work, not counting waits for its client, until a session sets its own
 */
public record EngineOptions(
        @Nullable String defaultSchema,
        int parallelism,
        long memoryBytes,
        Duration queryTimeout,
        AccessPolicy accessPolicy) {
    public static EngineOptions defaults(@Nullable String defaultSchema) {
        Runtime runtime = Runtime.getRuntime();
        return new EngineOptions(
                defaultSchema,
                runtime.availableProcessors(),
                runtime.maxMemory() / 2,
                Duration.ofMinutes(10),
                AccessPolicy.ALLOW_ALL);
    }
}
