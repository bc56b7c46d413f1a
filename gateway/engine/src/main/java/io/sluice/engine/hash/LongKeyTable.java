package io.sluice.engine.hash;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.LongVector;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/** For a key of one integer, date or time. */
final class LongKeyTable implements KeyTable {
    private static final float LOAD = 0.5f;

    private final Long2IntOpenHashMap ids = new Long2IntOpenHashMap(16, LOAD);
    private int nullId = -1;
    private int size;

    LongKeyTable() {
        ids.defaultReturnValue(-1);
    }

    @Override
    public int[] add(Batch keys) {
        LongVector column = (LongVector) keys.column(0);
        int[] result = new int[keys.size()];
        for (int row = 0; row < result.length; row++) {
            if (column.isNull(row)) {
                nullId = nullId < 0 ? size++ : nullId;
                result[row] = nullId;
            } else {
                int id = ids.putIfAbsent(column.getLong(row), size);
                result[row] = id < 0 ? size++ : id;
            }
        }
        return result;
    }

    @Override
    public int[] find(Batch keys) {
        LongVector column = (LongVector) keys.column(0);
        int[] result = new int[keys.size()];
        for (int row = 0; row < result.length; row++) {
            result[row] = column.isNull(row) ? nullId : ids.get(column.getLong(row));
        }
        return result;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return (long) (Long.BYTES + Integer.BYTES) * HashCommon.arraySize(size, LOAD);
    }
}
