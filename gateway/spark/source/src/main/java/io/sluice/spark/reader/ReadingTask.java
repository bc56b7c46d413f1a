package io.sluice.spark.reader;

import io.sluice.api.scan.QueryContext;
import io.sluice.engine.execution.Pins;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;

/** One of Spark's tasks, as a table sees it. */
final class ReadingTask implements QueryContext {
    final LongAdder rows = new LongAdder();
    final LongAdder bytes = new LongAdder();
    private final TaskContext task = TaskContext.get();
    private final Pins pinned = new Pins();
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
        return pinned.get(key, type, value);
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
