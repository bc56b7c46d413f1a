package io.sluice.server.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** How rows are printed. */
public enum Format {
    TABLE,
    CSV,
    JSON;

    RowPrinter open(Writer out, List<String> columns) throws IOException {
        return switch (this) {
            case TABLE -> new TablePrinter(out, columns);
            case CSV -> new CsvPrinter(out, columns);
            case JSON -> new JsonPrinter(out, columns);
        };
    }
}
