package io.sluice.server.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One JSON array, with an object on each line. */
final class JsonPrinter implements RowPrinter {
    private final Writer out;
    private final List<String> keys;
    private String separator = "\n";

    JsonPrinter(Writer out, List<String> columns) throws IOException {
        this.out = out;
        this.keys = distinct(columns);
        out.write("[");
    }

    /** A join can give two columns one name, and JSON readers keep only the last of such keys. */
    private static List<String> distinct(List<String> columns) {
        Set<String> keys = new LinkedHashSet<>();
        for (String column : columns) {
            String key = column;
            for (int copy = 2; keys.contains(key) || (copy > 2 && columns.contains(key)); copy++) {
                key = column + "_" + copy;
            }
            keys.add(key);
        }
        return List.copyOf(keys);
    }

    @Override
    public void print(List<@Nullable Object> row) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int column = 0; column < keys.size(); column++) {
            object.put(keys.get(column), row.get(column));
        }
        out.write(separator + Cells.json(object));
        separator = ",\n";
    }

    @Override
    public void finish() throws IOException {
        out.write("\n]\n");
    }
}
