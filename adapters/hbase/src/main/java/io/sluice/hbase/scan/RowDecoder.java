package io.sluice.hbase.scan;

import io.sluice.api.Column;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.hbase.codec.RawCodec;
import io.sluice.hbase.codec.ValueDecoder;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.key.KeyPart;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** Turns results into batches, for one thread. It drops the rows whose keys a constraint rules out. */
public final class RowDecoder implements FeedReader.Decoder {
    private static final int MAX_MAP_MEGABYTES = 64;
    /** Enough to show that a family is open-ended. */
    private static final int MAX_OTHER_CELLS = 2000;

    private interface ColumnReader {
        /** Appends the current row's value and returns null, or appends nothing and says why not. */
        @Nullable String read(Cell first, VectorBuilder builder);
    }

    private final KeyLayout layout;
    private final int wantedCount;
    /** The wanted columns, then any other part of the key that the constraint tests. */
    private final List<Column> columns;

    private final List<CellColumn> cellColumns;
    private final ColumnReader[] readers;
    private final Map<Integer, ValueSet> keyTests = new HashMap<>();
    private final boolean cutsKey;
    private final RowCells row;
    private final SeenRow.@Nullable Recorder recorder;
    private final Misfits misfits;
    private final byte[][] fields;

    private @Nullable Cell firstOfRow;
    private @Nullable String keyProblem;
    private @Nullable Consumer<List<Cell>> otherCellsListener;
    private final Map<CellName, Cell> otherCells = new HashMap<>();
    private BiPredicate<Column, List<Cell>> misfitListener = (column, cells) -> false;
    private final Map<Column, Boolean> widened = new HashMap<>();

    public RowDecoder(
            String schema,
            String table,
            KeyLayout layout,
            List<Column> wanted,
            Function<Column, CellColumn> mapping,
            Constraint constraint) {
        this.layout = layout;
        this.wantedCount = wanted.size();
        this.columns = new ArrayList<>(wanted);
        for (KeyPart part : layout.parts()) {
            if (!constraint.valuesOf(part.name()).isAll()) {
                if (!columns.contains(part.column())) {
                    columns.add(part.column());
                }
                keyTests.put(columns.indexOf(part.column()), constraint.valuesOf(part.name()));
            }
        }
        this.cellColumns = wanted.stream()
                .filter(column -> !layout.names().contains(column.name()) && !column.equals(SeenRow.COLUMN))
                .map(mapping)
                .toList();
        this.cutsKey = cellColumns.size() < columns.size() && !layout.isOneField();
        this.row = new RowCells(cellColumns);
        this.recorder = wanted.contains(SeenRow.COLUMN) ? new SeenRow.Recorder(cellColumns, row) : null;
        this.misfits = new Misfits(schema, table);
        this.fields = new byte[layout.parts().size()][];
        this.readers = columns.stream().map(column -> reader(column, mapping)).toArray(ColumnReader[]::new);
    }

    public List<CellColumn> cellColumns() {
        return cellColumns;
    }

    /** Tells the listener of cells that no column reads, until it has heard of very many. */
    public void onOtherCells(Consumer<List<Cell>> listener) {
        otherCellsListener = listener;
    }

    /** Tells the listener of the first cells that do not fit each column. It says whether it has widened the column. */
    public void onMisfit(BiPredicate<Column, List<Cell>> listener) {
        misfitListener = listener;
    }

    private boolean widen(int index, Cell first) {
        return widened.computeIfAbsent(
                columns.get(index), column -> misfitListener.test(column, cellsOf(column, first)));
    }

    private List<Cell> cellsOf(Column column, Cell first) {
        for (CellColumn mapped : cellColumns) {
            if (mapped.column().name().equals(column.name())) {
                int slot = row.slotOf(mapped);
                return mapped.cell() == null ? row.family(slot) : List.of(Objects.requireNonNull(row.cell(slot)));
            }
        }
        return List.of(first);
    }

    private ColumnReader reader(Column column, Function<Column, CellColumn> mapping) {
        if (recorder != null && column.equals(SeenRow.COLUMN)) {
            return (first, builder) -> {
                ((BytesVector.Builder) builder).append(recorder.endRow(first));
                return null;
            };
        }
        int part = layout.names().indexOf(column.name());
        return part < 0 ? cellReader(mapping.apply(column), column) : keyReader(part);
    }

    private ColumnReader keyReader(int index) {
        KeyPart part = layout.parts().get(index);
        ValueDecoder decoder = part.codec().decoder();
        if (layout.isOneField()) {
            return (first, builder) -> explained(
                    part,
                    decoder.decode(
                            first.getRowArray(),
                            first.getRowOffset(),
                            first.getRowOffset() + first.getRowLength(),
                            builder));
        }
        return (first, builder) -> keyProblem != null
                ? "the row key does not fit: " + keyProblem
                : explained(part, decoder.decode(fields[index], 0, fields[index].length, builder));
    }

    private static @Nullable String explained(KeyPart part, @Nullable String problem) {
        return problem == null
                ? null
                : "the row key does not fit %s (%s): %s"
                        .formatted(part.name(), part.codec().type(), problem);
    }

