package io.sluice.api.batch;

import io.sluice.api.type.DataType;
import org.jspecify.annotations.Nullable;

/** One column of a batch. The type decides the class: see {@link VectorBuilder#of}. */
public abstract sealed class Vector
        permits LongVector, DoubleVector, DecimalVector, BytesVector, ListVector, RowVector {
    private final DataType type;
    private final int size;
    private final boolean @Nullable [] nulls;

    Vector(VectorBuilder builder) {
        this.type = builder.type();
        this.size = builder.size();
        this.nulls = builder.nullMask();
    }

    public final DataType type() {
        return type;
    }

    public final int size() {
        return size;
    }

    public final boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    /** The value as {@link DataType} describes it. Loops over many rows use the typed getters. */
    public final @Nullable Object get(int row) {
        return isNull(row) ? null : value(row);
    }

    /** The first {@code count} of the given rows, in their order. Row -1 is NULL. */
    public final Vector select(int[] rows, int count) {
        VectorBuilder builder = VectorBuilder.of(type, count);
        for (int index = 0; index < count; index++) {
            if (rows[index] < 0) {
                builder.appendNull();
            } else {
                builder.appendFrom(this, rows[index]);
            }
        }
        return builder.build();
    }

    public final long retainedBytes() {
        return 64 + (nulls == null ? 0 : nulls.length) + valueBytes();
    }

    abstract Object value(int row);

    abstract long valueBytes();
}
