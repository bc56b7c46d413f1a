package io.sluice.server.avatica;

import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.calcite.avatica.proto.Common.Rep;

/**
 * Writes the {@code rows} field of Avatica's {@code Frame} message with no object for a cell, and without the copies
 * that Avatica writes for drivers older than 1.8:
 *
 * <pre>
 * Frame.rows { Row.value { ColumnValue.scalar_value { type, one value field } } }
 * Frame.rows { Row.value { ColumnValue.has_array_value, ColumnValue.array_value { type, one value field }... } }
 * </pre>
 */
final class ProtobufRowEncoder implements RowEncoder {
    // Tags: the field's number times eight, plus 0 for a varint, 1 for eight bytes or 2 for a length.
    private static final int FRAME_ROW = 3 << 3 | 2;
    private static final int ROW_VALUE = 1 << 3 | 2;
    private static final int ARRAY_VALUE = 2 << 3 | 2;
    private static final int HAS_ARRAY_VALUE = 3 << 3;
    private static final int SCALAR_VALUE = 4 << 3 | 2;
    private static final int TYPE = 1 << 3;
    private static final int BOOL_VALUE = 2 << 3;
    private static final int STRING_VALUE = 3 << 3 | 2;
    private static final int NUMBER_VALUE = 4 << 3;
    private static final int BYTES_VALUE = 5 << 3 | 2;
    private static final int DOUBLE_VALUE = 6 << 3 | 1;
    private static final int NULL = 7 << 3;

    /** More than the tags, lengths and number of any one cell. */
    private static final int CELL_ROOM = 48;

    private static final VarHandle DOUBLES =
            MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] buffer;
    private int size;

    ProtobufRowEncoder(int expectedBytes) {
        buffer = new byte[expectedBytes];
    }

    @Override
    public void append(Vector[] columns, int row) {
        reserve(CELL_ROOM);
        int rowStart = begin(FRAME_ROW);
        for (Vector column : columns) {
            reserve(CELL_ROOM);
            int cellStart = begin(ROW_VALUE);
            if (column instanceof ListVector arrays && !arrays.isNull(row)) {
                for (int entry = arrays.start(row); entry < arrays.end(row); entry++) {
                    typedValue(ARRAY_VALUE, arrays.child(0), entry);
                    reserve(CELL_ROOM);
                }
                small(HAS_ARRAY_VALUE, 1);
            } else {
                typedValue(SCALAR_VALUE, column, row);
            }
            end(cellStart);
        }
        end(rowStart);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public ByteBuffer finish() {
        return ByteBuffer.wrap(buffer, 0, size);
    }

    private void typedValue(int tag, Vector vector, int row) {
        int start = begin(tag);
        if (vector.isNull(row)) {
            // Java and Go read the type, and Python reads the flag.
            small(TYPE, Rep.NULL_VALUE);
            small(NULL, 1);
        } else {
            switch (vector.type().kind()) {
                case BOOLEAN -> {
                    small(TYPE, Rep.BOOLEAN_VALUE);
                    small(BOOL_VALUE, (int) ((LongVector) vector).getLong(row));
                }
                case TINYINT -> number(Rep.BYTE_VALUE, vector, row);
                case SMALLINT -> number(Rep.SHORT_VALUE, vector, row);
                case INTEGER, DATE, TIME -> number(Rep.INTEGER_VALUE, vector, row);
                case BIGINT, TIMESTAMP -> number(Rep.LONG_VALUE, vector, row);
                case REAL -> floatingPoint(widen((float) ((DoubleVector) vector).getDouble(row)));
                case DOUBLE -> floatingPoint(((DoubleVector) vector).getDouble(row));
                case DECIMAL -> {
                    byte[] digits = ((DecimalVector) vector)
                            .getDecimal(row)
                            .toPlainString()
                            .getBytes(StandardCharsets.ISO_8859_1);
                    bytes(Rep.BIG_DECIMAL_VALUE, STRING_VALUE, digits, 0, digits.length);
                }
                case VARCHAR -> bytes(Rep.STRING_VALUE, STRING_VALUE, (BytesVector) vector, row);
                case VARBINARY -> bytes(Rep.BYTE_STRING_VALUE, BYTES_VALUE, (BytesVector) vector, row);
                case ARRAY, MAP, ROW -> throw new IllegalArgumentException("Not a scalar: " + vector.type());
            }
        }
        end(start);
    }

    /** Go and Python read a REAL only from a double. This one prints as 1.1 and not as 1.100000023841858. */
    private static double widen(float value) {
        double shortest = Double.parseDouble(Float.toString(value));
        return (float) shortest == value ? shortest : value;
    }

    private void number(int rep, Vector vector, int row) {
        long value = ((LongVector) vector).getLong(row);
        small(TYPE, rep);
        buffer[size++] = NUMBER_VALUE;
        varint((value << 1) ^ (value >> 63));
    }

    private void floatingPoint(double value) {
        small(TYPE, Rep.DOUBLE_VALUE);
        buffer[size++] = DOUBLE_VALUE;
        DOUBLES.set(buffer, size, value);
        size += Double.BYTES;
    }

    private void bytes(int rep, int tag, BytesVector vector, int row) {
        bytes(rep, tag, vector.data(), vector.start(row), vector.length(row));
    }

    private void bytes(int rep, int tag, byte[] source, int start, int length) {
        reserve(length + CELL_ROOM);
        small(TYPE, rep);
        buffer[size++] = (byte) tag;
        varint(length);
        System.arraycopy(source, start, buffer, size, length);
        size += length;
    }

    private void small(int tag, int value) {
        buffer[size++] = (byte) tag;
        buffer[size++] = (byte) value;
    }

    private void varint(long value) {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            buffer[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[size++] = (byte) rest;
    }

    /** Opens a nested message, with one byte for its length. */
    private int begin(int tag) {
        small(tag, 0);
        return size;
    }

    /** Fills in the length, and moves the message up if that takes more than the one byte. */
    private void end(int start) {
        int length = size - start;
        if (length < 0x80) {
            buffer[start - 1] = (byte) length;
            return;
        }
        int extra = (31 - Integer.numberOfLeadingZeros(length)) / 7;
        reserve(extra);
        System.arraycopy(buffer, start, buffer, start + extra, length);
        size = start - 1;
        varint(length);
        size += length;
    }

    private void reserve(int bytes) {
        if (bytes > buffer.length - size) {
            buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, bytes), buffer.length * 2));
        }
    }
}
