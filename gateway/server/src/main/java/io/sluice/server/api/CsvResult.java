package io.sluice.server.api;

import com.google.common.io.CharStreams;
import de.siegmar.fastcsv.writer.CsvWriter;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.DataType;
import io.sluice.server.result.ResultFiles;
import io.sluice.server.result.ValueText;
import io.sluice.server.session.Cursor;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** CSV with a header. */
final class CsvResult extends FileResult {
    private final StringBuilder text = new StringBuilder();
    private final CsvWriter csv = ResultFiles.csv(CharStreams.asWriter(text));
    private final boolean exact;

    /** @param exact whether to leave text as it is, also where a spreadsheet would run it */
    CsvResult(Reply reply, boolean exact) {
        super(reply);
        this.exact = exact;
    }

    @Override
    public void begin(Cursor cursor) {
        reply.setHeader("Content-Type", "text/csv;charset=utf-8");
        csv.writeRecord(
                cursor.columns().stream().map(column -> safe(column.name())).toList());
        finish();
    }

    @Override
    public void rows(Batch batch, int count) {
        for (int row = 0; row < count; row++) {
            CsvWriter.CsvWriterRecord record = csv.writeRecord();
            for (Vector column : batch.columns()) {
                record.writeField(field(column, row));
            }
            record.endRecord();
        }
        finish();
    }

    private @Nullable String field(Vector column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        String value = ValueText.of(column, row);
        return column.type().kind() == DataType.Kind.VARCHAR ? safe(value) : value;
    }

    private String safe(String value) {
        return exact ? value : ResultFiles.forSpreadsheet(value);
    }

    @Override
    void finish() {
        reply.writeBytes(text.toString().getBytes(StandardCharsets.UTF_8));
        text.setLength(0);
    }

    /** The quote stays open, so that a strict reader does not take the file for the whole. */
    @Override
    public void fail(SluiceException failure) {
        text.append("\"Error " + failure.code().sqlState() + ": "
                + failure.messageWithQueryId().replace('"', '\'') + "\n");
        finish();
    }
}
