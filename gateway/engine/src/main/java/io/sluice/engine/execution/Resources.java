package io.sluice.engine.execution;

import io.sluice.api.Source;
import io.sluice.api.Traces;
import io.sluice.api.scan.DataCache;
import io.sluice.engine.EngineOptions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** The memory, disk, threads and places that all queries share, and the clock that watches over them. */
public final class Resources implements AutoCloseable {
    /** Planning and expressions recurse over a statement. Only the part of a stack that is used takes memory. */
    private static final long STACK_BYTES = 32L << 20;

    private static final long TICK_MILLISECONDS = 50;

    /** For estimates, which hold nothing and start no thread. */
    static final Resources NONE = new Resources(EngineOptions.defaults(null), Map.of());

    final EngineOptions options;
    final Map<String, Source> sources;
    final Memory memory;
    final Admission admission;
    final OpenStreams streams;
    final AtomicLong diskBytes = new AtomicLong();
    final Set<QueryState> running = ConcurrentHashMap.newKeySet();

    /** Unbounded, because readers block on their stores, and a lookup must not queue behind a scan. */
    final ExecutorService threads = Executors.newCachedThreadPool(work -> thread("sluice-query", work));

    private final DataCache cache;
    private final Tally tally;
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(work -> thread("sluice-clock", work));

    private Resources(EngineOptions options, Map<String, Source> sources) {
        this.options = options;
        this.sources = sources;
        this.memory = new Memory(options.memoryBytes(), options.spilling().thresholdBytes());
        this.cache = new DataCache(options.cacheBytes());
        this.admission = new Admission(options.queueing());
        this.streams = new OpenStreams(options.memoryBytes());
        this.tally = new Tally(this, sources);
    }

    public static Resources start(EngineOptions options) {
        return start(options, Map.of());
    }

    /** Reads are counted for each of these sources. */
    public static Resources start(EngineOptions options, Map<String, Source> sources) {
        Resources resources = new Resources(options, sources);
        resources.watch();
        return resources;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task never fails, and ends with the clock.
    private void watch() {
        clock.scheduleWithFixedDelay(this::tick, TICK_MILLISECONDS, TICK_MILLISECONDS, TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            running.forEach(QueryState::tick);
        } catch (RuntimeException | Error e) {
            // A task that throws is never run again.
            LoggerFactory.getLogger(Resources.class).error("The clock of the queries missed a tick", Traces.forLog(e));
        }
    }

    private static Thread thread(String name, Runnable work) {
        Thread thread = new Thread(null, work, name, STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    }

    /** The caller stops the query in the end, which frees all that it holds. */
    public QueryState newQuery(Settings settings, String user) {
        QueryState query = new QueryState(settings, user, this);
        running.add(query);
        return query;
    }

    public Tally tally() {
        return tally;
    }

    public DataCache cache() {
        return cache;
    }

    public long reservedBytes() {
        return memory.used();
    }

    public long diskBytes() {
        return diskBytes.get();
    }

    @Override
    public void close() {
        clock.shutdownNow();
        threads.shutdown();
    }
}
