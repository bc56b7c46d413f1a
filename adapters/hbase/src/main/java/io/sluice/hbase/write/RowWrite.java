package io.sluice.hbase.write;

import io.sluice.api.type.Binary;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.scan.SeenRow;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of one row.
 *
 * @param keys the first is its key, unless it exists under another
 * @param seen for UPDATE and DELETE
 */
record RowWrite(
        List<byte[]> keys, List<Change> changes, @Nullable SeenRow seen) {
    /** What a cell takes besides its bytes, in memory and on the wire. */
    static final int CELL_OVERHEAD = 24;

    /** Puts the value, or without one removes the cell. */
    @SuppressWarnings("ArrayRecordComponent") // One for each cell written, and never compared.
    record Change(CellName cell, byte @Nullable [] value) {
        long bytes(byte[] key) {
            return (long) CELL_OVERHEAD
                    + key.length
                    + cell.family().bytes().length
                    + cell.qualifier().bytes().length
                    + (value == null ? 0 : value.length);
        }
    }

    Binary key() {
        return new Binary(keys.get(0));
    }

    long bytes() {
        byte[] key = keys.get(0);
        long bytes = (long) keys.size() * (CELL_OVERHEAD + key.length);
        for (Change change : changes) {
            bytes += change.bytes(key);
        }
        if (seen != null) {
            bytes += (long) Long.BYTES * seen.timestamps().size();
            for (Optional<Binary> value : seen.values().values()) {
                bytes += CELL_OVERHEAD + value.map(read -> read.bytes().length).orElse(0);
            }
        }
        return bytes;
    }

    boolean putsACell() {
        return changes.stream().anyMatch(change -> change.value() != null);
    }
}
