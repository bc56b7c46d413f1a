package io.sluice.formats;

import io.sluice.api.batch.VectorBuilder;
import java.util.BitSet;

/**
 * What could not be read of one record.
 *
 * @param columns the wanted columns that hold NULL in place of a value; nobody changes the set
 * @param reason names the field and the cause, but never quotes a value, which the reader may have no right to see
 */
public record Fault(BitSet columns, String reason) {
    /** Replaces whatever was appended for the given row by NULLs, for a record that cannot be read at all. */
    public static Fault ofRecord(VectorBuilder[] builders, int row, String reason) {
        for (VectorBuilder builder : builders) {
            builder.truncate(row);
            builder.appendNull();
        }
        BitSet all = new BitSet();
        all.set(0, builders.length);
        return new Fault(all, reason);
    }
}
