package io.sluice.hbase;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.hbase.codec.Codec;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import org.jspecify.annotations.Nullable;

/**
 * An entry under {@code columns}.
 *
 * @param cell as {@code family:qualifier}
 * @param family in place of a cell, for a MAP from each qualifier to its value
 * @param length of a Phoenix CHAR, or 8 for a Phoenix DATE or TIME
 */
public record ColumnMapping(
        String name,
        @Nullable String cell,
        @Nullable String family,
        DataType type,
        @Nullable Encoding encoding,
        @Nullable Integer length) {
    public ColumnMapping(
            @Nullable String name,
            @Nullable String cell,
            @Nullable String family,
            @Nullable DataType type,
            @Nullable Encoding encoding,
            @Nullable Integer length) {
        checkArgument(name != null && !name.isEmpty(), "a column needs a name");
        checkArgument(type != null, "the column '%s' needs a type", name);
        this.name = name;
        this.cell = cell;
        this.family = family;
        this.type = type;
        this.encoding = encoding;
        this.length = length;
        try {
            toColumn();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the column '" + name + "': " + e.getMessage(), e);
        }
    }

    public static ColumnMapping of(String name, String cell, DataType type, @Nullable Encoding encoding) {
        return new ColumnMapping(name, cell, null, type, encoding, null);
    }

    CellColumn toColumn() {
        if (family != null) {
            checkArgument(cell == null, "give a cell or a family, not both");
            checkArgument(
                    type.kind() == Kind.MAP && Encoding.isBytes(type.fieldType(0)),
                    "a family needs a MAP with VARCHAR or VARBINARY keys, not %s",
                    type);
            return new CellColumn(Column.of(name, type), Binary.ofText(family), null, codec(type.fieldType(1)));
        }
        CellName parsed = cell == null ? null : CellName.parseEscaped(cell);
        checkArgument(parsed != null, "give its cell, as \"family:qualifier\"");
        return CellColumn.of(name, Column.Role.DATA, parsed, codec(type));
    }

    private Codec codec(DataType valueType) {
        checkArgument(length == null || (length > 0 && length <= Short.MAX_VALUE), "its length is out of range");
        Codec codec = Encoding.of(encoding, valueType).codec(valueType, length);
        checkArgument(length == null || length == codec.width(), "a length is only for Phoenix's CHAR, DATE and TIME");
        return codec;
    }
}
