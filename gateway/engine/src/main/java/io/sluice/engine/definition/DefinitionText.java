package io.sluice.engine.definition;

import static java.util.stream.Collectors.joining;

import io.sluice.api.write.TableSketch;
import io.sluice.engine.AccessPolicy.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes statements that {@link DefinitionParser} reads back the same. */
final class DefinitionText {
    private DefinitionText() {}

    static String table(Name name, TableSketch sketch) {
        List<String> elements = new ArrayList<>();
        sketch.columns()
                .forEach(column ->
                        elements.add(quoted(column.name()) + " " + column.type() + with(" ", column.options())));
        if (!sketch.primaryKey().isEmpty()) {
            elements.add("PRIMARY KEY " + names(sketch.primaryKey()));
        }
        return "CREATE TABLE " + quoted(name)
                + (elements.isEmpty() ? "" : " (\n  " + String.join(",\n  ", elements) + "\n)")
                + with(" ", sketch.options());
    }

    static String view(Name name, List<String> columns, String query) {
        return "CREATE VIEW " + quoted(name) + (columns.isEmpty() ? "" : " " + names(columns)) + " AS\n" + query;
    }

    static String names(List<String> names) {
        return names.stream().map(DefinitionText::quoted).collect(joining(", ", "(", ")"));
    }

    static String quoted(Name name) {
        return quoted(name.schema()) + "." + quoted(name.table());
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String with(String gap, Map<String, Object> options) {
        return options.isEmpty() ? "" : gap + "WITH " + value(options);
    }

    private static String value(Object value) {
        if (value instanceof Map<?, ?> options) {
            return options.entrySet().stream()
                    .map(option -> key(option.getKey().toString()) + " = " + value(option.getValue()))
                    .collect(joining(", ", "(", ")"));
        }
        return value instanceof List<?> items
                ? items.stream().map(DefinitionText::value).collect(joining(", ", "ARRAY[", "]"))
                : "'" + value.toString().replace("'", "''") + "'";
    }

    private static String key(String key) {
        return key.matches("[a-z][a-z-]*") ? key.replace('-', '_') : value(key);
    }
}
