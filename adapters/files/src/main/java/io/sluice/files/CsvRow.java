package io.sluice.files;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits the records under a header, for one thread. */
final class CsvRow {
    final Cells cells;

    private final Header header;
    /** A row may leave out the cells that have no name and follow all that have. */
    private final int fewestCells;

    CsvRow(Header header) {
        this.header = header;
        cells = new Cells(header.dialect());
        int named = header.names().size();
        while (named > 0 && header.names().get(named - 1).isEmpty()) {
            named--;
        }
        fewestCells = named == 0 ? header.names().size() : named;
    }

    /** Returns false for an empty row, and for the header where it comes again. */
    boolean read(Records record) {
        cells.split(record.data, record.start, record.end);
        byte[] names = header.bytes();
        boolean isEmpty = cells.damage == null && cells.isEmptyFrom(0) && !(fewestCells == 1 && cells.isQuoted(0));
        return !isEmpty
                && !(fewestCells > 1
                        && record.end - record.start == names.length
                        && Arrays.equals(record.data, record.start, record.end, names, 0, names.length));
    }

    /** Why the cells cannot be matched to the columns, or null. */
    @Nullable String damage() {
        if (cells.damage != null) {
            return cells.damage;
        }
        return cells.count >= fewestCells && cells.isEmptyFrom(header.names().size())
                ? null
                : "it has %d %s between '%s', but the header has %d. Check the delimiter and the quotes"
                        .formatted(
                                cells.count,
                                cells.count == 1 ? "field" : "fields",
                                header.dialect().delimiter().replace("\t", "\\t"),
                                fewestCells);
    }
}
