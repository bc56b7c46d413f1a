package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Sizes;
import io.sluice.engine.function.Values;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** MIN and MAX of the types that are held as a long or a double. A state is the result so far. */
final class ExtremeAccumulator implements Accumulator {
    private final DataType type;
    private final int sign;
    private long[] best = new long[0];
    private boolean[] seen = new boolean[0];

    ExtremeAccumulator(DataType type, boolean greatest) {
        this.type = type;
        this.sign = greatest ? 1 : -1;
    }

    static boolean supports(DataType type) {
        return Sizes.isFixed(type) && type.kind() != DataType.Kind.DECIMAL;
    }

    @Override
    public void add(int[] groups, int groupCount, Batch arguments) {
        load(groups, groupCount, arguments.column(0));
    }

    @Override
    public void load(int[] groups, int groupCount, Vector values) {
        best = LongArrays.grow(best, groupCount);
        seen = BooleanArrays.grow(seen, groupCount);
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                continue;
            }
            int group = groups[row];
            long bits;
            int order;
            if (values instanceof DoubleVector doubles) {
                bits = Double.doubleToRawLongBits(doubles.getDouble(row));
                order = Values.compareDoubles(doubles.getDouble(row), Double.longBitsToDouble(best[group]));
            } else {
                bits = ((LongVector) values).getLong(row);
                order = Long.compare(bits, best[group]);
            }
            if (sign * order > 0 || !seen[group]) {
                best[group] = bits;
                seen[group] = true;
            }
        }
    }

    @Override
    public Vector save(int start, int end) {
        VectorBuilder states = VectorBuilder.of(type, end - start);
        finish(start, end, states);
        return states.build();
    }

    @Override
    public void finish(int start, int end, VectorBuilder results) {
        for (int group = start; group < end; group++) {
            if (group >= seen.length || !seen[group]) {
                results.appendNull();
            } else if (results instanceof DoubleVector.Builder doubles) {
                doubles.append(Double.longBitsToDouble(best[group]));
            } else {
                ((LongVector.Builder) results).append(best[group]);
            }
        }
    }

    @Override
    public long retainedBytes() {
        return (Long.BYTES + 1L) * best.length;
    }
}
