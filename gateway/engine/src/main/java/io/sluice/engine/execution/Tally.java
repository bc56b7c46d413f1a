package io.sluice.engine.execution;

import com.google.common.collect.Maps;
import io.sluice.api.Source;
import io.sluice.api.scan.DataCache;
import io.sluice.api.scan.QueryContext;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Meters;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** Counts the work of all queries as it happens. */
public final class Tally implements Meters {
    final LongAdder bytesSpilled = new LongAdder();

    private final Resources resources;
    private final Map<String, Source> sources;
    private final Map<String, CountingContext.Counts> reads;
    private final LongAdder rowsReturned = new LongAdder();
    private final LongAdder rowsWritten = new LongAdder();
    private final List<Consumer<Ended>> listeners = new CopyOnWriteArrayList<>();

    Tally(Resources resources, Map<String, Source> sources) {
        this.resources = resources;
        this.sources = Map.copyOf(sources);
        this.reads = Maps.toMap(sources.keySet(), schema -> new CountingContext.Counts());
    }

    /** Makes a context count for the schema of a table, whose name is {@code schema.table}. Both parts can have dots. */
    public QueryContext counting(String table, QueryContext context) {
        for (int dot = table.lastIndexOf('.'); dot > 0; dot = table.lastIndexOf('.', dot - 1)) {
            CountingContext.Counts counts = reads.get(table.substring(0, dot));
            if (counts != null) {
                return new CountingContext(context, counts);
            }
        }
        return context;
    }

    public void countReturned(long rows) {
        rowsReturned.add(rows);
    }

    public void countWritten(long rows) {
        rowsWritten.add(rows);
    }

    public void ended(Ended statement) {
        listeners.forEach(listener -> listener.accept(statement));
    }

    @Override
    public void whenEnded(Consumer<Ended> listener) {
        listeners.add(listener);
    }

    @Override
    public EngineOptions options() {
        return resources.options;
    }

    @Override
    public Load load() {
        int running = 0;
        int queued = 0;
        int streams = 0;
        for (QueryState query : resources.running) {
            if (query.isStream()) {
                streams++;
            } else if (query.isQueued()) {
                queued++;
            } else {
                running++;
            }
        }
        return new Load(
                running,
                queued,
                streams,
                resources.admission.placesTaken(),
                resources.reservedBytes(),
                resources.diskBytes());
    }

    @Override
    public Totals totals() {
        return new Totals(rowsReturned.sum(), rowsWritten.sum(), bytesSpilled.sum());
    }

    @Override
    public DataCache cache() {
        return resources.cache();
    }

    @Override
    public Map<String, Reads> reads() {
        return Maps.transformValues(reads, CountingContext.Counts::now);
    }

    @Override
    public Map<String, Map<String, Integer>> openResources() {
        return Maps.transformValues(sources, Source::openResources);
    }
}
