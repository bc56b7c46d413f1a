package io.sluice.spark.reader;

import com.google.common.base.Suppliers;
import io.sluice.api.scan.QueryContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;

/** One of Spark's tasks, as a table sees it. */
final class ReadingTask implements QueryContext {
    final LongAdder rows = new LongAdder();
    final LongAdder bytes = new LongAdder();
    private final TaskContext task = TaskContext.get();
    private final Map<Object, Supplier<Object>> pinned = new ConcurrentHashMap<>();
    private final boolean readsUncommitted;

    ReadingTask(boolean readsUncommitted) {
        this.readsUncommitted = readsUncommitted;
    }

    @Override
    public int parallelism() {
        return 1;
    }

    @Override
    public boolean readsUncommitted() {
        return readsUncommitted;
    }

    @Override
    public <T> T pin(Object key, Class<T> type, Supplier<T> value) {
        return type.cast(pinned.computeIfAbsent(key, absent -> Suppliers.<Object>memoize(value::get))
                .get());
    }

    @Override
    public void countRead(long moreRows, long moreBytes) {
        rows.add(moreRows);
        bytes.add(moreBytes);
    }

    /** Readers warn of columns that their table has gained, and this table is not the gateway's. */
    @Override
    public void warn(String message) {}

    @Override
    public void checkCancelled() {
        task.killTaskIfInterrupted();
    }
}
