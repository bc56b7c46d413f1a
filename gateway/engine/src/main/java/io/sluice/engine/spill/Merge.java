package io.sluice.engine.spill;

import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.execution.Sizes;
import it.unimi.dsi.fastutil.objects.ObjectHeapPriorityQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The first rows of several sorted runs, in order. */
final class Merge implements SplitReader {
    /** Small, since the next merge holds one such batch of each run. */
    private static final int BATCH_BYTES = 256 << 10;

    private final List<SplitReader> runs;
    private final List<DataType> types;
    private final List<Ordering> order;
    private final ObjectHeapPriorityQueue<Cursor> cursors = new ObjectHeapPriorityQueue<>(this::compare);
    private long remaining;

    Merge(List<SplitReader> runs, List<DataType> types, List<Ordering> order, long limit) {
        this.runs = runs;
        this.types = types;
        this.order = order;
        this.remaining = limit;
        runs.stream().map(Cursor::new).filter(Cursor::advance).forEach(cursors::enqueue);
    }

    private int compare(Cursor first, Cursor second) {
        return first.prefix != second.prefix
                ? Long.compare(first.prefix, second.prefix)
                : Ordering.compare(order, first.batch, first.row, second.batch, second.row);
    }

    @Override
    public @Nullable Batch next() {
        if (remaining == 0 || cursors.isEmpty()) {
            return null;
        }
        Batch[] sources = new Batch[(int) Math.min(remaining, Batch.TARGET_ROWS)];
        int[] rows = new int[sources.length];
        int count = 0;
        for (long bytes = 0; count < rows.length && bytes < BATCH_BYTES && !cursors.isEmpty(); count++) {
            Cursor best = cursors.first();
            sources[count] = best.batch;
            rows[count] = best.row;
            bytes += best.sizes.applyAsLong(best.row);
            if (best.advance()) {
                cursors.changed();
            } else {
                cursors.dequeue();
            }
        }
        remaining -= count;
        return copy(sources, rows, count);
    }

    private Batch copy(Batch[] sources, int[] rows, int count) {
        List<Vector> columns = new ArrayList<>();
        for (int column = 0; column < types.size(); column++) {
            VectorBuilder values = VectorBuilder.of(types.get(column), count);
            for (int index = 0; index < count; index++) {
                values.appendFrom(sources[index].column(column), rows[index]);
            }
            columns.add(values.build());
        }
        List<BadRow> badRows = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            BadRow bad = sources[index].badRow(rows[index]);
            if (bad != null) {
                badRows.add(bad.at(index, bad.columns()));
            }
        }
        return new Batch(count, columns, badRows);
    }

    @Override
    public void close() {
        cursors.clear();
        runs.forEach(SplitReader::close);
    }

    private final class Cursor {
        private final SplitReader run;
        private Batch batch = Batch.EMPTY;
        private IntToLongFunction sizes = row -> 0;
        private int row = -1;
        private long prefix;

        Cursor(SplitReader run) {
            this.run = run;
        }

        boolean advance() {
            for (row++; row == batch.size(); row = 0) {
                Batch next = run.next();
                if (next == null) {
                    return false;
                }
                batch = next;
                sizes = Sizes.ofRows(next);
            }
            prefix = order.get(0).prefix(batch, row);
            return true;
        }
    }
}
