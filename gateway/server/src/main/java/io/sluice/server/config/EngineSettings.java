package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.api.ByteSize;
import io.sluice.engine.EngineOptions;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code engine} section. A key that is left out is null, and has the engine's default. */
public record EngineSettings(
        @Nullable Duration queryTimeout,
        @Nullable Integer runningQueries,
        @Nullable Integer queuedQueries,
        @Nullable Integer parallelism,
        @Nullable Path spillDirectory,
        @Nullable Integer spillMb,
        @Nullable String cacheSize,
        @Nullable SparkSettings spark) {
    public static final EngineSettings DEFAULT = new EngineSettings(null, null, null, null, null, null, null, null);

    public EngineSettings {
        checkArgument(queryTimeout == null || !queryTimeout.isZero(), "query-timeout must be more than 0");
        checkArgument(runningQueries == null || runningQueries > 0, "running-queries must be more than 0");
        checkArgument(queuedQueries == null || queuedQueries >= 0, "queued-queries cannot be negative");
        checkArgument(parallelism == null || parallelism > 0, "parallelism must be more than 0");
        checkArgument(spillMb == null || spillMb >= 0, "spill-mb cannot be negative");
        long most = Runtime.getRuntime().maxMemory() / 5 * 2;
        checkArgument(
                cacheSize == null || bytesOf(cacheSize) <= most,
                "cache-size can be at most 2/5 of the heap, which is %sMB. JAVA_OPTS=-Xmx... sets the heap",
                most >> 20);
    }

    private static long bytesOf(String size) {
        return ByteSize.parse("cache-size", size);
    }

    public EngineOptions applyTo(EngineOptions defaults) {
        long cacheBytes = cacheSize == null ? defaults.cacheBytes() : bytesOf(cacheSize);
        return new EngineOptions(
                defaults.defaultSchema(),
                requireNonNullElse(parallelism, defaults.parallelism()),
                defaults.memoryBytes() - Math.max(0, cacheBytes - defaults.cacheBytes()),
                requireNonNullElse(queryTimeout, defaults.queryTimeout()),
                defaults.accessPolicy(),
                new EngineOptions.Spilling(
                        requireNonNullElse(spillDirectory, defaults.spilling().directory()),
                        spillMb == null ? defaults.spilling().diskBytes() : (long) spillMb << 20,
                        defaults.spilling().thresholdBytes()),
                new EngineOptions.Queueing(
                        requireNonNullElse(runningQueries, defaults.queueing().running()),
                        requireNonNullElse(queuedQueries, defaults.queueing().waiting())),
                cacheBytes,
                spark == null ? null : new EngineOptions.Spark(spark.newCluster(), spark.autoAboveRows()));
    }
}
