package io.sluice.server.api;

import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.server.session.Cursor;
import java.io.IOException;
import java.util.Locale;

/** Writes one statement's result to the reply, in one format. */
interface ResultWriter {
    static ResultWriter of(Input input, Reply reply) throws IOException {
        String format = input.option("format").orElse("json");
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "json" -> new JsonResult(reply);
            case "csv" -> new CsvResult(reply, false);
            case "exact-csv" -> new CsvResult(reply, true);
            case "events" -> new EventResult(reply);
            default -> throw Input.invalid("Unknown format " + format + ". It can be json, csv, exact-csv or events.");
        };
    }

    static String kindOf(Cursor cursor) {
        return cursor.kind().name().toLowerCase(Locale.ROOT);
    }

    /** Whether it has a place for progress and for an error. Only such a format is sent before there is much to send. */
    default boolean isEventful() {
        return false;
    }

    default void progress(String queryId, Query.Progress progress) throws IOException {}

    /** Only for a statement that has a result. */
    void begin(Cursor cursor) throws IOException;

    void rows(Batch batch, int count) throws IOException;

    /** Ends a result, of which the limit may have left {@code more} rows out. */
    void end(Cursor cursor, boolean more, Session session) throws IOException;

    /** Ends a result of which a part has been sent. */
    void fail(SluiceException failure) throws IOException;
}
