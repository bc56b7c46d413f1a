package io.sluice.engine.window;

import com.google.common.collect.Sets;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.Accumulator;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.function.Casts;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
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
        boolean distinct,
        boolean ignoresNulls,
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

    public void compute(WindowRows rows, WindowResults results, Execution execution) {
        if (accumulators != null) {
            new FrameAggregate(this, rows, () -> accumulators.apply(execution), results, execution).compute();
            return;
        }
        Candidates candidates = new Candidates(
                rows,
                ignoresNulls
                        ? IntStream.range(rows.start, rows.end)
                                .filter(row ->
                                        !rows.batch.column(arguments.get(0)).isNull(row))
                                .toArray()
                        : null);
        long peerGroups = 0;
        for (int row = rows.start; row < rows.end; row++) {
            execution.state().checkCancelled();
            peerGroups += rows.firstPeer(row) == row ? 1 : 0;
            results.add(
                    kind == SqlKind.DENSE_RANK ? (Object) peerGroups : positional(rows, candidates, row, execution));
        }
    }

    private @Nullable Object positional(WindowRows rows, Candidates candidates, int row, Execution execution) {
        return switch (kind) {
            case ROW_NUMBER -> (Object) (row - rows.start + 1L);
            case RANK -> (Object) (rows.firstPeer(row) - rows.start + 1L);
            case PERCENT_RANK -> (Object) ((rows.firstPeer(row) - rows.start) / Math.max(1.0, rows.size() - 1));
            case CUME_DIST -> (Object) ((double) (rows.peerEnd(row) - rows.start) / rows.size());
            case NTILE -> (Object) tile(row - rows.start, rows.size(), positive(argument(rows, 0, row)));
            case LAG, LEAD -> neighbour(rows, candidates, row);
            default -> {
                int start = candidates.before(first.position(rows, row, false, execution));
                int end = candidates.before(last.position(rows, row, true, execution));
                long wanted = kind == SqlKind.LAST_VALUE
                        ? end - 1L
                        : start + (kind == SqlKind.NTH_VALUE ? positive(argument(rows, 1, row)) - 1 : 0);
                yield wanted >= start && wanted < end ? argument(rows, 0, candidates.row((int) wanted)) : null;
            }
        };
    }

    private @Nullable Object neighbour(WindowRows rows, Candidates candidates, int row) {
        Object distance = arguments.size() > 1 ? argument(rows, 1, row) : (Object) 1L;
        if (distance == null) {
            return null;
        }
        long step = (kind == SqlKind.LAG ? -1 : 1) * ((Number) distance).longValue();
        if (step == 0) {
            return argument(rows, 0, row);
        }
        long other = step < 0 ? candidates.before(row) + step : candidates.before(row + 1) + step - 1;
        if (other >= 0 && other < candidates.before(rows.end)) {
            return argument(rows, 0, candidates.row((int) other));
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

    /** The rows that a function can take its value from, numbered from 0: all, or only those that are listed. */
    private static final class Candidates {
        private final int start;
        private final int @Nullable [] listed;

        Candidates(WindowRows rows, int @Nullable [] listed) {
            this.start = rows.start;
            this.listed = listed;
        }

        int before(int row) {
            int found = listed == null ? row - start : Arrays.binarySearch(listed, row);
            return found < 0 ? ~found : found;
        }

        int row(int index) {
            return listed == null ? start + index : listed[index];
        }
    }
}
