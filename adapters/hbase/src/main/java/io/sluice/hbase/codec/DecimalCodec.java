package io.sluice.hbase.codec;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.SimplePositionedByteRange;
import org.jspecify.annotations.Nullable;

/** A DECIMAL in the binary, ordered or Phoenix encoding. The last two write each value in just one way. */
record DecimalCodec(DataType type, Encoding encoding) implements Codec {
    /** More than the digits of any DECIMAL need. Arithmetic on a longer number could take minutes. */
    private static final int MAX_BYTES = DataType.MAX_DECIMAL_PRECISION;

    private static final int PHOENIX_DIGITS = 38;

    // The headers of ordered numbers that an exponent follows, whose first byte tells its length.
    private static final int NEGATIVE_LARGE = 0x08;
    private static final int NEGATIVE_SMALL = 0x14;
    private static final int POSITIVE_SMALL = 0x16;
    private static final int POSITIVE_LARGE = 0x22;
    private static final int LAST_TWO_BYTE_EXPONENT = 248;

    @Override
    public ValueDecoder decoder() {
        return this::decode;
    }

    private @Nullable String decode(byte[] data, int start, int end, VectorBuilder builder) {
        BigDecimal value = end - start > MAX_BYTES ? null : read(Arrays.copyOfRange(data, start, end));
        if (value == null) {
            return "its " + (end - start) + " bytes are not a decimal number in that encoding";
        }
        if (!fits(value)) {
            return "its " + (end - start) + " bytes hold a number with more digits than " + type + " has";
        }
        ((DecimalVector.Builder) builder).append(value.stripTrailingZeros());
        return null;
    }

    private boolean fits(BigDecimal value) {
        return value.signum() == 0
                || ((long) value.precision() - value.scale() <= type.precision() - type.scale()
                        && value.stripTrailingZeros().scale() <= type.scale());
    }

    private @Nullable BigDecimal read(byte[] bytes) {
        if (encoding == Encoding.BINARY) {
            return Bytes.toBigDecimal(bytes);
        }
        BigDecimal value = encoding == Encoding.PHOENIX ? PhoenixDecimals.read(bytes) : readOrdered(bytes);
        // Neither reader checks its input, and many strings would pass for some number.
        return value != null && (!fits(value) || Arrays.equals(write(value), bytes)) ? value : null;
    }

    private static @Nullable BigDecimal readOrdered(byte[] bytes) {
        try {
            SimplePositionedByteRange source = new SimplePositionedByteRange(bytes);
            return OrderedBytes.isNumeric(source) && !hasHugeExponent(bytes)
                    ? OrderedBytes.decodeNumericAsBigDecimal(source)
                    : null;
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException malformed) {
            return null;
        }
    }

    /** HBase takes minutes to raise 100 to such a power. Two bytes hold up to 2,287, which is past any DECIMAL. */
    private static boolean hasHugeExponent(byte[] bytes) {
        int descending = bytes[0] < 0 ? -1 : 0;
        return switch (bytes[0] ^ descending) {
            case POSITIVE_LARGE, NEGATIVE_SMALL -> ((bytes[1] ^ descending) & 0xFF) > LAST_TWO_BYTE_EXPONENT;
            case NEGATIVE_LARGE, POSITIVE_SMALL -> (~(bytes[1] ^ descending) & 0xFF) > LAST_TWO_BYTE_EXPONENT;
            default -> false;
        };
    }

    private byte[] write(BigDecimal value) {
        return encoding == Encoding.PHOENIX
                ? PhoenixDecimals.write(value)
                : OrderedCodec.written(MAX_BYTES, (target, order) -> OrderedBytes.encodeNumeric(target, value, order));
    }

    @Override
    public @Nullable Cover cover(ValueSet values) {
        if (encoding == Encoding.BINARY || values.points().isEmpty()) {
            return null;
        }
        Cover cover = new Cover();
        values.points().get().stream()
                .map(BigDecimal.class::cast)
                .filter(this::fits)
                .forEach(value -> cover.add(write(value)));
        return cover;
    }

    @Override
    public ValueEncoder encoder() {
        // The ordered encoding rounds what has too many digits, and Phoenix's exponent can overflow.
        return ValueEncoder.checked(this, (values, row) -> {
            BigDecimal value = (BigDecimal) Objects.requireNonNull(values.get(row));
            if (encoding == Encoding.PHOENIX && value.stripTrailingZeros().precision() > PHOENIX_DIGITS) {
                throw new SluiceException(
                        ErrorCode.OUT_OF_RANGE, "Phoenix keeps at most " + PHOENIX_DIGITS + " digits");
            }
            return encoding == Encoding.BINARY ? Bytes.toBytes(value) : write(value);
        });
    }
}
