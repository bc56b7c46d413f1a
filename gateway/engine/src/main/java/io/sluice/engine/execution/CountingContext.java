package io.sluice.engine.execution;

import io.sluice.api.scan.QueryContext;
import io.sluice.engine.Meters;
import java.util.concurrent.atomic.LongAdder;

/** The query as one schema's source sees it, so that what the source counts is also counted for that schema. */
record CountingContext(QueryContext query, Counts counts) implements ForwardingContext {
    static final class Counts {
        private final LongAdder rows = new LongAdder();
        private final LongAdder bytes = new LongAdder();
        private final LongAdder cached = new LongAdder();
        private final LongAdder skipped = new LongAdder();

        Meters.Reads now() {
            return new Meters.Reads(rows.sum(), bytes.sum(), cached.sum(), skipped.sum());
        }
    }

    @Override
    public void countRead(long rows, long bytes) {
        counts.rows.add(rows);
        counts.bytes.add(bytes);
        query.countRead(rows, bytes);
    }

    @Override
    public void countCached(long served, long skipped) {
        counts.cached.add(served);
        counts.skipped.add(skipped);
        query.countCached(served, skipped);
    }

    @Override
    public boolean tryReserve(long bytes) {
        return query.tryReserve(bytes);
    }

    @Override
    public void warn(String message) {
        query.warn(message);
    }

    @Override
    public void warnOnce(String message) {
        query.warnOnce(message);
    }
}
