package io.sluice.engine.spill;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A batch's values as bytes, column by column. Each value is a tag, and then what the tag says. */
final class BatchCodec {
    private static final byte NULL = 0;
    private static final byte INT = 1;
    private static final byte LONG = 2;
    private static final byte BYTES = 3;

    private ByteBuffer buffer;

    private BatchCodec(ByteBuffer buffer) {
        this.buffer = buffer.order(ByteOrder.LITTLE_ENDIAN);
    }

    static ByteBuffer encode(Batch batch) {
        BatchCodec codec =
                new BatchCodec(ByteBuffer.allocate((int) Math.min(Batch.TARGET_BYTES, batch.retainedBytes())));
        for (Vector column : batch.columns()) {
            for (int row = 0; row < batch.size(); row++) {
                codec.write(column, row);
            }
        }
        return codec.buffer.flip();
    }

    static List<Vector> decode(ByteBuffer block, List<DataType> types, int rows) {
        BatchCodec codec = new BatchCodec(block);
        List<Vector> columns = new ArrayList<>();
        for (DataType type : types) {
            VectorBuilder values = VectorBuilder.of(type, rows);
            for (int row = 0; row < rows; row++) {
                codec.read(values);
            }
            columns.add(values.build());
        }
        return columns;
    }

    private void write(Vector vector, int row) {
        if (vector.isNull(row)) {
            room(0).put(NULL);
        } else if (vector instanceof LongVector longs) {
            write(longs.getLong(row));
        } else if (vector instanceof BytesVector bytes) {
            write(bytes.data(), bytes.start(row), bytes.length(row));
        } else if (vector instanceof DoubleVector doubles) {
            write(Double.doubleToRawLongBits(doubles.getDouble(row)));
        } else if (vector instanceof DecimalVector decimals) {
            if (decimals.isWide(row)) {
                byte[] digits = decimals.getDecimal(row).unscaledValue().toByteArray();
                write(digits, 0, digits.length);
            } else {
                write(decimals.getUnscaled(row));
            }
        } else if (vector instanceof ListVector list) {
            write(list.end(row) - list.start(row));
            for (int child = 0; child < list.type().fields().size(); child++) {
                for (int entry = list.start(row); entry < list.end(row); entry++) {
                    write(list.child(child), entry);
                }
            }
        } else {
            write(0);
            for (int field = 0; field < vector.type().fields().size(); field++) {
                write(((RowVector) vector).field(field), row);
            }
        }
    }

    private void write(long value) {
        if (value == (int) value) {
            room(0).put(INT).putInt((int) value);
        } else {
            room(0).put(LONG).putLong(value);
        }
    }

    private void write(byte[] data, int start, int length) {
        room(length).put(BYTES).putInt(length).put(data, start, length);
    }

    /** Room for a tag, a number and so many bytes more. */
    private ByteBuffer room(int length) {
        long needed = buffer.position() + 1L + Long.BYTES + length;
        if (needed > buffer.capacity()) {
            buffer = ByteBuffer.allocate(Math.toIntExact(needed + buffer.capacity() / 2))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(buffer.flip());
        }
        return buffer;
    }

    private void read(VectorBuilder values) {
        byte tag = buffer.get();
        if (tag == NULL) {
            values.appendNull();
            return;
        }
        long number = tag == LONG ? buffer.getLong() : buffer.getInt();
        if (tag == BYTES) {
            readBytes(values, (int) number);
        } else if (values instanceof LongVector.Builder longs) {
            longs.append(number);
        } else if (values instanceof DoubleVector.Builder doubles) {
            doubles.append(Double.longBitsToDouble(number));
        } else if (values instanceof DecimalVector.Builder decimals) {
            decimals.appendUnscaled(number);
        } else if (values instanceof ListVector.Builder list) {
            for (int child = 0; child < list.type().fields().size(); child++) {
                for (long entry = 0; entry < number; entry++) {
                    read(list.child(child));
                }
            }
            list.endRow();
        } else {
            RowVector.Builder row = (RowVector.Builder) values;
            for (int field = 0; field < row.type().fields().size(); field++) {
                read(row.field(field));
            }
            row.endRow();
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // A block is a whole array.
    private void readBytes(VectorBuilder values, int length) {
        int start = buffer.position();
        if (values instanceof BytesVector.Builder bytes) {
            bytes.append(buffer.array(), start, length);
        } else {
            values.appendValue(new BigDecimal(
                    new BigInteger(buffer.array(), start, length), values.type().scale()));
        }
        buffer.position(start + length);
    }
}
