package io.sluice.formats.schema;

import io.sluice.api.batch.VectorBuilder;
import io.sluice.formats.Fault;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Collects the fields of a record that could not be read, while the others still can. */
public final class Misfits {
    private Misfits() {}

    /** Makes the column NULL in this row, and adds it to the record's fault so far. */
    public static Fault add(
            @Nullable Fault before, VectorBuilder[] builders, int column, int row, String field, String reason) {
        builders[column].truncate(row);
        builders[column].appendNull();
        BitSet columns =
                before == null ? new BitSet() : (BitSet) before.columns().clone();
        columns.set(column);
        return new Fault(columns, before == null ? "field '" + field + "': " + reason : before.reason());
    }

    /** The row that the next record becomes. */
    public static int nextRow(VectorBuilder[] builders) {
        return builders.length == 0 ? 0 : builders[0].size();
    }

    public static void appendNulls(VectorBuilder[] builders) {
        for (VectorBuilder builder : builders) {
            builder.appendNull();
        }
    }
}
