package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.hash.DistinctRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For DISTINCT and ORDER BY in a call: holds the rows, and gives them to the function only at the end. */
final class DeferredAccumulator implements Accumulator {
    private final Accumulator function;
    private final List<DataType> types;
    private final int argumentCount;
    private final UnaryOperator<Batch> arrange;
    private final @Nullable DistinctRows distinct;
    private final List<Batch> batches = new ArrayList<>();
    private long bytes;

    /** The rows that are held, and that {@code arrange} puts in order, have their group as a last column. */
    DeferredAccumulator(
            Accumulator function,
            List<DataType> columns,
            int argumentCount,
            boolean distinct,
            UnaryOperator<Batch> arrange) {
        this.argumentCount = argumentCount;
        this.function = function;
        this.types =
                Stream.concat(columns.stream(), Stream.of(DataType.INTEGER)).toList();
        this.arrange = arrange;
        this.distinct = distinct ? new DistinctRows(types) : null;
    }

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        LongVector.Builder numbers = new LongVector.Builder(DataType.INTEGER, arguments.size());
        for (int row = 0; row < arguments.size(); row++) {
            numbers.append(groups[row]);
        }
        Batch rows = BadRows.beside(arguments, new Batch(arguments.size(), List.of(numbers.build())));
        if (distinct != null) {
            distinct.add(rows);
        } else {
            batches.add(rows);
            bytes += 2 * rows.retainedBytes();
        }
    }

    @Override
    public void merge(Accumulator other, int[] groups, int groupCount) {
        Batch rows = ((DeferredAccumulator) other).rows();
        add(
                Arrays.stream(groupsOf(rows)).map(group -> groups[group]).toArray(),
                groupCount,
                BadRows.keep(rows, types.size() - 1));
    }

    @Override
    public void finish(int groupCount, VectorBuilder results) {
        Batch rows = arrange.apply(rows());
        function.add(groupsOf(rows), groupCount, BadRows.keep(rows, argumentCount));
        function.finish(groupCount, results);
    }

    private Batch rows() {
        return distinct != null ? distinct.finish() : Batch.concatenate(types, batches);
    }

    private int[] groupsOf(Batch rows) {
        LongVector numbers = (LongVector) rows.column(types.size() - 1);
        return IntStream.range(0, rows.size())
                .map(row -> (int) numbers.getLong(row))
                .toArray();
    }

    @Override
    public long retainedBytes() {
        return distinct != null ? distinct.retainedBytes() : bytes;
    }
}
