package io.sluice.hbase.codec;

import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.LongRange;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.util.Order;
import org.jspecify.annotations.Nullable;

/**
 * Numbers of a fixed width, booleans, and dates and times as milliseconds in eight bytes.
 *
 * <p>Each value has a rank: a signed integer of the same width that sorts as the values do. An integer is its own rank.
 */
public final class NumberCodec implements Codec {
    private static final long DAY = TimeUnit.DAYS.toMillis(1);

    private final DataType type;
    private final NumberLayout layout;
    private final int width;
    private final long maxRank;
    private final boolean floating;
    private final int truth;

    public NumberCodec(DataType type, NumberLayout layout) {
        this(type, layout, -1);
    }

    /** @param truth what TRUE is written as, though any byte but 0 is read as it */
    NumberCodec(DataType type, NumberLayout layout, int truth) {
        this.truth = truth;
        this.type = type;
        this.layout = layout;
        this.width = switch (type.kind()) {
            case BOOLEAN, TINYINT -> Byte.BYTES;
            case SMALLINT -> Short.BYTES;
            case INTEGER, REAL -> Integer.BYTES;
            default -> Long.BYTES;
        };
        this.maxRank = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * width);
        this.floating = type.kind() == Kind.REAL || type.kind() == Kind.DOUBLE;
    }

    static String wrongLength(int length, int width) {
        return "it has " + length + (length == 1 ? " byte" : " bytes") + ", not " + width;
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public ValueDecoder decoder() {
        return this::decode;
    }

    private @Nullable String decode(byte[] data, int start, int end, VectorBuilder builder) {
        if (end - start != width) {
            return wrongLength(end - start, width);
        }
        long stored = data[start];
        for (int position = start + 1; position < end; position++) {
            stored = (stored << Byte.SIZE) | (data[position] & 0xFF);
        }
        long bits = layout == NumberLayout.PLAIN
                ? stored
                : swapBitsAndRank(narrow(layout == NumberLayout.SORTABLE ? stored : stored - 1) ^ ~maxRank);
        switch (type.kind()) {
            case REAL -> ((DoubleVector.Builder) builder).append(Float.intBitsToFloat((int) bits));
            case DOUBLE -> ((DoubleVector.Builder) builder).append(Double.longBitsToDouble(bits));
            case BOOLEAN -> ((LongVector.Builder) builder).append(bits == 0 ? 0 : 1);
            case DATE -> {
                if (bits % DAY != 0 || bits / DAY != (int) (bits / DAY)) {
                    return "its 8 bytes are not the milliseconds of a midnight in UTC, so it needs TIMESTAMP";
                }
                ((LongVector.Builder) builder).append(bits / DAY);
            }
            case TIME -> {
                if (bits < 0 || bits >= DAY) {
                    return "its 8 bytes are not the milliseconds of a time of day, so it needs TIMESTAMP";
                }
                ((LongVector.Builder) builder).append(bits);
            }
            default -> ((LongVector.Builder) builder).append(bits);
        }
        return null;
    }

    @Override
    public ValueEncoder encoder() {
        return switch (type.kind()) {
            case REAL, DOUBLE -> (values, row) -> encode(rank(((DoubleVector) values).getDouble(row)));
            case BOOLEAN -> (values, row) -> encode(((LongVector) values).getLong(row) == 0 ? 0 : truth);
            case DATE -> (values, row) -> encode(((LongVector) values).getLong(row) * DAY);
            default -> (values, row) -> encode(((LongVector) values).getLong(row));
        };
    }

    private long narrow(long value) {
        int spare = Long.SIZE - Byte.SIZE * width;
        return value << spare >> spare;
    }

    /** Its own inverse. The bits of a negative floating-point number grow as the number falls. */
    private long swapBitsAndRank(long value) {
        return floating && value < 0 ? value ^ maxRank : value;
    }

    private byte[] encode(long rank) {
        long stored =
                switch (layout) {
                    case PLAIN -> swapBitsAndRank(rank);
                    case SORTABLE -> rank ^ ~maxRank;
                    case SORTABLE_PLUS_ONE -> (rank ^ ~maxRank) + 1;
                };
        return Arrays.copyOfRange(Longs.toByteArray(stored), Long.BYTES - width, Long.BYTES);
    }

    @Override
    public Cover cover(ValueSet values) {
        Cover cover = new Cover();
        for (LongRange ranks : ranks(values)) {
            long first = Math.max(ranks.first(), ~maxRank);
            long last = Math.min(ranks.last(), maxRank);
            // In every layout the bytes run one way among the negative ranks, and one way among the others.
            addRun(cover, first, Math.min(last, -1));
            addRun(cover, Math.max(first, 0), last);
        }
        return cover;
    }

    private void addRun(Cover cover, long first, long last) {
        if (first == last) {
            cover.add(encode(first));
        } else if (first < last) {
            boolean rising = Arrays.compareUnsigned(encode(first), encode(last)) < 0;
            cover.add(ByteRanges.between(
                    encode(rising ? first : last), ByteRanges.afterPrefix(encode(rising ? last : first))));
        }
    }

    private List<LongRange> ranks(ValueSet values) {
        List<LongRange> ranks = new ArrayList<>();
        switch (type.kind()) {
            case BOOLEAN -> {
                if (values.contains(false)) {
                    ranks.add(new LongRange(0, 0));
                }
                if (values.contains(true)) {
                    ranks.addAll(List.of(new LongRange(Long.MIN_VALUE, -1), new LongRange(1, Long.MAX_VALUE)));
                }
            }
            case REAL, DOUBLE -> {
                values.ranges().asRanges().forEach(range -> ranks.add(floatingRanks(range)));
                if (values.contains(Double.NaN)) {
                    // NaN is the greatest value, but its many forms rank beyond both infinities. The last can wrap.
                    ranks.add(new LongRange(Long.MIN_VALUE, rank(Double.NEGATIVE_INFINITY) - 1));
                    ranks.add(new LongRange(rank(Double.POSITIVE_INFINITY) + 1, maxRank - 1));
                    ranks.add(new LongRange(maxRank, maxRank));
                }
            }
            case DATE ->
                values.longRanges()
                        .forEach(days -> ranks.add(new LongRange(
                                LongMath.saturatedMultiply(days.first(), DAY),
                                LongMath.saturatedMultiply(days.last(), DAY))));
            default -> ranks.addAll(values.longRanges());
        }
        return ranks;
    }

    private LongRange floatingRanks(Range<Comparable<?>> range) {
        double first = range.hasLowerBound() ? (Double) range.lowerEndpoint() : Double.NEGATIVE_INFINITY;
        double last = range.hasUpperBound() ? (Double) range.upperEndpoint() : Double.POSITIVE_INFINITY;
        return new LongRange(rank(first == 0 ? -0.0 : first), rank(last + 0.0));
    }

    private long rank(double value) {
        return swapBitsAndRank(
                type.kind() == Kind.REAL ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value));
    }

    @Override
    public Order order() {
        if (layout != NumberLayout.PLAIN) {
            return floating ? Order.COARSE : Order.EXACT;
        }
        return floating || type.kind() == Kind.BOOLEAN ? Order.NONE : Order.SIGNED;
    }

    @Override
    public @Nullable String regularBytes() {
        return type.kind() == Kind.DATE || type.kind() == Kind.TIME ? null : BytePatterns.ofLength(width);
    }
}
