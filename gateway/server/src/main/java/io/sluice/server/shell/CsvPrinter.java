package io.sluice.server.shell;

import de.siegmar.fastcsv.writer.CsvWriter;
import io.sluice.server.result.ResultFiles;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV with a header. */
final class CsvPrinter implements RowPrinter {
    private final CsvWriter csv;
    private final boolean exact;
    private final boolean terminal;

    CsvPrinter(Writer out, List<String> columns, boolean exact, boolean terminal) {
        this.exact = exact;
        this.terminal = terminal;
        csv = ResultFiles.csv(out);
        csv.writeRecord(columns.stream().map(this::field).toList());
    }

    @Override
    public void print(List<@Nullable Object> row) {
        CsvWriter.CsvWriterRecord record = csv.writeRecord();
        for (Object value : row) {
            record.writeField(value == null ? null : field(value));
        }
        record.endRecord();
    }

    private String field(Object value) {
        String text = !exact && value instanceof String string ? ResultFiles.forSpreadsheet(string) : Cells.text(value);
        return terminal ? TerminalText.escape(text) : text;
    }

    @Override
    public void finish() throws IOException {
        csv.flush();
    }
}
