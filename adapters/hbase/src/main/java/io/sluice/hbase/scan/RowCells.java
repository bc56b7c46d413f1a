package io.sluice.hbase.scan;

import io.sluice.api.type.Binary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/** The wanted cells of the row that is being read, sorted into slots as they arrive. */
final class RowCells {
    private final CellName[] names;
    private final @Nullable Cell[] cells;
    private final List<Binary> families;
    private final List<List<Cell>> familyCells = new ArrayList<>();
    private long familyBytes;

    /** Cells come in the order of the names, so the next is most often that of this slot. */
    private int expected;

    RowCells(List<CellColumn> columns) {
        names = columns.stream()
                .flatMap(column -> Stream.ofNullable(column.cell()))
                .sorted()
                .distinct()
                .toArray(CellName[]::new);
        cells = new Cell[names.length];
        families = columns.stream()
                .filter(column -> column.cell() == null)
                .map(CellColumn::family)
                .distinct()
                .toList();
        families.forEach(family -> familyCells.add(new ArrayList<>()));
    }

    /** For {@link #cell}, or for {@link #family} if the column is a MAP. */
    int slotOf(CellColumn column) {
        return column.cell() == null ? families.indexOf(column.family()) : Arrays.binarySearch(names, column.cell());
    }

    /** Returns whether the cell is wanted. */
    boolean add(Cell cell) {
        boolean wanted = false;
        for (int slot = 0; slot < families.size(); slot++) {
            if (CellUtil.matchingFamily(cell, families.get(slot).bytes()) && !CellName.isMarker(cell)) {
                familyCells.get(slot).add(cell);
                familyBytes += cell.getSerializedSize();
                wanted = true;
            }
        }
        if (expected < names.length && names[expected].names(cell)) {
            cells[expected++] = cell;
            return true;
        }
        int low = 0;
        int high = names.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int comparison = names[middle].compareToCell(cell);
            if (comparison == 0) {
                cells[middle] = cell;
                expected = middle + 1;
                return true;
            }
            if (comparison < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return wanted;
    }

    @Nullable Cell cell(int slot) {
        return cells[slot];
    }

    List<Cell> family(int slot) {
        return familyCells.get(slot);
    }

    long familyBytes() {
        return familyBytes;
    }

    void clear() {
        Arrays.fill(cells, null);
        familyCells.forEach(List::clear);
        familyBytes = 0;
        expected = 0;
    }
}
