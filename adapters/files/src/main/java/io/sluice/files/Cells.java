package io.sluice.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.formats.csv.CsvDialect;
import io.sluice.formats.csv.CsvLine;
import io.sluice.formats.schema.BadData;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of one row at a time, for one thread. */
final class Cells {
    /** Spreadsheets end rows with a delimiter for each column that was ever used. */
    static final int MAX_CELLS = 16_384;

    int count;
    /** Why the row has no cells, or null. */
    @Nullable String damage;
    /** The bounds of the selected cell, without the spaces around it. */
    int start;

    int end;
    byte[] data = {};

    private final CsvDialect dialect;
    private CsvLine line;
    private byte[] unquoted = {};

    Cells(CsvDialect dialect) {
        this.dialect = dialect;
        line = new CsvLine(16, dialect);
    }

    void split(byte[] bytes, int from, int to) {
        data = bytes;
        damage = null;
        try {
            count = line.split(bytes, from, to);
            if (count > MAX_CELLS) {
                damage = "it has more than " + MAX_CELLS + " fields";
            } else if (count > line.starts.length) {
                line = new CsvLine(count, dialect);
                line.split(bytes, from, to);
            }
        } catch (BadData bad) {
            damage = bad.reason();
        }
        count = damage == null ? count : 0;
    }

    /** Sets the bounds, and returns whether anything is between them. */
    boolean select(int cell) {
        if (cell >= count) {
            start = end = 0;
            return false;
        }
        int from = line.starts[cell];
        int to = line.ends[cell];
        while (from < to && data[from] == ' ') {
            from++;
        }
        while (from < to && data[to - 1] == ' ') {
            to--;
        }
        start = from;
        end = to;
        return from < to;
    }

    boolean isQuoted(int cell) {
        return cell < count && line.quoted[cell];
    }

    /** Whether there is nothing in this cell or any after it. */
    boolean isEmptyFrom(int first) {
        for (int cell = first; cell < count; cell++) {
            if (select(cell)) {
                return false;
            }
        }
        return true;
    }

    /** A quoted cell's text, spaces included, in a buffer that the next call reuses. {@link #end} is its length. */
    byte[] unquote(int cell) {
        int room = line.ends[cell] - line.starts[cell];
        if (unquoted.length < room) {
            unquoted = new byte[Math.max(room, 2 * unquoted.length)];
        }
        end = line.unquote(data, cell, unquoted);
        return unquoted;
    }

    String selectedText() {
        return new String(data, start, end - start, UTF_8);
    }

    List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (int cell = 0; cell < count; cell++) {
            select(cell);
            texts.add(isQuoted(cell) ? new String(unquote(cell), 0, end, UTF_8) : selectedText());
        }
        return texts;
    }
}
