package io.sluice.api.batch;

import io.sluice.api.type.DataType;
import java.util.Arrays;

/** Integers, dates, times, timestamps, and booleans as 0 and 1. A NULL reads as 0. */
public final class LongVector extends Vector {
    private final long[] values;

    private LongVector(Builder builder) {
        super(builder);
        this.values = builder.values;
    }

    public long getLong(int row) {
        return values[row];
    }

    @Override
    Object value(int row) {
        return type().kind() == DataType.Kind.BOOLEAN ? (Object) (values[row] != 0) : (Object) values[row];
    }

    @Override
    long valueBytes() {
        return (long) Long.BYTES * values.length;
    }

    public static final class Builder extends VectorBuilder {
        private long[] values;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            values = new long[capacity];
        }

        public void append(long value) {
            int row = addRow();
            values[row] = value;
        }

        @Override
        public LongVector build() {
            return new LongVector(this);
        }

        @Override
        void resize(int rows) {
            values = Arrays.copyOf(values, rows);
        }

        @Override
        void appendPlaceholder() {
            append(0);
        }

        @Override
        void appendObject(Object value) {
            append(value instanceof Boolean truth ? (truth ? 1 : 0) : ((Number) value).longValue());
        }

        @Override
        void copy(Vector source, int row) {
            append(((LongVector) source).values[row]);
        }
    }
}
