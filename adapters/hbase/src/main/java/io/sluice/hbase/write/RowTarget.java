package io.sluice.hbase.write;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.Binary;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteTarget;
import io.sluice.hbase.client.RemoteTable;
import io.sluice.hbase.codec.Codec;
import io.sluice.hbase.codec.RawCodec;
import io.sluice.hbase.codec.TextCodec;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.scan.SeenRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One mapping of a table, as statements write it.
 *
 * @param name with its schema, for messages
 */
public record RowTarget(
        String name,
        RemoteTable remote,
        Table rows,
        KeyLayout layout,
        List<CellColumn> cellColumns,
        @Nullable Marker marker)
        implements WriteTarget {
    @Override
    public List<Column> columns() {
        return rows.columns().stream().filter(Column::isVisible).toList();
    }

    @Override
    public List<Column> columnsWith(Set<String> names) {
        List<Column> listed = rows.columns();
        return rows.withColumnsNamed(names).columns().stream()
                .filter(column -> column.isVisible() || !listed.contains(column))
                .toList();
    }

    @Override
    public List<Column> identity() {
        return List.of(SeenRow.COLUMN);
    }

    @Override
    public void check(WriteKind kind, List<Column> columns) {
        if (remote.name().isSystemTable()) {
            throw new SluiceException(
                    ErrorCode.READ_ONLY, name + " is one of HBase's own tables, which Sluice does not write");
        }
        List<String> given = columns.stream().map(Column::name).toList();
        for (String part : layout.names()) {
            if (kind == WriteKind.UPDATE && given.contains(part)) {
                throw new SluiceException(
                        ErrorCode.NOT_SUPPORTED,
                        "%s is part of the row key of %s, which UPDATE cannot change. Insert the new row and delete the old one."
                                .formatted(part, name));
            }
            if (!kind.choosesRows() && !given.contains(part)) {
                throw new SluiceException(
                        ErrorCode.NULL_NOT_ALLOWED,
                        "%s needs a value for %s, which is part of the row key of %s".formatted(kind, part, name));
            }
        }
        for (Column column : columns) {
            if (!layout.names().contains(column.name())) {
                var unused = cellColumn(column).codec().encoder();
            }
        }
    }

    /** Of a mapped column, or of one that is named as {@code "family:qualifier"}. */
    CellColumn cellColumn(Column column) {
        for (CellColumn mapped : cellColumns) {
            if (mapped.column().name().equals(column.name())) {
                return mapped;
            }
        }
        CellName cell = Objects.requireNonNull(CellName.parse(column.name()), column.name());
        return CellColumn.of(column.name(), column.role(), cell, new RawCodec(column.type()));
    }

    Marker requireMarker() {
        if (marker == null) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED, "No column family of " + name + " is known. Map a column to write to it.");
        }
        return marker;
    }

    /** The key as its columns show it, for messages. */
    String describe(Binary key) {
        byte[][] fields = new byte[layout.parts().size()][];
        List<String> values = new ArrayList<>();
        boolean fits = layout.cut(key.bytes(), fields) == null;
        for (int index = 0; fits && index < fields.length; index++) {
            Codec codec = layout.parts().get(index).codec();
            VectorBuilder value = VectorBuilder.of(codec.type(), 1);
            fits = codec.decoder().decode(fields[index], 0, fields[index].length, value) == null;
            Object read = fits ? value.build().get(0) : null;
            values.add(read == null ? "NULL" : TextCodec.text(codec.type(), read));
        }
        return fits
                ? "(%s) = (%s)".formatted(String.join(", ", layout.names()), String.join(", ", values))
                : "'" + CellName.printable(key.bytes()) + "'";
    }
}
