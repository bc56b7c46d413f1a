package io.sluice.hbase;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.api.write.TableSketch;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.scan.CellName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/**
 * Turns CREATE TABLE into an entry under {@code tables}. The entry states every default, so that it goes on meaning the same.
 *
 * @param isNew whether there are no bytes yet, so that encodings can be chosen
 */
record SketchedEntry(TableSketch sketch, boolean isNew) {
    static final String FAMILY = "d";

    private static final List<String> TABLE_OPTIONS = List.of("table", "key", "salt", "hash", "columns");
    private static final List<String> KEY_OPTIONS = List.of("encoding", "length", "delimiter", "descending");
    private static final List<String> CELL_OPTIONS = List.of("cell", "family", "encoding", "length");

    static SluiceException invalid(String message) {
        return new SluiceException(ErrorCode.INVALID_ARGUMENT, message);
    }

    static TableName tableName(TableSketch sketch) {
        Object stated = sketch.options().getOrDefault("table", sketch.name());
        TableName name;
        try {
            name = TableName.valueOf(String.valueOf(stated));
        } catch (IllegalArgumentException e) {
            throw invalid(
                    "'" + stated
                            + "' cannot be the name of an HBase table. Give one with the option table, in letters, digits, '_', '-' and '.'.");
        }
        if (name.isSystemTable()) {
            throw new SluiceException(
                    ErrorCode.ACCESS_DENIED, name + " is in HBase's own namespace, where SQL defines no table");
        }
        return name;
    }

    Map<String, Object> entry() {
        Map<String, Object> entry = new LinkedHashMap<>(sketch.options());
        for (String option : NewTable.OPTIONS) {
            if (entry.remove(option) != null && !isNew) {
                throw invalid("The option %s is only for a new table, and the HBase table %s exists"
                        .formatted(option, tableName(sketch)));
            }
        }
        checkOptions(
                entry.keySet(),
                Stream.concat(TABLE_OPTIONS.stream(), NewTable.OPTIONS.stream()).toList(),
                "an HBase table");
        entry.put("table", tableName(sketch).getNameAsString());

        List<Map<String, Object>> key = items("key", keyFields());
        List<Map<String, Object>> columns = items(
                "columns",
                sketch.columns().stream()
                        .filter(field -> !keyNames().contains(field.name()))
                        .toList());
        if (key.isEmpty() && (isNew || !sketch.columns().isEmpty())) {
            throw invalid("An HBase table needs a row key. Name its columns with PRIMARY KEY (...).");
        }
        for (int index = 0; index < key.size(); index++) {
            completeKeyPart(key.get(index), index == key.size() - 1);
        }
        columns.forEach(this::completeColumn);
        if (isNew && entry.get("salt") instanceof Map<?, ?> salt && !salt.containsKey("function")) {
            Map<Object, Object> computed = new LinkedHashMap<>(salt);
            computed.put("function", "phoenix");
            entry.put("salt", computed);
        }
        if (!key.isEmpty()) {
            entry.put("key", key);
        }
        if (isNew || !sketch.columns().isEmpty() || entry.containsKey("columns")) {
            entry.put("columns", columns);
        }
        return entry;
    }

    /** The sketch with all that its entry states, once each key part and column has been amended. */
    TableSketch stated(Consumer<Map<String, Object>> amend) {
        Map<String, Object> entry = entry();
        Map<String, Object> options = new LinkedHashMap<>(sketch.options());
        options.replaceAll((option, value) -> entry.getOrDefault(option, value));
        Map<Object, Map<String, Object>> byName = new LinkedHashMap<>();
        for (Map<String, Object> item : Iterables.concat(itemsOf(entry, "key"), itemsOf(entry, "columns"))) {
            amend.accept(item);
            byName.put(String.valueOf(item.get("name")), Maps.filterKeys(item, key -> !key.matches("name|type")));
        }
        List<TableSketch.Field> fields = sketch.columns().stream()
                .map(field -> new TableSketch.Field(
                        field.name(), field.type(), byName.getOrDefault(field.name(), field.options())))
                .toList();
        return new TableSketch(sketch.name(), fields, sketch.primaryKey(), options);
    }

    @SuppressWarnings("unchecked") // As entry() puts them.
    static List<Map<String, Object>> itemsOf(Map<String, Object> entry, String list) {
        return (List<Map<String, Object>>) entry.getOrDefault(list, List.of());
    }

