package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Batches;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For the functions that need all rows of a group at once. It holds them as columns, with their group last. */
final class HoldingAccumulator implements Accumulator {
    /** What a function makes of a group's rows, which are given in order. */
    interface Summary {
        @Nullable Object of(Batch all, int[] rows);
    }

    /** For each row's place in the order, and its value as an object in the result. */
    private static final int BYTES_PER_ROW = 24;

    private final List<DataType> types;
    private final List<Ordering> order;
    private final Summary summary;
    private final Execution execution;
    private final List<Batch> batches = new ArrayList<>();
    private long bytes;
    private @Nullable Arranged arranged;

    @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
    private record Arranged(Batch all, int[] rows) {
        /** The index in the order at which a group starts. */
        int start(int group) {
            LongVector groups = (LongVector) all.column(all.columns().size() - 1);
            int low = 0;
            for (int high = rows.length; low < high; ) {
                int middle = (low + high) >>> 1;
                if (groups.getLong(rows[middle]) < group) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        int[] rowsOf(int group) {
            return Arrays.copyOfRange(rows, start(group), start(group + 1));
        }
    }

    HoldingAccumulator(List<DataType> columns, List<Ordering> order, Summary summary, Execution execution) {
        this.types =
                Stream.concat(columns.stream(), Stream.of(DataType.INTEGER)).toList();
        this.order = Stream.concat(Stream.of(new Ordering(columns.size(), false, false)), order.stream())
                .toList();
        this.summary = summary;
        this.execution = execution;
    }

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        LongVector.Builder numbers = new LongVector.Builder(DataType.INTEGER, arguments.size());
        for (int row = 0; row < arguments.size(); row++) {
            numbers.append(groups[row]);
        }
        Batch rows = BadRows.beside(arguments, new Batch(arguments.size(), List.of(numbers.build())));
        batches.add(rows);
        bytes += 2 * rows.retainedBytes() + (long) BYTES_PER_ROW * rows.size();
        arranged = null;
    }

    @Override
    public Vector save(int start, int end) {
        Arranged held = arranged();
        int width = types.size() - 1;
        ListVector.Builder states =
                new ListVector.Builder(DataType.array(States.row(types.subList(0, width))), end - start);
        RowVector.Builder entries = (RowVector.Builder) states.child(0);
        for (int group = start; group < end; group++) {
            for (int row : held.rowsOf(group)) {
                execution.state().checkCancelled();
                for (int column = 0; column < width; column++) {
                    entries.field(column).appendFrom(held.all.column(column), row);
                }
                entries.endRow();
            }
            states.endRow();
        }
        return states.build();
    }

    @Override
    public void load(int[] groups, int groupCount, Vector states) {
        ListVector lists = (ListVector) states;
        RowVector entries = (RowVector) lists.child(0);
        int[] owners = new int[entries.size()];
        for (int state = 0; state < lists.size(); state++) {
            Arrays.fill(owners, lists.start(state), lists.end(state), groups[state]);
        }
        add(owners, groupCount, States.fields(entries));
    }

    @Override
    public void finish(int start, int end, VectorBuilder results) {
        Arranged held = arranged();
        for (int group = start; group < end; group++) {
            results.appendValue(summary.of(held.all, held.rowsOf(group)));
        }
    }

    private Arranged arranged() {
        if (arranged == null) {
            Batch all = Batches.concatenate(types, batches, execution.state());
            batches.clear();
            batches.add(all);
            arranged = new Arranged(all, Ordering.sort(all, order, execution));
        }
        return arranged;
    }

    @Override
    public long retainedBytes() {
        return bytes;
    }

    @Override
    public boolean holdsRows() {
        return true;
    }
}
