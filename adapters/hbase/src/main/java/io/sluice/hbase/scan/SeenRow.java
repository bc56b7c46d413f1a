package io.sluice.hbase.scan;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/**
 * A row as UPDATE or DELETE read it, which travels through the query as bytes.
 *
 * @param timestamps those of all its cells, or none if they are too many
 * @param values of the cells that the statement read; empty for one that was missing
 * @param readMap whether the statement read a whole family, and so depends on cells that it cannot name
 * @param someCells the names of its first cells
 */
public record SeenRow(
        Binary key,
        long newest,
        List<Long> timestamps,
        Map<CellName, Optional<Binary>> values,
        boolean readMap,
        List<CellName> someCells) {
    public static final Column COLUMN = new Column("_row_as_read", DataType.VARBINARY, Column.Role.HIDDEN, "");

    private static final int MAX_TIMESTAMPS = 10_000;
    /** Each is a filter that the server tries on each cell. The timestamps stand in for the others. */
    private static final int MAX_MAP_VALUES = 100;

    private static final int MAX_NAMES = 8;

    public static SeenRow parse(byte[] bytes) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        Binary key = readBytes(input);
        long newest = input.getLong();
        List<Long> timestamps = new ArrayList<>();
        for (int left = input.getInt(); left > 0; left--) {
            timestamps.add(input.getLong());
        }
        List<CellName> someCells = new ArrayList<>();
        for (int left = input.getInt(); left > 0; left--) {
            someCells.add(readName(input));
        }
        boolean readMap = input.get() != 0;
        Map<CellName, Optional<Binary>> values = new LinkedHashMap<>();
        while (input.hasRemaining()) {
            values.put(readName(input), input.get() == 0 ? Optional.empty() : Optional.of(readBytes(input)));
        }
        return new SeenRow(key, newest, timestamps, values, readMap, someCells);
    }

    private static CellName readName(ByteBuffer input) {
        return new CellName(readBytes(input), readBytes(input));
    }

    private static Binary readBytes(ByteBuffer input) {
        byte[] bytes = new byte[input.getInt()];
        input.get(bytes);
        return new Binary(bytes);
    }

    /** Is shown every cell of each row. */
    static final class Recorder {
        private final List<CellColumn> columns;
        private final RowCells row;
        private final Set<Long> timestamps = new HashSet<>();
        private final List<CellName> someCells = new ArrayList<>();
        private long newest;

        Recorder(List<CellColumn> columns, RowCells row) {
            this.columns = columns;
            this.row = row;
        }

        void add(Cell cell) {
            newest = Math.max(newest, cell.getTimestamp());
            if (timestamps.size() <= MAX_TIMESTAMPS) {
                timestamps.add(cell.getTimestamp());
            }
            if (someCells.size() < MAX_NAMES) {
                someCells.add(CellName.of(cell));
            }
        }

        byte[] endRow(Cell first) {
            ByteArrayDataOutput output = ByteStreams.newDataOutput();
            write(CellUtil.cloneRow(first), output);
            output.writeLong(newest);
            if (timestamps.size() > MAX_TIMESTAMPS) {
                timestamps.clear();
            }
            output.writeInt(timestamps.size());
            timestamps.forEach(output::writeLong);
            output.writeInt(someCells.size());
            someCells.forEach(name -> write(name, output));
            output.writeBoolean(columns.stream().anyMatch(column -> column.cell() == null));
            for (CellColumn column : columns) {
                if (column.cell() != null) {
                    write(column.cell(), row.cell(row.slotOf(column)), output);
                } else {
                    row.family(row.slotOf(column)).stream()
                            .limit(MAX_MAP_VALUES)
                            .forEach(cell -> write(CellName.of(cell), cell, output));
                }
            }
            timestamps.clear();
            someCells.clear();
            newest = 0;
            return output.toByteArray();
        }

        private static void write(CellName name, @Nullable Cell cell, ByteArrayDataOutput output) {
            write(name, output);
            output.writeBoolean(cell != null);
            if (cell != null) {
                write(CellUtil.cloneValue(cell), output);
            }
        }

        private static void write(CellName name, ByteArrayDataOutput output) {
            write(name.family().bytes(), output);
            write(name.qualifier().bytes(), output);
        }

        private static void write(byte[] bytes, ByteArrayDataOutput output) {
            output.writeInt(bytes.length);
            output.write(bytes);
        }
    }
}
