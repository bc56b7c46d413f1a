package io.sluice.api.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.util.Arrays;

/** VARBINARY values, and VARCHAR values as valid UTF-8, end to end in one array. A NULL reads as no bytes. */
public final class BytesVector extends Vector {
    private final byte[] data;
    private final int[] offsets;

    private BytesVector(Builder builder) {
        super(builder);
        this.data = builder.data;
        this.offsets = builder.offsets;
    }

    /** The array that {@link #start} and {@link #end} point into. Nobody changes it. */
    public byte[] data() {
        return data;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    public String getText(int row) {
        return new String(data, start(row), length(row), UTF_8);
    }

    public byte[] getBytes(int row) {
        return Arrays.copyOfRange(data, start(row), end(row));
    }

    @Override
    Object value(int row) {
        return type().kind() == DataType.Kind.VARCHAR ? getText(row) : new Binary(getBytes(row));
    }

    @Override
    long valueBytes() {
        return data.length + (long) Integer.BYTES * offsets.length;
    }

    public static final class Builder extends VectorBuilder {
        private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

        private byte[] data;
        private int[] offsets;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            data = new byte[Math.min(capacity, Batch.TARGET_ROWS) * 8];
            offsets = new int[capacity + 1];
        }

        public void append(byte[] source, int start, int length) {
            int row = addRow();
            int position = offsets[row];
            if (length > data.length - position) {
                grow((long) position + length);
            }
            System.arraycopy(source, start, data, position, length);
            offsets[row + 1] = position + length;
        }

        public void append(byte[] value) {
            append(value, 0, value.length);
        }

        public void append(String text) {
            append(text.getBytes(UTF_8));
        }

        @Override
        public BytesVector build() {
            return new BytesVector(this);
        }

        private void grow(long needed) {
            if (needed > MAX_BYTES) {
                throw new SluiceException(
                        ErrorCode.LIMIT_EXCEEDED, "A step of the query holds more than 2 GB of one column at once");
            }
            data = Arrays.copyOf(data, (int) Math.min(MAX_BYTES, Math.max(needed, 2L * data.length)));
        }

        @Override
        void resize(int rows) {
            offsets = Arrays.copyOf(offsets, rows + 1);
        }

        @Override
        void appendPlaceholder() {
            append(data, 0, 0);
        }

        @Override
        void appendObject(Object value) {
            if (value instanceof Binary binary) {
                append(binary.bytes());
            } else {
                append((String) value);
            }
        }

        @Override
        void copy(Vector source, int row) {
            BytesVector bytes = (BytesVector) source;
            append(bytes.data, bytes.start(row), bytes.length(row));
        }
    }
}
