package io.sluice.engine.window;

import com.google.common.collect.Sets;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.Accumulator;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.function.Casts;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * One window function with its frame.
 *
 * @param arguments columns of the sorted rows
 * @param accumulators for an aggregate function
 */
public record WindowCall(
        SqlKind kind,
        DataType type,
        List<Integer> arguments,
        FrameBound first,
        FrameBound last,
        @Nullable Function<Execution, Accumulator> accumulators) {
    /** The functions that are not aggregates. */
    public static final Set<SqlKind> POSITIONAL = Sets.immutableEnumSet(
            SqlKind.ROW_NUMBER,
            SqlKind.RANK,
            SqlKind.DENSE_RANK,
            SqlKind.PERCENT_RANK,
            SqlKind.CUME_DIST,
            SqlKind.NTILE,
            SqlKind.LAG,
            SqlKind.LEAD,
            SqlKind.FIRST_VALUE,
            SqlKind.LAST_VALUE,
            SqlKind.NTH_VALUE);

    public void compute(WindowRows rows, VectorBuilder results, Execution execution) {
        if (accumulators != null) {
            aggregate(rows, accumulators, results, execution);
            return;
        }
        long peerGroups = 0;
        for (int row = rows.start; row < rows.end; row++) {
            peerGroups += rows.firstPeer(row) == row ? 1 : 0;
            results.appendValue(kind == SqlKind.DENSE_RANK ? (Object) peerGroups : positional(rows, row, execution));
        }
    }

    private @Nullable Object positional(WindowRows rows, int row, Execution execution) {
        return switch (kind) {
            case ROW_NUMBER -> (Object) (row - rows.start + 1L);
            case RANK -> (Object) (rows.firstPeer(row) - rows.start + 1L);
            case PERCENT_RANK -> (Object) ((rows.firstPeer(row) - rows.start) / Math.max(1.0, rows.size() - 1));
            case CUME_DIST -> (Object) ((double) (rows.peerEnd(row) - rows.start) / rows.size());
            case NTILE -> (Object) tile(row - rows.start, rows.size(), positive(argument(rows, 0, row)));
            case LAG, LEAD -> neighbour(rows, row);
            default -> {
                int start = first.position(rows, row, false, execution);
                int end = last.position(rows, row, true, execution);
                long wanted = kind == SqlKind.LAST_VALUE
                        ? end - 1L
                        : start + (kind == SqlKind.NTH_VALUE ? positive(argument(rows, 1, row)) - 1 : 0);
                yield wanted >= start && wanted < end ? argument(rows, 0, (int) wanted) : null;
            }
        };
    }

    private @Nullable Object neighbour(WindowRows rows, int row) {
        Object distance = arguments.size() > 1 ? argument(rows, 1, row) : (Object) 1L;
        if (distance == null) {
            return null;
        }
        long other = row + (kind == SqlKind.LAG ? -1 : 1) * ((Number) distance).longValue();
        if (other >= rows.start && other < rows.end) {
            return argument(rows, 0, (int) other);
        }
        return arguments.size() > 2
                ? Casts.cast(
                        argument(rows, 2, row),
                        rows.batch.column(arguments.get(2)).type(),
                        type)
                : null;
    }

    /** The first tiles take the rows that are left over. */
    private static long tile(long index, long rows, long tiles) {
        long size = rows / tiles;
        long inLargerTiles = rows % tiles * (size + 1);
        return 1 + (index < inLargerTiles ? index / (size + 1) : rows % tiles + (index - inLargerTiles) / size);
    }

    private long positive(@Nullable Object count) {
        if (count == null || ((Number) count).longValue() < 1) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, kind + " takes a number above zero");
        }
        return ((Number) count).longValue();
    }

    private @Nullable Object argument(WindowRows rows, int index, int row) {
        return rows.batch.column(arguments.get(index)).get(row);
    }

    /** A frame that only grows is added to. One whose start moves is computed anew. */
    private void aggregate(
            WindowRows rows, Function<Execution, Accumulator> fresh, VectorBuilder results, Execution execution) {
        Batch values = new Batch(
                rows.batch.size(), arguments.stream().map(rows.batch::column).toList());
        Accumulator accumulator = fresh.apply(execution);
        int addedStart = rows.start;
        int addedEnd = rows.start;
        for (int row = rows.start; row < rows.end; row++) {
            execution.state().checkCancelled();
            int start = first.position(rows, row, false, execution);
            int end = Math.max(start, last.position(rows, row, true, execution));
            if (start != addedStart || end < addedEnd) {
                accumulator = fresh.apply(execution);
                addedStart = start;
                addedEnd = start;
            }
            if (end > addedEnd) {
                accumulator.add(new int[end - addedEnd], 1, values.slice(addedEnd, end));
                addedEnd = end;
            }
            accumulator.finish(1, results);
        }
    }
}
