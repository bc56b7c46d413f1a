package io.sluice.api.batch;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as one vector for each column.
 *
 * @param badRows in the order of their rows, at most one for each
 */
public record Batch(int size, List<Vector> columns, List<BadRow> badRows) {
    /** Readers end a batch at about this many rows, or {@link #TARGET_BYTES} of source data. */
    public static final int TARGET_ROWS = 4096;

    public static final int TARGET_BYTES = 1 << 20;

    /** No rows, for any columns. */
    public static final Batch EMPTY = new Batch(0, List.of());

    public Batch {
        columns = List.copyOf(columns);
        badRows = List.copyOf(badRows);
        for (Vector column : columns) {
            checkArgument(column.size() == size, "A vector of %s rows in a batch of %s", column.size(), size);
        }
    }

    public Batch(int size, List<Vector> columns) {
        this(size, columns, List.of());
    }

    /** A batch of values as {@link DataType} describes them. */
    public static Batch ofRows(List<DataType> types, List<? extends List<?>> rows) {
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            VectorBuilder builder = VectorBuilder.of(types.get(column), rows.size());
            for (List<?> row : rows) {
                builder.appendValue(row.get(column));
            }
            columns.add(builder.build());
        }
        return new Batch(rows.size(), columns);
    }

    public static Batch concatenate(List<DataType> types, List<Batch> batches) {
        List<Batch> filled = batches.stream().filter(batch -> batch.size > 0).toList();
        if (filled.size() == 1) {
            return filled.get(0);
        }
        int size = 0;
        List<BadRow> badRows = new ArrayList<>();
        for (Batch batch : filled) {
            for (BadRow bad : batch.badRows) {
                badRows.add(bad.at(size + bad.row(), bad.columns()));
            }
            size = Math.addExact(size, batch.size);
        }
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            VectorBuilder builder = VectorBuilder.of(types.get(column), size);
            for (Batch batch : filled) {
                builder.appendAll(batch.column(column), 0, batch.size);
            }
            columns.add(builder.build());
        }
        return new Batch(size, columns, badRows);
    }

    public Vector column(int index) {
        return columns.get(index);
    }

    public List<@Nullable Object> row(int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            values.add(column.get(row));
        }
        return values;
    }

    /** The first {@code count} of the given rows, in their order. Row -1 is all NULL. */
    public Batch select(int[] rows, int count) {
        List<Vector> selected = new ArrayList<>(columns.size());
        for (Vector column : columns) {
            selected.add(column.select(rows, count));
        }
        List<BadRow> selectedBadRows = new ArrayList<>();
        for (int index = 0; index < count && !badRows.isEmpty(); index++) {
            BadRow bad = badRow(rows[index]);
            if (bad != null) {
                selectedBadRows.add(bad.at(index, bad.columns()));
            }
        }
        return new Batch(count, selected, selectedBadRows);
    }

    /** The rows from {@code start} up to, but not including, {@code end}. */
    public Batch slice(int start, int end) {
        return end - start == size ? this : select(IntStream.range(start, end).toArray(), end - start);
    }

    public @Nullable BadRow badRow(int row) {
        int low = 0;
        int high = badRows.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (badRows.get(middle).row() < row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < badRows.size() && badRows.get(low).row() == row ? badRows.get(low) : null;
    }

    /** For each row, why it is bad, or NULL. */
    public Vector reasons() {
        VectorBuilder reasons = VectorBuilder.of(DataType.VARCHAR, size);
        for (int row = 0; row < size; row++) {
            BadRow bad = badRow(row);
            reasons.appendValue(bad == null ? null : bad.reason());
        }
        return reasons.build();
    }

    /** What the rows take, with repeated values written out as they are in a copy. */
    public long retainedBytes() {
        long bytes = 256L * badRows.size();
        for (Vector column : columns) {
            bytes += column.retainedBytes() + column.savedBytes();
        }
        return bytes;
    }
}
