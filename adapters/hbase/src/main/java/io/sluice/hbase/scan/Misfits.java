package io.sluice.hbase.scan;

import com.google.common.base.Ascii;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.VectorBuilder;
import java.util.BitSet;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** Collects what does not fit its column in the current row. */
public final class Misfits {
    private static final int MAX_KEY_SHOWN = 200;

    private final String schema;
    private final String table;
    private BitSet columns = new BitSet();
    private @Nullable String reason;
    private boolean widened = true;

    public Misfits(String schema, String table) {
        this.schema = schema;
        this.table = table;
    }

    /**
     * Appends NULL in place of the column's value.
     *
     * @param isWidened whether the next query has a column that the value fits
     */
    public void add(int column, VectorBuilder builder, String why, boolean isWidened) {
        widened &= isWidened;
        builder.appendNull();
        columns.set(column);
        reason = reason == null || reason.equals(why) ? why : reason + "; " + why;
    }

    /** Adds the row, which the cell is one of, to the list if anything in it did not fit. */
    public void endRow(int row, Cell cell, List<BadRow> badRows) {
        String why = reason;
        if (why == null) {
            return;
        }
        byte[] key = CellUtil.cloneRow(cell);
        boolean fitsNow = widened;
        badRows.add(new BadRow(row, columns, why, () -> fitsNow ? outgrown(key, why) : failure(key, why)));
        widened = true;
        columns = new BitSet();
        reason = null;
    }

    private SluiceException outgrown(byte[] key, String why) {
        return new SluiceException(
                ErrorCode.BAD_RECORD,
                "In row '%s' of %s.%s, %s. The column has now been widened to VARBINARY, so run the query again."
                        .formatted(shown(key), schema, table, why));
    }

    private SluiceException failure(byte[] key, String why) {
        return new SluiceException(
                ErrorCode.BAD_RECORD,
                ("In row '%s' of %s.%s, %s. Correct the table's mapping, select _error or SET on_bad_record = 'null'"
                                + " to read such rows with NULLs, or see the bytes in TABLE(%s.cells('%s')).")
                        .formatted(shown(key), schema, table, why, schema, table));
    }

    SluiceException tooLarge(Cell cell, String limit) {
        return new SluiceException(
                ErrorCode.LIMIT_EXCEEDED,
                "Row '%s' of %s.%s has more than %s for its MAP columns. Read it through TABLE(%s.cells('%s'))."
                        .formatted(shown(CellUtil.cloneRow(cell)), schema, table, limit, schema, table));
    }

    private static String shown(byte[] key) {
        return Ascii.truncate(CellName.printable(key), MAX_KEY_SHOWN, "...");
    }
}
