package io.sluice.kafka;

import static java.util.stream.Collectors.toCollection;

import io.sluice.api.Column;
import io.sluice.api.Column.Role;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import io.sluice.formats.Format;
import io.sluice.formats.OpaqueFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topic's columns, and the part of a record that each comes from. */
final class Layout {
    /** Added to the name of a field that is named like a metadata column. */
    private static final String FIELD_SUFFIX = "_field";

    private static final Set<String> RESERVED = Set.copyOf(
            Stream.concat(Arrays.stream(Metadata.values()).map(Metadata::columnName), Stream.of(Column.ERROR.name()))
                    .toList());

    private static final AtomicLong VERSIONS = new AtomicLong();

    /** Stands for this instance in the keys of the cache. */
    final long version = VERSIONS.incrementAndGet();

    final Format key;
    final Format value;
    final List<Column> columns;

    private final Map<String, Column> fields = new HashMap<>();
    private final Map<String, Metadata> metadata = new HashMap<>();

    Layout(Format key, Format value) {
        this.key = key;
        this.value = value;
        List<Column> all = new ArrayList<>();
        addFields(all);
        for (Metadata part : Metadata.values()) {
            DataType type = part == Metadata.KEY ? key.columns().get(0).type() : part.type;
            all.add(new Column(part.columnName(), type, roleOf(part), part.remarks));
            metadata.put(part.columnName(), part);
        }
        all.add(Column.ERROR);
        for (Metadata part : Metadata.values()) {
            String alias = part.alias;
            if (alias != null && fields.keySet().stream().noneMatch(alias::equalsIgnoreCase)) {
                DataType type = part == Metadata.TIMESTAMP ? DataType.BIGINT : part.type;
                all.add(new Column(alias, type, Role.HIDDEN, "Another name for " + part.columnName()));
                metadata.put(alias, part);
            }
        }
        all.sort(Comparator.comparing(column -> column.role() != Role.DATA));
        this.columns = List.copyOf(all);
    }

    /** The field that a declared column reads, so that the names that a table shows can be declared as they are. */
    static String fieldNameOf(String columnName) {
        return RESERVED.stream()
                .filter(reserved -> columnName.equals(reserved + FIELD_SUFFIX))
                .findFirst()
                .orElse(columnName);
    }

    /** The column as the value's format names it, or null if it is metadata. */
    @Nullable Column fieldOf(Column column) {
        Column field = fields.get(column.name());
        return field == null ? null : field.withType(column.type());
    }

    Optional<DataType> typeOf(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .map(Column::type)
                .findFirst();
    }

    @Nullable Metadata metadataOf(String columnName) {
        return metadata.get(columnName);
    }

    /** The columns of fields that have taken one of EFAK's names, with the part of a record that it would stand for. */
    Map<String, Metadata> takenAliases() {
        Map<String, Metadata> taken = new TreeMap<>();
        for (Metadata part : Metadata.values()) {
            fields.keySet().stream()
                    .filter(name -> name.equalsIgnoreCase(part.alias))
                    .forEach(name -> taken.put(name, part));
        }
        return taken;
    }

    /** What a constraint allows of one part of a record, under all of its names. */
    ValueSet valuesOf(Metadata part, Constraint constraint) {
        return constraint.columns().entrySet().stream()
                .filter(entry -> metadata.get(entry.getKey()) == part)
                .map(Map.Entry::getValue)
                .reduce(ValueSet::intersect)
                .orElse(ValueSet.ALL);
    }

    private void addFields(List<Column> all) {
        Set<String> reserved = new HashSet<>(RESERVED);
        value.columns().stream()
                .filter(field -> field.role() != Role.DATA)
                .forEach(field -> reserved.add(field.name()));
        Set<String> taken = value.columns().stream().map(Column::name).collect(toCollection(HashSet::new));
        for (Column field : value.columns()) {
            Column column = field;
            if (field.role() == Role.DATA && reserved.contains(field.name())) {
                String name = field.name() + FIELD_SUFFIX;
                while (!taken.add(name)) {
                    name += FIELD_SUFFIX;
                }
                column = new Column(name, field.type(), Role.DATA, "The payload's field " + field.name());
            }
            all.add(column);
            fields.put(column.name(), field);
        }
    }

    private Role roleOf(Metadata part) {
        return switch (part) {
            case PARTITION, OFFSET, TIMESTAMP, KEY -> Role.METADATA;
            case VALUE -> value.isComplete() || value == OpaqueFormat.BYTES ? Role.HIDDEN : Role.DATA;
            case VALUE_BYTES -> value == OpaqueFormat.BYTES ? Role.DATA : Role.HIDDEN;
            case KEY_BYTES, HEADERS, TOMBSTONE -> Role.HIDDEN;
        };
    }
}
