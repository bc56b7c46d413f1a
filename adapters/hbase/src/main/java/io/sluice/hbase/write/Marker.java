package io.sluice.hbase.write;

import io.sluice.api.type.Binary;
import io.sluice.formats.TextValues;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cell that says that a row exists. HBase keeps no row without a cell, and can test atomically that one cell is
 * missing, but not that a whole row is.
 *
 * @param inEveryRow whether each write puts it, as Phoenix's do, and not only one that needs it
 */
public record Marker(CellName cell, boolean inEveryRow) {
    /** Not empty, because a condition takes an empty cell for a missing one. */
    static final byte[] VALUE = {'x'};

    private static final Binary PHOENIX_FAMILY = Binary.ofText("0");
    private static final Binary PHOENIX_PLAIN = Binary.ofText("_0");
    private static final Binary PHOENIX_ENCODED = new Binary(new byte[Integer.BYTES]);

    /** Null if no family is known. */
    public static @Nullable Marker of(List<CellColumn> columns, Set<Binary> families, boolean phoenix) {
        if (phoenix) {
            boolean encoded = columns.stream()
                    .map(CellColumn::cell)
                    .anyMatch(cell -> cell != null && isEncoded(cell.qualifier().bytes()));
            Binary family = columns.isEmpty()
                    ? families.stream().sorted().findFirst().orElse(PHOENIX_FAMILY)
                    : columns.get(0).family();
            return new Marker(new CellName(family, encoded ? PHOENIX_ENCODED : PHOENIX_PLAIN), true);
        }
        return (columns.isEmpty() ? families.stream() : columns.stream().map(CellColumn::family))
                .sorted()
                .findFirst()
                .map(family -> new Marker(new CellName(family, CellName.MARKER), false))
                .orElse(null);
    }

    /** Phoenix numbers columns from 11, with the sign bit inverted. No text begins that way. */
    private static boolean isEncoded(byte[] qualifier) {
        return qualifier.length > 0 && qualifier.length <= Integer.BYTES && !TextValues.looksLikeText(qualifier);
    }
}