    private ColumnReader cellReader(CellColumn mapped, Column column) {
        int slot = row.slotOf(mapped);
        ValueDecoder values = mapped.codec().decoder();
        if (mapped.cell() == null) {
            ValueDecoder keys = new RawCodec(column.type().fieldType(0)).decoder();
            return (first, builder) -> readMap(row.family(slot), keys, values, column, (ListVector.Builder) builder);
        }
        return (first, builder) -> {
            Cell cell = row.cell(slot);
            if (cell == null) {
                builder.appendNull();
                return null;
            }
            return readValue(cell, values, column, builder);
        };
    }

    private static @Nullable String readValue(Cell cell, ValueDecoder decoder, Column column, VectorBuilder builder) {
        int start = cell.getValueOffset();
        String problem = decoder.decode(cell.getValueArray(), start, start + cell.getValueLength(), builder);
        return problem == null ? null : "the cell " + describe(cell, column) + problem;
    }

    private static String describe(Cell cell, Column column) {
        return "%s:%s does not fit %s (%s): "
                .formatted(
                        CellName.printable(CellUtil.cloneFamily(cell)),
                        CellName.printable(CellUtil.cloneQualifier(cell)),
                        column.name(),
                        column.type());
    }

    private static @Nullable String readMap(
            List<Cell> cells, ValueDecoder keys, ValueDecoder values, Column column, ListVector.Builder map) {
        if (cells.isEmpty()) {
            map.appendNull();
            return null;
        }
        for (Cell cell : cells) {
            int start = cell.getQualifierOffset();
            String problem =
                    keys.decode(cell.getQualifierArray(), start, start + cell.getQualifierLength(), map.child(0));
            problem = problem == null
                    ? readValue(cell, values, column, map.child(1))
                    : "the qualifier of " + describe(cell, column) + problem;
            if (problem != null) {
                map.truncate(map.size());
                return problem;
            }
        }
        map.endRow();
        return null;
    }

    @Override
    public Batch decode(Result[] results) {
        Output output = new Output(results.length);
        int otherCellsBefore = otherCells.size();
        for (Result result : results) {
            Cell[] cells = result.rawCells();
            if (firstOfRow != null && !CellUtil.matchingRows(firstOfRow, cells[0])) {
                output.endRow();
            }
            firstOfRow = cells[0];
            for (Cell cell : cells) {
                if (recorder != null) {
                    recorder.add(cell);
                }
                if (!row.add(cell)
                        && otherCellsListener != null
                        && !CellName.isMarker(cell)
                        && otherCells.size() < MAX_OTHER_CELLS) {
                    otherCells.putIfAbsent(CellName.of(cell), cell);
                }
            }
            if (row.familyBytes() > MAX_MAP_MEGABYTES << 20) {
                throw misfits.tooLarge(cells[0], MAX_MAP_MEGABYTES + " MB of cells");
            }
            if (!result.mayHaveMoreCellsInRow()) {
                output.endRow();
            }
        }
        if (otherCellsListener != null && otherCells.size() > otherCellsBefore) {
            otherCellsListener.accept(List.copyOf(otherCells.values()));
        }
        return output.build();
    }

    @Override
    public Batch finish() {
        if (firstOfRow == null) {
            return Batch.EMPTY;
        }
        Output output = new Output(1);
        output.endRow();
        return output.build();
    }

    /** One batch in the making. */
    private final class Output {
        private final VectorBuilder[] builders = new VectorBuilder[readers.length];
        private final List<BadRow> badRows = new ArrayList<>();
        private int size;

        Output(int capacity) {
            Arrays.setAll(builders, index -> VectorBuilder.of(columns.get(index).type(), capacity));
        }

        void endRow() {
            Cell first = Objects.requireNonNull(firstOfRow);
            keyProblem = cutsKey ? layout.cut(CellUtil.cloneRow(first), fields) : null;
            for (int index = 0; index < readers.length; index++) {
                String problem = readers[index].read(first, builders[index]);
                if (problem != null) {
                    misfits.add(index, builders[index], problem, widen(index, first));
                }
            }
            misfits.endRow(size++, first, badRows);
            row.clear();
            firstOfRow = null;
        }

        Batch build() {
            Batch all = new Batch(
                    size, Arrays.stream(builders).map(VectorBuilder::build).toList(), badRows);
            return keyTests.isEmpty() ? all : wantedColumns(matchingRows(all));
        }
    }

    private Batch matchingRows(Batch batch) {
        int[] rows = new int[batch.size()];
        int count = 0;
        for (int index = 0; index < batch.size(); index++) {
            if (mayMatch(batch, index)) {
                rows[count++] = index;
            }
        }
        return count == batch.size() ? batch : batch.select(rows, count);
    }

    private boolean mayMatch(Batch batch, int index) {
        BadRow bad = batch.badRow(index);
        for (Map.Entry<Integer, ValueSet> test : keyTests.entrySet()) {
            boolean unknown = bad != null && bad.columns().get(test.getKey());
            if (!unknown
                    && !test.getValue().contains(batch.column(test.getKey()).get(index))) {
                return false;
            }
        }
        return true;
    }

    private Batch wantedColumns(Batch batch) {
        List<BadRow> badRows = new ArrayList<>();
        for (BadRow bad : batch.badRows()) {
            BitSet wanted = bad.columns().get(0, wantedCount);
            badRows.add(bad.at(bad.row(), wanted));
        }
        return new Batch(batch.size(), batch.columns().subList(0, wantedCount), badRows);
    }
}
