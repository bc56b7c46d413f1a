package io.sluice.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.DataType;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.server.result.ValueText;
import io.sluice.server.session.Cursor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A line of JSON for each thing that happens. Every value is text, because a browser would round a number. */
final class EventResult implements ResultWriter {
    record Column(String name, String type) {}

    record Begin(String queryId, String kind, List<Column> columns) {}

    record Progress(String queryId, long rowsRead, long bytesRead) {}

    record End(
            String kind,
            long count,
            boolean more,
            long rowsRead,
            long bytesRead,
            List<String> warnings,
            @Nullable String schema,
            Map<String, String> settings) {}

    private final Reply reply;
    private final JsonGenerator json;
    private long rows;

    EventResult(Reply reply) throws IOException {
        this.reply = reply;
        json = reply.newGenerator();
        reply.setHeader("Content-Type", "application/x-ndjson");
    }

    @Override
    public boolean isEventful() {
        return true;
    }

    @Override
    public void progress(String queryId, Query.Progress progress) throws IOException {
        reply.writeLine(Map.of("progress", new Progress(queryId, progress.rowsRead(), progress.bytesRead())));
    }

    @Override
    public void begin(Cursor cursor) throws IOException {
        List<Column> columns = cursor.columns().stream()
                .map(column -> new Column(column.name(), column.type().toString()))
                .toList();
        reply.writeLine(Map.of("begin", new Begin(cursor.queryId(), ResultWriter.kindOf(cursor), columns)));
    }

    @Override
    public void rows(Batch batch, int count) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("rows");
        for (int row = 0; row < count; row++) {
            json.writeStartArray();
            for (Vector column : batch.columns()) {
                write(column, row);
            }
            json.writeEndArray();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
        rows += count;
    }

    private void write(Vector column, int row) throws IOException {
        if (column.isNull(row)) {
            json.writeNull();
        } else if (column instanceof BytesVector text && text.type().kind() == DataType.Kind.VARCHAR) {
            json.writeUTF8String(text.data(), text.start(row), text.length(row));
        } else {
            json.writeString(ValueText.of(column, row));
        }
    }

    @Override
    public void end(Cursor cursor, boolean more, Session session) throws IOException {
        Query.Progress progress = cursor.progress();
        reply.writeLine(Map.of(
                "end",
                new End(
                        ResultWriter.kindOf(cursor),
                        cursor.columns().isEmpty() ? cursor.updateCount() : rows,
                        more,
                        progress.rowsRead(),
                        progress.bytesRead(),
                        cursor.warnings(),
                        session.defaultSchema(),
                        session.settings())));
    }

    @Override
    public void fail(SluiceException failure) throws IOException {
        reply.writeLine(Reply.describe(failure));
    }
}
