package io.sluice.api.batch;

import io.sluice.api.type.DataType;
import java.util.Arrays;

/** DOUBLE values, and REAL values widened exactly. A NULL reads as 0. */
public final class DoubleVector extends Vector {
    private final double[] values;

    private DoubleVector(Builder builder) {
        super(builder);
        this.values = builder.values;
    }

    public double getDouble(int row) {
        return values[row];
    }

    @Override
    Object value(int row) {
        return values[row];
    }

    @Override
    long valueBytes() {
        return (long) Double.BYTES * values.length;
    }

    public static final class Builder extends VectorBuilder {
        private double[] values;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            values = new double[capacity];
        }

        public void append(double value) {
            int row = addRow();
            values[row] = value;
        }

        @Override
        public DoubleVector build() {
            return new DoubleVector(this);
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
            append(((Number) value).doubleValue());
        }

        @Override
        void copy(Vector source, int row) {
            append(((DoubleVector) source).values[row]);
        }
    }
}
