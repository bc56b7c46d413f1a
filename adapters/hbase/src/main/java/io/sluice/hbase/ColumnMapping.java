package io.sluice.hbase;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.formats.Format;
import io.sluice.formats.RowFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.registry.SchemaFile;
import io.sluice.hbase.codec.Codec;
import io.sluice.hbase.codec.DocumentCodec;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An entry under {@code columns}.
 *
 * @param cell as {@code family:qualifier}
 * @param family in place of a cell, for a MAP from each qualifier to its value
 * @param length of a Phoenix CHAR, or 8 for a Phoenix DATE or TIME
 * @param type with a schema file, null for the schema's own
 * @param message the cells' type in a .proto file that has several
 */
public record ColumnMapping(
        String name,
        @Nullable String cell,
        @Nullable String family,
        @Nullable DataType type,
        @Nullable Encoding encoding,
        @Nullable Integer length,
        @Nullable Path schemaFile,
        @Nullable String message) {
    public ColumnMapping(
            @Nullable String name,
            @Nullable String cell,
            @Nullable String family,
            @Nullable DataType type,
            @Nullable Encoding encoding,
            @Nullable Integer length,
            @Nullable Path schemaFile,
            @Nullable String message) {
        checkArgument(name != null && !name.isEmpty(), "a column needs a name");
        this.name = name;
        this.cell = cell;
        this.family = family;
        this.type = type;
        this.encoding = encoding;
        this.length = length;
        this.schemaFile = schemaFile;
        this.message = message;
        try {
            toColumn();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the column '" + name + "': " + e.getMessage(), e);
        }
    }

    public static ColumnMapping of(String name, String cell, DataType type, @Nullable Encoding encoding) {
        return new ColumnMapping(name, cell, null, type, encoding, null, null, null);
    }

    CellColumn toColumn() {
        if (family != null) {
            checkArgument(cell == null, "give a cell or a family, not both");
            checkArgument(
                    type == null || (type.kind() == Kind.MAP && Encoding.isBytes(type.fieldType(0))),
                    "a family needs a MAP with VARCHAR or VARBINARY keys, not %s",
                    type);
            Codec codec = codec(type == null ? null : type.fieldType(1));
            DataType map = type == null ? DataType.map(DataType.VARCHAR, codec.type()) : type;
            return new CellColumn(Column.of(name, map), Binary.ofText(family), null, codec);
        }
        CellName parsed = cell == null ? null : CellName.parseEscaped(cell);
        checkArgument(parsed != null, "give its cell, as \"family:qualifier\"");
        return CellColumn.of(name, Column.Role.DATA, parsed, codec(type));
    }

    private Codec codec(@Nullable DataType valueType) {
        checkArgument(length == null || (length > 0 && length <= Short.MAX_VALUE), "its length is out of range");
        Codec codec = schemaFile == null ? value(valueType) : document(schemaFile, valueType);
        checkArgument(length == null || length == codec.width(), "a length is only for Phoenix's CHAR, DATE and TIME");
        return codec;
    }

    private Codec value(@Nullable DataType valueType) {
        checkArgument(valueType != null, "it needs a type or a schema-file");
        checkArgument(message == null, "a message needs a schema-file");
        return Encoding.of(encoding, valueType).codec(valueType, length);
    }

    private Codec document(Path file, @Nullable DataType row) {
        checkArgument(encoding == null || encoding.isDocument(), "a schema-file is for avro, protobuf or json");
        checkArgument(
                row == null || row.kind() == Kind.ROW,
                "with a schema-file, give a ROW of the fields or no type, not %s",
                row);
        String format = encoding == null ? null : encoding.name().toLowerCase(Locale.ROOT);
        Format record =
                new SchemaFile(file, format, message).read(row == null ? List.of() : RowFormat.columnsOf(row), false);
        checkArgument(!record.columns().isEmpty(), "the schema in %s has no fields", file);
        // A mapping is fixed, so a JSON Schema's members are all the fields, and other members are no error.
        return new DocumentCodec(record instanceof JsonFormat ? JsonFormat.declared(record.columns()) : record);
    }
}
