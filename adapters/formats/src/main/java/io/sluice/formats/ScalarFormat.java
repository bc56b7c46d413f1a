package io.sluice.formats;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records that are one value each. VARCHAR is UTF-8 and VARBINARY is the bytes themselves, in either encoding. */
public record ScalarFormat(String name, DataType type, Encoding encoding) implements Format, Serializable {
    public enum Encoding {
        /** As {@link TextValues} reads it. */
        TEXT,
        /** A big-endian number of the type's width. */
        BINARY
    }

    public ScalarFormat {
        checkArgument(!type.isNested(), "a single value cannot have the type %s", type);
        checkArgument(
                encoding == Encoding.TEXT || isBytes(type) || width(type) > 0,
                "a binary number is TINYINT, SMALLINT, INTEGER, BIGINT, REAL or DOUBLE, not %s",
                type);
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.of(name, type));
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        if (type.kind() == DataType.Kind.VARBINARY) {
            return (data, start, end, builders) -> {
                ((BytesVector.Builder) builders[0]).append(data, start, end - start);
                return null;
            };
        }
        if (encoding == Encoding.BINARY && !isBytes(type)) {
            return this::decodeNumber;
        }
        TextValues values = new TextValues();
        String reason = isBytes(type) ? "it is not UTF-8 text" : "it is not the text of a " + type;
        return (data, start, end, builders) -> values.append(data, start, end, builders[0])
                ? null
                : Fault.ofRecord(builders, builders[0].size(), reason);
    }

    @Override
    public Encoder encoder(List<Column> given) {
        TextPrinter printer = new TextPrinter();
        Output out = new Output();
        return (columns, row) -> {
            Vector vector = columns.get(0);
            if (vector.isNull(row)) {
                throw Refusals.of(ErrorCode.NULL_NOT_ALLOWED, name, "a single value has no bytes for NULL");
            } else if (vector instanceof BytesVector bytes) {
                return bytes.getBytes(row);
            } else if (encoding == Encoding.BINARY) {
                return bigEndian(bitsOf(vector, row));
            }
            TextPrinter.checkFinite(vector, row, name, "a number in text");
            out.truncate(0);
            printer.print(vector, row, out);
            return out.copy();
        };
    }

    private long bitsOf(Vector vector, int row) {
        if (!(vector instanceof DoubleVector doubles)) {
            return ((LongVector) vector).getLong(row);
        }
        double value = doubles.getDouble(row);
        return type.kind() == DataType.Kind.REAL ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    }

    private byte[] bigEndian(long bits) {
        byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(bits).array();
        return Arrays.copyOfRange(all, Long.BYTES - width(type), Long.BYTES);
    }

    /** The only bytes that read as this bound of a value set, if there is just one way to write it. */
    public Optional<byte[]> bytesOf(Comparable<?> bound) {
        if (bound instanceof Binary binary && isBytes(type)) {
            return Optional.of(binary.bytes());
        }
        if (bound instanceof Long number && encoding == Encoding.BINARY && type.isInteger()) {
            return Optional.of(bigEndian(number));
        }
        return Optional.empty();
    }

    private @Nullable Fault decodeNumber(byte[] data, int start, int end, VectorBuilder[] builders) {
        if (end - start != width(type)) {
            return Fault.ofRecord(
                    builders,
                    builders[0].size(),
                    "it has %d bytes, but a binary %s has %d".formatted(end - start, type, width(type)));
        }
        long bits = data[start];
        for (int position = start + 1; position < end; position++) {
            bits = (bits << Byte.SIZE) | (data[position] & 0xFF);
        }
        if (builders[0] instanceof DoubleVector.Builder doubles) {
            doubles.append(
                    type.kind() == DataType.Kind.REAL
                            ? Float.intBitsToFloat((int) bits)
                            : Double.longBitsToDouble(bits));
        } else {
            ((LongVector.Builder) builders[0]).append(bits);
        }
        return null;
    }

    private static boolean isBytes(DataType type) {
        return type.kind() == DataType.Kind.VARCHAR || type.kind() == DataType.Kind.VARBINARY;
    }

    private static int width(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> Byte.BYTES;
            case SMALLINT -> Short.BYTES;
            case INTEGER, REAL -> Integer.BYTES;
            case BIGINT, DOUBLE -> Long.BYTES;
            default -> 0;
        };
    }
}
