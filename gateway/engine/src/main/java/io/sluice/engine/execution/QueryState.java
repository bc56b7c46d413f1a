package io.sluice.engine.execution;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Traces;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.DataCache;
import io.sluice.api.scan.QueryContext;
import io.sluice.engine.EngineOptions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of a running query that its threads share with each other and with the sources. */
public final class QueryState implements QueryContext {
    private static final int MAX_WARNINGS = 100;

    /** A query needs a place only once it has worked on this many rows, so a lookup never waits for one. */
    private static final long ROWS_OF_A_SMALL_QUERY = 50_000;

    /** How long a query keeps a place that others need while it waits for its client, in all. */
    private static final Duration IDLE_TIME_OF_A_PLACE = Duration.ofSeconds(1);

    private final String id =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    private final Settings settings;
    private final Resources resources;
    private final Memory memory;
    private final Memory memoryOfSources;
    private final Disk disk;
    private final Admission.Ticket ticket;
    private final Set<Consumer<SluiceException>> listeners = ConcurrentHashMap.newKeySet();
    private final LongAdder rowsMade = new LongAdder();
    private final Stopwatch idle = Stopwatch.createUnstarted();
    private final Pins pinned = new Pins();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final LongAdder rowsRead = new LongAdder();
    private final LongAdder bytesRead = new LongAdder();
    private final LongAdder hiddenRows = new LongAdder();
    private final LongAdder hiddenBytes = new LongAdder();

    private final LongAdder rowsCached = new LongAdder();
    private final LongAdder rowsSkipped = new LongAdder();
    private final AtomicReference<@Nullable SluiceException> end = new AtomicReference<>();

    private final Stopwatch working = Stopwatch.createStarted();
    private final Access access = new Access();
    private volatile Set<Constraint> streamStarts = Set.of(Constraint.ALL);
    private volatile long byteLimit = Long.MAX_VALUE;
    private volatile boolean isStream;

    QueryState(Settings settings, String user, Resources resources) {
        this.settings = settings;
        this.resources = resources;
        this.memory = resources.memory.share();
        this.memoryOfSources = memory.share();
        this.disk = new Disk(resources.options.spilling(), resources.diskBytes, resources.tally().bytesSpilled);
        this.ticket = resources.admission.newTicket(user);
    }

    public Memory memory() {
        return memory;
    }

    public Disk disk() {
        return disk;
    }

    public String id() {
        return id;
    }

    public Tally tally() {
        return resources.tally();
    }

    /** Only for a plan that was made for a cluster. */
    public EngineOptions.Spark spark() {
        return Objects.requireNonNull(resources.options.spark());
    }

    /** Asks the schema's store, once in a query. */
    public @Nullable String storeId(String schema) {
        Source source = Objects.requireNonNull(resources.sources.get(schema));
        return Strings.emptyToNull(pin(
                List.of(Source.class, schema),
                String.class,
                () -> source.storeId().orElse("")));
    }

    public Executor threads() {
        return work -> resources.threads.execute(() -> runAsItself(work));
    }

    /** What the work logs has this query's id. */
    private void runAsItself(Runnable work) {
        Traces.setQuery(id);
        try {
            work.run();
        } finally {
            Traces.setQuery(null);
        }
    }

    public Settings settings() {
        return settings;
    }

    @Override
    public int parallelism() {
        return resources.options.parallelism();
    }

    @Override
    public boolean readsUncommitted() {
        return settings.readsUncommitted();
    }

    @Override
    public <T> T pin(Object key, Class<T> type, Supplier<T> value) {
        return pinned.get(key, type, value);
    }

    @Override
    public void countRead(long rows, long bytes) {
        rowsRead.add(rows);
        bytesRead.add(bytes);
        checkBytesFetched();
    }

