package io.sluice.hbase;

import static io.sluice.hbase.SketchedEntry.invalid;
import static io.sluice.hbase.SketchedEntry.itemsOf;

import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.api.write.TableSketch;
import io.sluice.hbase.codec.Encoding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** How CREATE TABLE laid a table out. It is kept in the table's descriptor, and so outlives the definition. */
record RecordedLayout(TableDescriptor table) {
    private static final String PREFIX = "sluice.";
    private static final List<String> PLACEMENT =
            List.of("cell", "family", "encoding", "length", "delimiter", "descending");

    static TableDescriptor record(TableDescriptor table, TableSketch sketch) {
        TableDescriptorBuilder builder = TableDescriptorBuilder.newBuilder(table);
        Map<String, Object> entry = new SketchedEntry(sketch, true).entry();
        builder.setValue(PREFIX + "key", keyOf(entry));
        for (String list : List.of("key", "columns")) {
            for (Map<String, Object> item : itemsOf(entry, list)) {
                item.forEach((option, value) -> {
                    if (!option.equals("name")) {
                        builder.setValue(PREFIX + option + "." + item.get("name"), value.toString());
                    }
                });
            }
        }
        sketch.options().forEach((option, value) -> {
            if (NewTable.OPTIONS.contains(option)) {
                builder.setValue(PREFIX + option, value.toString());
            }
        });
        return builder.build();
    }

    /** The order of the key's parts, and what comes before them. */
    private static String keyOf(Map<String, Object> entry) {
        StringBuilder text = new StringBuilder(itemsOf(entry, "key").stream()
                .map(part -> String.valueOf(part.get("name")))
                .collect(Collectors.joining(", ", "(", ")")));
        for (String prefix : List.of("salt", "hash")) {
            if (entry.get(prefix) instanceof Map<?, ?> options) {
                text.append(" with ").append(prefix).append(' ').append(new TreeMap<Object, Object>(options));
            }
        }
        return text.toString();
    }

    /** Takes what a statement over this table leaves out from the record, and refuses one that would misread it. */
    TableSketch complete(TableSketch sketch) {
        Map<String, Object> options = new LinkedHashMap<>(sketch.options());
        options.entrySet()
                .removeIf(option -> NewTable.OPTIONS.contains(option.getKey())
                        && option.getValue().toString().equals(recorded(option.getKey())));
        TableSketch mapping = new TableSketch(sketch.name(), sketch.columns(), sketch.primaryKey(), options);
        List<Object> key = new ArrayList<>();
        itemsOf(new SketchedEntry(mapping, false).entry(), "key")
                .forEach(part -> key.add(String.valueOf(part.get("name"))));
        if (key.stream().anyMatch(name -> recorded("type." + name) != null)) {
            Map<String, Object> asNew = new SketchedEntry(mapping, true).entry();
            if (!keyOf(asNew).equals(recorded("key"))) {
                throw invalid("The HBase table %s was made with the row key %s, not %s"
                        .formatted(table.getTableName(), recorded("key"), keyOf(asNew)));
            }
            options.computeIfPresent("salt", (option, given) -> asNew.get(option));
        }
        return new SketchedEntry(mapping, false).stated(item -> {
            fill(item);
            requirePlacement(item, key.contains(item.get("name")));
        });
    }

    private void fill(Map<String, Object> item) {
        Object name = item.get("name");
        String madeAs = recorded("type." + name);
        if (madeAs == null
                || Stream.of("cell", "family")
                        .anyMatch(place ->
                                item.containsKey(place) && !item.get(place).equals(recorded(place + "." + name)))) {
            return;
        }
        DataType type = SketchedEntry.typeOf(item);
        DataType stored = DataType.parse(madeAs);
        String cell = recorded("cell." + name);
        if (cell != null && type.kind() == Kind.VARBINARY && !type.equals(stored)) {
            item.put("cell", cell);
            return;
        }
        // A JSON document names its fields, so another ROW cannot misread it.
        if (!type.equals(stored) && !(type.kind() == Kind.ROW && stored.kind() == Kind.ROW)) {
            throw invalid(
                    "The HBase table %s holds %s as %s, which cannot be read as %s. Declare it as it is stored, and CAST it in a query or a view"
                            .formatted(table.getTableName(), name, stored, type));
        }
        for (String option : PLACEMENT) {
            String value = recorded(option + "." + name);
            Object given = value == null ? item.get(option) : item.putIfAbsent(option, value);
            if (given != null && !given.toString().equalsIgnoreCase(Objects.requireNonNullElse(value, "false"))) {
                throw invalid("The HBase table %s does not store %s with %s = '%s'. Leave that option out"
                        .formatted(table.getTableName(), name, option, given));
            }
        }
    }

    private void requirePlacement(Map<String, Object> item, boolean isKey) {
        DataType type = SketchedEntry.typeOf(item);
        boolean isMap = type.kind() == Kind.MAP;
        DataType value = isMap ? type.fieldType(1) : type;
        List<String> missing = new ArrayList<>();
        if (!isKey && !item.containsKey("cell") && !item.containsKey("family")) {
            String family = table.getColumnFamilies()[0].getNameAsString();
            missing.add(isMap ? "family = '" + family + "'" : "cell = '" + family + ":" + item.get("name") + "'");
        }
        boolean needsEncoding = !item.containsKey("encoding") && !Encoding.isBytes(value);
        if (needsEncoding) {
            missing.add(value.kind() == Kind.ROW ? "encoding = 'json'" : "encoding = 'binary'");
        }
        if (!missing.isEmpty()) {
            throw invalid(
                    "The HBase table %s exists, so %s needs %s, as in: %2$s %s WITH (%s). The encodings are binary, text, ordered, phoenix and json"
                            .formatted(
                                    table.getTableName(),
                                    item.get("name"),
                                    missing.size() > 1
                                            ? "a place and an encoding"
                                            : needsEncoding ? "an encoding" : "a place",
                                    type,
                                    String.join(", ", missing)));
        }
    }

    private @Nullable String recorded(String key) {
        return table.getValue(PREFIX + key);
    }
}
