package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Arithmetic;
import io.sluice.engine.function.Numbers;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.sql.SqlKind;

/** SUM and AVG of integers and decimals. A sum is a long until it overflows, and exact in any case. */
final class SumAccumulator implements Accumulator {
    private static final int BYTES_PER_WIDE_SUM = 150;

    private final SqlKind function;
    private final int scale;
    private final CountAccumulator counts = new CountAccumulator();
    private final Map<Integer, BigDecimal> wideParts = new HashMap<>();
    private long[] unscaled = new long[0];

    SumAccumulator(SqlKind function, DataType argument) {
        this.function = function;
        this.scale = argument.scale();
    }

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        counts.add(groups, groupCount, arguments);
        unscaled = LongArrays.grow(unscaled, groupCount);
        // A NULL reads as 0.
        if (arguments.column(0) instanceof LongVector integers) {
            for (int row = 0; row < arguments.size(); row++) {
                add(groups[row], integers.getLong(row));
            }
            return;
        }
        DecimalVector decimals = (DecimalVector) arguments.column(0);
        for (int row = 0; row < arguments.size(); row++) {
            if (decimals.isWide(row)) {
                wideParts.merge(groups[row], decimals.getDecimal(row), BigDecimal::add);
            } else {
                add(groups[row], decimals.getUnscaled(row));
            }
        }
    }

    private void add(int group, long value) {
        long before = unscaled[group];
        long sum = before + value;
        if (((before ^ sum) & (value ^ sum)) < 0) {
            wideParts.merge(group, BigDecimal.valueOf(before, scale), BigDecimal::add);
            sum = value;
        }
        unscaled[group] = sum;
    }

    @Override
    public void merge(Accumulator other, int[] groups, int groupCount) {
        SumAccumulator sums = (SumAccumulator) other;
        counts.merge(sums.counts, groups, groupCount);
        unscaled = LongArrays.grow(unscaled, groupCount);
        for (int group = 0; group < Math.min(groups.length, sums.unscaled.length); group++) {
            add(groups[group], sums.unscaled[group]);
        }
        sums.wideParts.forEach((group, part) -> wideParts.merge(groups[group], part, BigDecimal::add));
    }

    @Override
    public void finish(int groupCount, VectorBuilder results) {
        unscaled = LongArrays.grow(unscaled, groupCount);
        for (int group = 0; group < groupCount; group++) {
            long count = counts.count(group);
            BigDecimal sum = BigDecimal.valueOf(unscaled[group], scale);
            if (!wideParts.isEmpty()) {
                sum = sum.add(wideParts.getOrDefault(group, BigDecimal.ZERO));
            }
            if (count == 0 && function != SqlKind.SUM0) {
                results.appendNull();
            } else if (function == SqlKind.AVG) {
                results.appendValue(Arithmetic.DIVIDE.apply(sum, count, results.type()));
            } else {
                results.appendValue(Numbers.convert(sum, results.type()));
            }
        }
    }

    @Override
    public long retainedBytes() {
        return 2 * counts.retainedBytes() + (long) BYTES_PER_WIDE_SUM * wideParts.size();
    }
}
