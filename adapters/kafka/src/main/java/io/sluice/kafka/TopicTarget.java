package io.sluice.kafka;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.type.DataType;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteTarget;
import io.sluice.formats.OpaqueFormat;
import io.sluice.kafka.client.TopicFacts;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A topic as statements write it, and what they may not ask of it. */
final class TopicTarget implements WriteTarget {
    final TopicTable table;

    /** Whether a written record can need wider columns than the table has. */
    final boolean takesMoreThanItReads;

    private final Layout layout;
    private final List<Column> fields;
    private final List<Column> columns;

    TopicTarget(TopicTable table) {
        this.table = table;
        this.layout = table.layout;
        Map<String, DataType> types =
                layout.value.writableColumns().stream().collect(Collectors.toMap(Column::name, Column::type));
        this.takesMoreThanItReads = !layout.value.writableColumns().equals(layout.value.columns());
        this.fields = layout.columns.stream()
                .filter(column -> column.role() == Column.Role.DATA && layout.fieldOf(column) != null)
                .map(column -> column.withType(types.getOrDefault(
                        Objects.requireNonNull(layout.fieldOf(column)).name(), column.type())))
                .toList();
        this.columns = Stream.concat(
                        fields.stream(),
                        Stream.of(Metadata.values())
                                .filter(Metadata::isWritable)
                                .map(this::writable))
                .toList();
    }

    /** Without a column list, a statement gives the fields, or the whole payload if there are none. */
    private Column writable(Metadata part) {
        Column column = columnOf(part);
        Metadata payload = layout.value == OpaqueFormat.BYTES ? Metadata.VALUE_BYTES : Metadata.VALUE;
        if (part == payload) {
            Column.Role role = fields.isEmpty() ? Column.Role.DATA : Column.Role.HIDDEN;
            return new Column(column.name(), column.type(), role, column.remarks());
        }
        return column;
    }

    private Column columnOf(Metadata part) {
        return layout.columns.stream()
                .filter(column -> column.name().equals(part.columnName()))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public Table rows() {
        return table.latest();
    }

    @Override
    public List<Column> identity() {
        return List.of(columnOf(Metadata.KEY_BYTES), columnOf(Metadata.PARTITION));
    }

    @Override
    public void check(WriteKind kind, List<Column> given) {
        checkShape(kind, given);
        // An INSERT is checked against the topic's settings when its first row comes, which spares a request.
        if (kind != WriteKind.INSERT) {
            check(kind, given, TopicFacts.of(table.topic.cluster, table.topic.name));
        }
    }

    /** Also refuses what the topic's settings rule out. */
    void check(WriteKind kind, List<Column> given, TopicFacts facts) {
        checkShape(kind, given);
        Set<Metadata> parts = partsOf(given);
        if (kind == WriteKind.DELETE) {
            facts.checkSettingsAreKnown("DELETE");
            refuseIf(
                    !facts.isCompacted(),
                    "it is not compacted, so a tombstone would delete nothing. Its records stay until retention removes them");
            return;
        }
        if (kind == WriteKind.UPSERT && !table.topic.configuration.isLatest()) {
            facts.checkSettingsAreKnown("UPSERT");
            refuseIf(
                    !facts.isCompacted(),
                    "UPSERT needs a compacted topic or a table with mode: latest. Use INSERT to add to a log");
        }
        if (needsKey(facts) && !parts.contains(Metadata.KEY) && !parts.contains(Metadata.KEY_BYTES)) {
            throw missingKey();
        }
        if (parts.contains(Metadata.TIMESTAMP)) {
            facts.checkSettingsAreKnown("Writing _timestamp");
            refuseIf(
                    facts.hasBrokerTime(),
                    "its message.timestamp.type is LogAppendTime, so the broker would replace _timestamp. Leave that column out");
        }
    }

    private void checkShape(WriteKind kind, List<Column> given) {
        refuseIf(
                table.topic.configuration.isDebezium() || Changes.hasEvents(layout),
                "its records are Debezium's events. Change the database that they come from");
        refuseIf(kind == WriteKind.UPDATE, "a record cannot be changed. INSERT a new one with the same _key");
        if (kind == WriteKind.DELETE) {
            return;
        }
        Set<Metadata> parts = partsOf(given);
        List<String> named = given.stream()
                .filter(column -> layout.fieldOf(column) != null)
                .map(Column::name)
                .toList();
        long rawPayloads = parts.stream().filter(Metadata::isPayload).count();
        if (rawPayloads + (named.isEmpty() ? 0 : 1) > 1) {
            throw failure(
                    ErrorCode.INVALID_QUERY, "give the payload in one way: as fields, as _value or as _value_bytes");
        }
        if (parts.containsAll(Set.of(Metadata.KEY, Metadata.KEY_BYTES))) {
            throw failure(ErrorCode.INVALID_QUERY, "give the key in one way: as _key or as _key_bytes");
        }
        if (rawPayloads == 0 && fields.isEmpty()) {
            throw failure(ErrorCode.INVALID_QUERY, "it has no fields, so give the payload as _value or _value_bytes");
        }
        if (kind == WriteKind.UPSERT && rawPayloads == 0) {
            List<String> missing = fields.stream()
                    .map(Column::name)
                    .filter(name -> !named.contains(name))
                    .toList();
            refuseIf(
                    !missing.isEmpty(),
                    "a record replaces all of its key's fields, and this UPSERT leaves out %s. Name every field, or use INSERT to make the others NULL"
                            .formatted(String.join(", ", missing)));
        }
    }

    private Set<Metadata> partsOf(List<Column> given) {
        return given.stream()
                .map(column -> layout.metadataOf(column.name()))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Metadata.class)));
    }

    boolean needsKey(TopicFacts facts) {
        return facts.isCompacted() || table.topic.configuration.isLatest();
    }

    SluiceException missingKey() {
        return failure(
                ErrorCode.NULL_NOT_ALLOWED,
                "each row needs a _key, because "
                        + (table.topic.configuration.isLatest()
                                ? "the table shows each key's newest record"
                                : "the topic is compacted"));
    }

    private void refuseIf(boolean condition, String reason) {
        if (condition) {
            throw failure(ErrorCode.NOT_SUPPORTED, reason);
        }
    }

    SluiceException failure(ErrorCode code, String reason) {
        return new SluiceException(code, "Cannot write to topic '" + table.topic.name + "': " + reason);
    }
}
