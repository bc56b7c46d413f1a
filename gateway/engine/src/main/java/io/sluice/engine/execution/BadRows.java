package io.sluice.engine.execution;

import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;

/** Carries rows that could not be read through the operators, until one of them needs the missing value. */
public final class BadRows {
    private BadRows() {}

    /** Fails for any bad row. */
    public static void requireNone(Batch batch) {
        if (!batch.badRows().isEmpty()) {
            throw batch.badRows().get(0).failure().get();
        }
    }

    /** Fails for a row that lacks one of these columns. */
    public static void requireNone(Batch batch, Collection<Integer> columns) {
        for (BadRow bad : batch.badRows()) {
            if (columns.stream().anyMatch(bad.columns()::get)) {
                throw bad.failure().get();
            }
        }
    }

    public static boolean lacksAny(Batch batch, int row, BitSet columns) {
        BadRow bad = batch.badRows().isEmpty() ? null : batch.badRow(row);
        return bad != null && bad.columns().intersects(columns);
    }

    /** Two batches of one size, side by side. */
    public static Batch beside(Batch left, Batch right) {
        TreeMap<Integer, BadRow> merged = new TreeMap<>();
        left.badRows().forEach(bad -> merged.put(bad.row(), bad));
        for (BadRow bad : right.badRows()) {
            BadRow other = merged.get(bad.row());
            BitSet columns =
                    other == null ? new BitSet() : (BitSet) other.columns().clone();
            bad.columns().stream().forEach(column -> columns.set(left.columns().size() + column));
            merged.put(bad.row(), bad.at(bad.row(), columns));
        }
        List<Vector> columns = new ArrayList<>(left.columns());
        columns.addAll(right.columns());
        return new Batch(left.size(), columns, List.copyOf(merged.values()));
    }

    /** The first columns of a batch. */
    public static Batch keep(Batch batch, int columns) {
        return new Batch(
                batch.size(),
                batch.columns().subList(0, columns),
                batch.badRows().stream()
                        .map(bad -> bad.at(bad.row(), bad.columns().get(0, columns)))
                        .toList());
    }
}
