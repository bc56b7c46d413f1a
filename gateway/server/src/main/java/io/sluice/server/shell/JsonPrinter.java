package io.sluice.server.shell;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import io.sluice.server.result.ResultFiles;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON array, with an object on each line. */
final class JsonPrinter implements RowPrinter {
    private static final JsonFactory JSON =
            new JsonFactoryBuilder().rootValueSeparator("").build();

    private final Writer out;
    private final boolean live;
    private final List<String> keys;
    private final StringWriter line = new StringWriter();
    private final JsonGenerator json;
    private String separator = "";

    /** @param live whether a line must end before the next row is known, which puts the comma at the start of that row */
    JsonPrinter(Writer out, List<String> columns, boolean live) throws IOException {
        this.live = live;
        this.out = out;
        this.keys = ResultFiles.distinctKeys(columns);
        this.json = JSON.createGenerator(line);
        out.write("[\n");
    }

    @Override
    public void print(List<@Nullable Object> row) throws IOException {
        json.writeStartObject();
        for (int column = 0; column < keys.size(); column++) {
            json.writeFieldName(keys.get(column));
            write(row.get(column));
        }
        json.writeEndObject();
        json.flush();
        out.write(separator);
        // JSON allows some control characters that a terminal obeys.
        out.write(TerminalText.escape(line.toString()));
        line.getBuffer().setLength(0);
        out.write(live ? "\n" : "");
        separator = live ? "," : ",\n";
    }

    private void write(@Nullable Object value) throws IOException {
        if (value instanceof Cells.Nested || value instanceof BigDecimal) {
            json.writeRawValue(Cells.text(value));
        } else if (value == null || value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
            json.writeObject(value);
        } else {
            json.writeString(value.toString());
        }
    }

    @Override
    public void finish() throws IOException {
        out.write(separator.isEmpty() || live ? "]\n" : "\n]\n");
    }
}