    /** As stated, or else the column that a discovered table would have. */
    private List<String> keyNames() {
        boolean hasRowkey =
                sketch.columns().stream().anyMatch(field -> field.name().equals(KeyLayout.ROWKEY));
        return sketch.primaryKey().isEmpty() && hasRowkey && !sketch.options().containsKey("key")
                ? List.of(KeyLayout.ROWKEY)
                : sketch.primaryKey();
    }

    private List<TableSketch.Field> keyFields() {
        return keyNames().stream()
                .map(name -> sketch.columns().stream()
                        .filter(field -> field.name().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new SluiceException(
                                ErrorCode.UNKNOWN_COLUMN,
                                "PRIMARY KEY names " + name + ", which is not among the columns")))
                .toList();
    }

    /** The entries of a list, from the option that gives it whole or else from the fields. */
    private List<Map<String, Object>> items(String option, List<TableSketch.Field> fields) {
        List<String> allowed = option.equals("key") ? KEY_OPTIONS : CELL_OPTIONS;
        String noun = option.equals("key") ? "the key column " : "the column ";
        List<Map<String, Object>> items = new ArrayList<>();
        for (TableSketch.Field field : fields) {
            checkOptions(field.options().keySet(), allowed, noun + field.name());
            Map<String, Object> item = new LinkedHashMap<>();
            item.put("name", field.name());
            item.put("type", field.type().toString());
            item.putAll(field.options());
            items.add(item);
        }
        Object whole = sketch.options().get(option);
        if (whole == null) {
            return items;
        }
        if (!fields.isEmpty()) {
            throw invalid("The option " + option + " repeats what the list of columns says. Give one or the other.");
        }
        for (Object element : whole instanceof List<?> list ? list : List.of(whole)) {
            if (!(element instanceof Map<?, ?> given)) {
                throw invalid("The option " + option + " must be a list of entries, each with a name and a type");
            }
            Map<String, Object> item = new LinkedHashMap<>();
            given.forEach((name, value) -> item.put(String.valueOf(name), value));
            checkOptions(Sets.difference(item.keySet(), Set.of("name", "type")), allowed, noun + item.get("name"));
            items.add(item);
        }
        return items;
    }

    private static void checkOptions(Set<String> given, List<String> allowed, String owner) {
        for (String option : given) {
            if (option.equals("schema-file")) {
                throw invalid("SQL cannot name a file. Declare a column with a schema-file in the configuration.");
            }
            if (!allowed.contains(option)) {
                throw invalid("'%s' is not an option of %s, which has %s"
                        .formatted(option, owner, String.join(", ", allowed)));
            }
        }
    }

    private void completeKeyPart(Map<String, Object> part, boolean last) {
        DataType type = typeOf(part);
        if (isNew) {
            // Text that ends the key is in order as it is, and other clients can then read it.
            boolean plain = type.kind() == Kind.BOOLEAN
                    || part.containsKey("length")
                    || part.containsKey("delimiter")
                    || (last
                            && Encoding.isBytes(type)
                            && !String.valueOf(part.get("descending")).equalsIgnoreCase("true"));
            part.putIfAbsent("encoding", plain ? "binary" : "ordered");
        }
    }

    private void completeColumn(Map<String, Object> column) {
        DataType type = typeOf(column);
        String name = String.valueOf(column.get("name"));
        if (type.kind() == Kind.MAP) {
            if (isNew && !column.containsKey("cell")) {
                column.putIfAbsent("family", name.equals(FAMILY) ? name + "_" : name);
            }
            type = type.fieldType(1);
        } else if (!column.containsKey("cell") && (isNew || column.containsKey("family"))) {
            Object family = Objects.requireNonNullElse(column.remove("family"), FAMILY);
            column.put("cell", new CellName(Binary.ofText(family.toString()), Binary.ofText(name)).escaped());
        }
        if (type.kind() == Kind.ARRAY) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "The column %s: an HBase cell cannot hold an ARRAY by itself. Put it in a ROW, which is stored as JSON: ROW(items %s)"
                            .formatted(name, type));
        }
        if (isNew) {
            column.putIfAbsent("encoding", type.kind() == Kind.ROW ? "json" : "binary");
        }
    }

    static DataType typeOf(Map<String, Object> item) {
        try {
            return DataType.parse(String.valueOf(item.getOrDefault("type", "")));
        } catch (IllegalArgumentException e) {
            throw invalid("The column " + item.get("name") + " needs a type: " + e.getMessage());
        }
    }
}
