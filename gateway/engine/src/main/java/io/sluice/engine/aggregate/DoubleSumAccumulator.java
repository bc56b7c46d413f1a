package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Arithmetic;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import java.util.List;
import org.apache.calcite.sql.SqlKind;

/** SUM and AVG of REAL and DOUBLE. */
final class DoubleSumAccumulator implements Accumulator {
    private static final DataType STATE = States.row(List.of(DataType.DOUBLE, DataType.BIGINT));

    private final SqlKind function;
    private final CountAccumulator counts = new CountAccumulator();
    private double[] sums = new double[0];

    DoubleSumAccumulator(SqlKind function) {
        this.function = function;
    }

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        counts.add(groups, groupCount, arguments);
        add(groups, groupCount, (DoubleVector) arguments.column(0));
    }

    private void add(int[] groups, int groupCount, DoubleVector values) {
        sums = DoubleArrays.grow(sums, groupCount);
        for (int row = 0; row < values.size(); row++) {
            // A NULL reads as 0.
            double before = sums[groups[row]];
            double sum = before + values.getDouble(row);
            sums[groups[row]] = Double.isFinite(sum)
                    ? sum
                    : (Double) Arithmetic.ADD.apply(before, values.getDouble(row), DataType.DOUBLE);
        }
    }

    @Override
    public Vector save(int start, int end) {
        sums = DoubleArrays.grow(sums, end);
        RowVector.Builder states = new RowVector.Builder(STATE, end - start);
        for (int group = start; group < end; group++) {
            ((DoubleVector.Builder) states.field(0)).append(sums[group]);
            ((LongVector.Builder) states.field(1)).append(counts.count(group));
            states.endRow();
        }
        return states.build();
    }

    @Override
    public void load(int[] groups, int groupCount, Vector states) {
        add(groups, groupCount, (DoubleVector) ((RowVector) states).field(0));
        counts.load(groups, groupCount, ((RowVector) states).field(1));
    }

    @Override
    public void finish(int start, int end, VectorBuilder results) {
        sums = DoubleArrays.grow(sums, end);
        for (int group = start; group < end; group++) {
            long count = counts.count(group);
            if (count == 0 && function != SqlKind.SUM0) {
                results.appendNull();
            } else {
                results.appendValue(function == SqlKind.AVG ? sums[group] / count : sums[group]);
            }
        }
    }

    @Override
    public long retainedBytes() {
        return 2 * counts.retainedBytes();
    }
}