    private void checkBytesFetched() {
        if (byteLimit != Long.MAX_VALUE && bytesFetched() > byteLimit) {
            stop(new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    String.format(
                            Locale.ROOT,
                            "The query has read more than your role's limit of %,d bytes. Narrow it by key, partition or time",
                            byteLimit)));
        }
    }

    /** The query fails once it has fetched more than this from the sources. */
    public void limitBytesRead(long limit) {
        byteLimit = limit;
    }

    /** With what is read behind a {@link Barrier}, so not for the user. */
    public long rowsFetched() {
        return rowsRead.sum() + hiddenRows.sum();
    }

    /** With what is read behind a {@link Barrier}, so not for the user. */
    public long bytesFetched() {
        return bytesRead.sum() + hiddenBytes.sum();
    }

    public Access access() {
        return access;
    }

    /** Counts what is read behind a {@link Barrier}, for the limits alone. */
    void countHidden(long rows, long bytes) {
        rowsMade.add(rows);
        hiddenRows.add(rows);
        hiddenBytes.add(bytes);
        checkBytesFetched();
    }

    /** Counts what comes out of a {@link Barrier}, which is all that the user learns was read. */
    public void countShown(long rows) {
        rowsRead.add(rows);
        rowsMade.add(-rows);
        hiddenRows.add(-rows);
    }

    @Override
    public DataCache cache() {
        return settings.cache() ? resources.cache() : DataCache.NONE;
    }

    @Override
    public void countCached(long served, long skipped) {
        rowsCached.add(served);
        rowsSkipped.add(skipped);
    }

    @Override
    public boolean tryReserve(long bytes) {
        return memoryOfSources.tryReserve(bytes);
    }

    public long rowsCached() {
        return rowsCached.sum();
    }

    public long rowsSkipped() {
        return rowsSkipped.sum();
    }

    public long rowsRead() {
        return rowsRead.sum();
    }

    public long bytesRead() {
        return bytesRead.sum();
    }

    @Override
    public synchronized void warn(String message) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(message);
        }
    }

    public synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Cheap enough to call for each row. */
    @Override
    public void checkCancelled() {
        SluiceException reason = end.get();
        if (reason != null) {
            throw reason;
        }
    }

    boolean isStopped() {
        return end.get() != null;
    }

    /** Counts rows that come from no store, such as the pairs of a join. */
    public void countMade(long rows) {
        rowsMade.add(rows);
    }

    /** Called between batches. A query that has turned out to be large waits here for its place. */
    public void proceed() {
        if (!isStream && !ticket.isAdmitted() && rowsRead.sum() + rowsMade.sum() > ROWS_OF_A_SMALL_QUERY) {
            resources.admission.enter(ticket);
        }
        checkCancelled();
    }

    /** Lets a scan that would soon have to wait do so before it holds anything of its store. */
    public void expectRows(LongSupplier rows) {
        if (!isStream
                && !ticket.isAdmitted()
                && resources.admission.isFull()
                && rows.getAsLong() > ROWS_OF_A_SMALL_QUERY) {
            resources.admission.enter(ticket);
        }
        checkCancelled();
    }

    /** From now on the query has no timeout, and counts among the streams instead of the large queries. */
    public void becomeStream() {
        resources.streams.enter(this);
        isStream = true;
    }

    public boolean isStream() {
        return isStream;
    }

    public boolean isQueued() {
        return resources.admission.isWaiting(ticket);
    }

    /**
     * Frees what the query holds, and makes each of its threads stop at its next check. Returns the first reason that
     * was given.
     */
    public SluiceException stop(SluiceException reason) {
        SluiceException earlier = end.compareAndExchange(null, reason);
        if (earlier != null) {
            return earlier;
        }
        pinned.clear();
        resources.running.remove(this);
        resources.admission.close(ticket);
        resources.streams.leave(this);
        memory.close();
        listeners.forEach(listener -> listener.accept(reason));
        disk.close();
        return reason;
    }

    /** The listener is called at least once, unless the action that is returned has removed it. */
    public Runnable whenStopped(Consumer<SluiceException> listener) {
        listeners.add(listener);
        SluiceException reason = end.get();
        if (reason != null) {
            listener.accept(reason);
        }
        return () -> listeners.remove(listener);
    }

    /** The time that a query waits for its client does not count towards its timeout. */
    public synchronized void setWaitingForClient(boolean waiting) {
        if (waiting == working.isRunning()) {
            (waiting ? working : idle).stop();
            (waiting ? idle : working).start();
        }
    }

    /** With the time in the queue. */
    public synchronized Duration timeNotWaitingForClient() {
        return working.elapsed();
    }

    public Duration timeQueued() {
        return resources.admission.timeQueued(ticket);
    }

    /** Called by the clock, since the query's own threads may be blocked in a store or by its client. */
    void tick() {
        if (isOverTime()) {
            stop(new SluiceException(
                    ErrorCode.CANCELLED,
                    "The query " + (isQueued() ? "was still queued at" : "ran for longer than")
                            + " its query_timeout of " + settings.queryTimeout().toMillis()
                            + " ms. To allow more: SET query_timeout = '1h'"));
        } else if (ticket.isAdmitted() && resources.admission.hasWaiting() && takeIdleTime()) {
            resources.admission.leave(ticket);
        }
    }

    private synchronized boolean isOverTime() {
        return !isStream && working.elapsed().compareTo(settings.queryTimeout()) > 0;
    }

    private synchronized boolean takeIdleTime() {
        boolean tooLong = idle.isRunning() && idle.elapsed().compareTo(IDLE_TIME_OF_A_PLACE) > 0;
        if (tooLong) {
            idle.reset().start();
        }
        return tooLong;
    }

    /** Set at the top of a stream's plan, for the one scan that follows a log. */
    public void startStreamAt(Set<Constraint> starts) {
        streamStarts = starts;
    }

    public Set<Constraint> streamStarts() {
        return streamStarts;
    }
}
