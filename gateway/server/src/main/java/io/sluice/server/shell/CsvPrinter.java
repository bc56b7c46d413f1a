package io.sluice.server.shell;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV with a header. As in PostgreSQL, NULL is an empty field and the empty text is two quotes. */
final class CsvPrinter implements RowPrinter {
    private final CsvWriter csv;

    CsvPrinter(Writer out, List<String> columns) {
        csv = CsvWriter.builder()
                .quoteStrategy(QuoteStrategies.EMPTY)
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(columns);
    }

    @Override
    public void print(List<@Nullable Object> row) {
        csv.writeRecord(row.stream()
                .map(value -> value == null ? null : Cells.text(value))
                .toList());
    }

    @Override
    public void finish() throws IOException {
        csv.flush();
    }
}
