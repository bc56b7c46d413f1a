package io.sluice.engine;

import io.sluice.api.scan.DataCache;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an engine holds now, and has done since its start. It covers all users, and the rows that filters hid. */
public interface Meters {
    /**
     * What is in use at this moment.
     *
     * @param running statements that have not ended, apart from streams and those in the queue
     * @param placesTaken by large queries
     */
    record Load(int running, int queued, int streams, int placesTaken, long memoryBytes, long spillBytes) {}

    record Totals(long rowsReturned, long rowsWritten, long bytesSpilled) {}

    /** The rows include the cached ones, and not the skipped ones. */
    record Reads(long rows, long bytes, long rowsCached, long rowsSkipped) {}

    /**
     * A statement that has ended.
     *
     * @param kind null if it could not be planned
     * @param working the time that it waited neither for its client nor in the queue
     * @param activity costly, and only valid during the call
     */
    record Ended(
            @Nullable StatementKind kind,
            ActivityListener.Ending ending,
            Duration working,
            Duration queued,
            Supplier<ActivityListener.Activity> activity) {}

    EngineOptions options();

    Load load();

    Totals totals();

    DataCache cache();

    /** By schema. */
    Map<String, Reads> reads();

    /** Each schema's {@link io.sluice.api.Source#openResources}. */
    Map<String, Map<String, Integer>> openResources();

    /** The listener is called on the thread that ends a statement, so it must be quick and must not throw. */
    void whenEnded(Consumer<Ended> listener);
}
