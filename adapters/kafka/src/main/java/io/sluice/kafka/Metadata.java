package io.sluice.kafka;

import io.sluice.api.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The columns that every topic has. */
enum Metadata {
    PARTITION(DataType.INTEGER, "partition", "The record's partition"),
    OFFSET(DataType.BIGINT, "offset", "The record's place in its partition"),
    TIMESTAMP(DataType.TIMESTAMP, "timespan", "The record's time, in UTC"),
    KEY(DataType.VARCHAR, null, "The record's key"),
    KEY_BYTES(DataType.VARBINARY, null, "The record's key as bytes"),
    VALUE(DataType.VARCHAR, "msg", "The payload as text"),
    VALUE_BYTES(DataType.VARBINARY, null, "The payload as bytes"),
    HEADERS(
            DataType.array(DataType.row(List.of(
                    new DataType.Field("key", DataType.VARCHAR), new DataType.Field("value", DataType.VARBINARY)))),
            null,
            "The record's headers, in order"),
    TOMBSTONE(DataType.BOOLEAN, null, "Whether the record has no value, which deletes its key");

    @SuppressWarnings("ImmutableEnumChecker") // A DataType is a record of immutable parts.
    final DataType type;

    /** The name that EFAK gives the column. */
    final @Nullable String alias;

    final String remarks;

    Metadata(DataType type, @Nullable String alias, String remarks) {
        this.type = type;
        this.alias = alias;
        this.remarks = remarks;
    }

    /** Whether it can hold what the fields do. */
    boolean isRaw() {
        return this == KEY || this == KEY_BYTES || isPayload() || this == HEADERS;
    }

    boolean isPayload() {
        return this == VALUE || this == VALUE_BYTES;
    }

    boolean isWritable() {
        return this != OFFSET;
    }

    static @Nullable Metadata named(String columnName) {
        return Arrays.stream(values())
                .filter(part -> part.columnName().equals(columnName))
                .findFirst()
                .orElse(null);
    }

    String columnName() {
        return "_" + name().toLowerCase(Locale.ROOT);
    }
}
