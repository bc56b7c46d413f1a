package io.sluice.formats;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.sluice.api.Column;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Inferred names that differ only by case. A query's name means the one that is spelled exactly so, or else any, so a
 * single record that brings a twin changes what the query reads.
 */
public final class Twins {
    private Twins() {}

    /** Warns of the twins that the columns and ROW fields that are read have among a table's columns. */
    public static void warn(String subject, List<Column> read, List<Column> all, QueryContext context) {
        find(
                "",
                fieldsOf(read),
                fieldsOf(all),
                names -> context.warnOnce(subject + " has " + names
                        + ", which differ only by case. A name reads just the one that is spelled the same"));
    }

    private static void find(String prefix, List<Field> read, List<Field> all, Consumer<String> found) {
        Map<String, List<Field>> byName = all.stream()
                .collect(groupingBy(Field::name, () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), toList()));
        for (Field field : read) {
            List<Field> alike = byName.getOrDefault(field.name(), List.of());
            if (alike.size() > 1) {
                found.accept(alike.stream()
                        .map(twin -> '"' + prefix + twin.name() + '"')
                        .collect(joining(" and ")));
            }
            for (Field known : alike) {
                if (known.name().equals(field.name())) {
                    findWithin(prefix + field.name(), field.type(), known.type(), found);
                }
            }
        }
    }

    private static void findWithin(String path, DataType read, DataType known, Consumer<String> found) {
        if (!read.isNested() || read.kind() != known.kind()) {
            return;
        }
        if (read.kind() == DataType.Kind.ROW) {
            find(path + ".", read.fields(), known.fields(), found);
        } else {
            int values = read.fields().size() - 1;
            findWithin(path + "[]", read.fieldType(values), known.fieldType(values), found);
        }
    }

    private static List<Field> fieldsOf(List<Column> columns) {
        return columns.stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
    }
}
