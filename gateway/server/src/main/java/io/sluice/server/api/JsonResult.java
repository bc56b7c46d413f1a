package io.sluice.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.google.common.collect.Lists;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.engine.ResultColumn;
import io.sluice.server.result.JsonValues;
import io.sluice.server.result.ResultFiles;
import io.sluice.server.session.Cursor;
import java.io.IOException;
import java.util.List;

/** One array, with an object on each line. */
final class JsonResult extends FileResult {
    private final JsonGenerator json;
    private List<SerializedString> keys = List.of();
    private boolean live;
    private boolean isEmpty = true;

    JsonResult(Reply reply) throws IOException {
        super(reply);
        json = reply.newGenerator();
    }

    @Override
    public void begin(Cursor cursor) throws IOException {
        keys = ResultFiles.distinctKeys(Lists.transform(cursor.columns(), ResultColumn::name)).stream()
                .map(SerializedString::new)
                .toList();
        live = cursor.isLive();
        json.writeRaw("[\n");
        json.flush();
    }

    @Override
    public void rows(Batch batch, int count) throws IOException {
        for (int row = 0; row < count; row++) {
            // A stream's line must end before the next row is known, which puts the comma at the start of that row.
            json.writeRaw(isEmpty ? "" : live ? "," : ",\n");
            json.writeStartObject();
            for (int column = 0; column < keys.size(); column++) {
                json.writeFieldName(keys.get(column));
                JsonValues.write(json, batch.column(column), row);
            }
            json.writeEndObject();
            json.writeRaw(live ? "\n" : "");
            isEmpty = false;
        }
        json.flush();
    }

    @Override
    void finish() throws IOException {
        json.writeRaw(isEmpty || live ? "]\n" : "\n]\n");
        json.flush();
    }

    /** The array stays open, so that no reader takes it for the whole. */
    @Override
    public void fail(SluiceException failure) throws IOException {
        reply.write('\n');
        reply.writeLine(Reply.describe(failure));
    }
}
