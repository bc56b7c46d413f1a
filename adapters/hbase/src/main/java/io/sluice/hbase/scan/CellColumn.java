package io.sluice.hbase.scan;

import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * A column that is read from cells.
 *
 * @param cell null for a MAP of the whole family, whose values the codec then reads
 */
public record CellColumn(
        Column column, Binary family, @Nullable CellName cell, Codec codec) {
    public static CellColumn of(String name, Column.Role role, CellName cell, Codec codec) {
        return new CellColumn(new Column(name, codec.type(), role, codec.remarks()), cell.family(), cell, codec);
    }
}
