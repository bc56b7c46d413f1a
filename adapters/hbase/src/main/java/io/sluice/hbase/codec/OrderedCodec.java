package io.sluice.hbase.codec;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Bytes;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.jspecify.annotations.Nullable;

/** HBase's {@code OrderedBytes}: a byte that names the type, then a value that shows where it ends. */
public final class OrderedCodec implements Codec {
    private static final byte NULL = 0x05;
    private static final byte[] END_OF_TEXT = {0};

    private final DataType type;
    /** Reads what follows the header of a number or a text, and the whole of any other value. */
    private final Codec body;

    private final byte[] header;
    private final byte[] trailer;

    OrderedCodec(DataType type) {
        checkArgument(type.kind() != Kind.BOOLEAN, "the ordered encoding has no BOOLEAN: use TINYINT");
        this.type = type;
        this.body = switch (type.kind()) {
            case VARCHAR -> new RawCodec(type);
            case VARBINARY -> new Blob();
            case DECIMAL -> new DecimalCodec(type, Encoding.ORDERED);
            default -> new NumberCodec(type, NumberLayout.SORTABLE);
        };
        this.header = switch (type.kind()) {
            case VARBINARY, DECIMAL -> ByteRanges.NO_BYTES;
            case TINYINT -> new byte[] {0x29};
            case SMALLINT -> new byte[] {0x2A};
            case INTEGER -> new byte[] {0x2B};
            case REAL -> new byte[] {0x30};
            case DOUBLE -> new byte[] {0x31};
            case VARCHAR -> new byte[] {0x34};
            default -> new byte[] {0x2C};
        };
        this.trailer = type.kind() == Kind.VARCHAR ? END_OF_TEXT : ByteRanges.NO_BYTES;
    }

    /** The length of the value with which the bytes begin, or -1 if they begin with none. */
    public static int lengthOfFirst(byte[] bytes) {
        try {
            int length = OrderedBytes.skip(new SimplePositionedByteRange(bytes));
            return length <= bytes.length ? length : -1;
        } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
            return -1;
        }
    }

    static byte[] written(int capacity, BiConsumer<PositionedByteRange, org.apache.hadoop.hbase.util.Order> writer) {
        PositionedByteRange target = new SimplePositionedMutableByteRange(capacity);
        writer.accept(target, org.apache.hadoop.hbase.util.Order.ASCENDING);
        return Arrays.copyOf(target.getBytes(), target.getPosition());
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public ValueDecoder decoder() {
        ValueDecoder decoder = body.decoder();
        return (data, start, end, builder) -> {
            if (end - start == 1 && data[start] == NULL) {
                builder.appendNull();
                return null;
            }
            return isFramed(data, start, end)
                    ? decoder.decode(data, start + header.length, end - trailer.length, builder)
                    : "its " + (end - start) + " bytes are not an ordered " + type;
        };
    }

    @Override
    public ValueEncoder encoder() {
        ValueEncoder encoder = body.encoder();
        return (values, row) -> {
            byte[] bytes = encoder.encode(values, row);
            if (trailer.length > 0 && Bytes.indexOf(bytes, (byte) 0) >= 0) {
                throw new SluiceException(
                        ErrorCode.INVALID_ARGUMENT, "it holds the character U+0000, which ends an ordered text");
            }
            return ByteRanges.join(header, bytes, trailer);
        };
    }

    private boolean isFramed(byte[] data, int start, int end) {
        if (header.length == 0) {
            return true;
        }
        if (start == end || data[start] != header[0]) {
            return false;
        }
        return trailer.length == 0
                ? end - start == 1 + body.width()
                : Bytes.indexOf(Arrays.copyOfRange(data, start, end), (byte) 0) == end - start - 1;
    }

    @Override
    public @Nullable Cover cover(ValueSet values) {
        Cover cover = body.cover(values);
        return cover == null ? null : cover.wrapped(header, trailer);
    }

    @Override
    public byte[] nullBytes() {
        return new byte[] {NULL};
    }

    @Override
    public Order order() {
        return body.order();
    }

    @Override
    public @Nullable String regularBytes() {
        if (body.regularBytes() == null) {
            return null;
        }
        String value = trailer.length == 0
                ? BytePatterns.ofLength(body.width())
                : "(?=[^\\x00]*+\\x00\\z)" + BytePatterns.UTF8;
        return BytePatterns.literal(header) + value;
    }

    /** What {@code encodeBlobVar} writes: seven bits in each byte. */
    private record Blob() implements Codec {
        @Override
        public DataType type() {
            return DataType.VARBINARY;
        }

        @Override
        public ValueDecoder decoder() {
            return Blob::decode;
        }

        @Override
        public ValueEncoder encoder() {
            return ValueEncoder.checked(this, (values, row) -> write(((BytesVector) values).getBytes(row)));
        }

        private static @Nullable String decode(byte[] data, int start, int end, VectorBuilder builder) {
            byte[] stored = Arrays.copyOfRange(data, start, end);
            if (lengthOfFirst(stored) == stored.length
                    && OrderedBytes.isBlobVar(new SimplePositionedByteRange(stored))) {
                byte[] value = read(stored);
                if (value != null && Arrays.equals(write(value), stored)) {
                    ((BytesVector.Builder) builder).append(value);
                    return null;
                }
            }
            return "its " + stored.length + " bytes are not what OrderedBytes.encodeBlobVar writes";
        }

        private static byte @Nullable [] read(byte[] stored) {
            try {
                return OrderedBytes.decodeBlobVar(new SimplePositionedByteRange(stored));
            } catch (IndexOutOfBoundsException | AssertionError malformed) {
                // HBase checks this input only with assertions.
                return null;
            }
        }

        private static byte[] write(byte[] value) {
            return written(
                    OrderedBytes.blobVarEncodedLength(value.length),
                    (target, order) -> OrderedBytes.encodeBlobVar(target, value, order));
        }

        @Override
        public @Nullable Cover cover(ValueSet values) {
            if (values.points().isEmpty()) {
                return null;
            }
            Cover cover = new Cover();
            values.points().get().forEach(value -> cover.add(write(((Binary) value).bytes())));
            return cover;
        }
    }
}
