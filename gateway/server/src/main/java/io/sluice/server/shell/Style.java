package io.sluice.server.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/**
 * A format and its options.
 *
 * @param exact whether CSV keeps text as it is even where a spreadsheet would run it
 */
public record Style(Format format, boolean exact) {
    RowPrinter open(Writer out, List<String> columns, boolean terminal, boolean live) throws IOException {
        return switch (format) {
            case TABLE -> new TablePrinter(out, columns, terminal);
            case CSV -> new CsvPrinter(out, columns, exact, terminal);
            case JSON -> new JsonPrinter(out, columns, live);
        };
    }
}
