package io.sluice.engine.execution;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.scan.QueryContext;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of a running query that its threads share with each other and with the sources. */
public final class QueryState implements QueryContext {
    private static final int MAX_WARNINGS = 100;

    private final Settings settings;
    private final int parallelism;
    private final Map<Object, Supplier<Object>> pinned = new ConcurrentHashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final LongAdder rowsRead = new LongAdder();
    private final LongAdder bytesRead = new LongAdder();
    private final AtomicReference<@Nullable SluiceException> end = new AtomicReference<>();

    private final Stopwatch working = Stopwatch.createStarted();

    public QueryState(Settings settings, int parallelism) {
        this.settings = settings;
        this.parallelism = parallelism;
    }

    public Settings settings() {
        return settings;
    }

    @Override
    public int parallelism() {
        return parallelism;
    }

    @Override
    public boolean readsUncommitted() {
        return settings.readsUncommitted();
    }

    @Override
    public <T> T pin(Object key, Class<T> type, Supplier<T> value) {
        // The value is computed outside the map's lock, since it calls the store and can pin others.
        return type.cast(pinned.computeIfAbsent(key, absent -> Suppliers.<Object>memoize(value::get))
                .get());
    }

    @Override
    public void countRead(long rows, long bytes) {
        rowsRead.add(rows);
        bytesRead.add(bytes);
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

    @Override
    public void checkCancelled() {
        if (end.get() == null && workingTime().compareTo(settings.queryTimeout()) > 0) {
            stop(new SluiceException(
                    ErrorCode.CANCELLED,
                    "The query ran for longer than its query_timeout of "
                            + settings.queryTimeout().toMillis() + " ms. To allow more: SET query_timeout = '1h'"));
        }
        SluiceException reason = end.get();
        if (reason != null) {
            throw reason;
        }
    }

    /** Makes every thread of the query stop at its next check. Returns the first reason that was given. */
    public SluiceException stop(SluiceException reason) {
        pinned.clear();
        return Objects.requireNonNullElse(end.compareAndExchange(null, reason), reason);
    }

    /** The time that a query waits for its client does not count towards its timeout. */
    public synchronized void setWaitingForClient(boolean waiting) {
        if (waiting && working.isRunning()) {
            working.stop();
        } else if (!waiting && !working.isRunning()) {
            working.start();
        }
    }

    private synchronized Duration workingTime() {
        return working.elapsed();
    }
}
