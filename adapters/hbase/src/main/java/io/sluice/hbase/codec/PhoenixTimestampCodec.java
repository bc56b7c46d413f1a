package io.sluice.hbase.codec;

import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Order;

/** Milliseconds in eight bytes, then the nanoseconds of that millisecond in four. */
record PhoenixTimestampCodec() implements Codec {
    private static final NumberCodec MILLISECONDS = new NumberCodec(DataType.TIMESTAMP, NumberLayout.SORTABLE);

    @Override
    public DataType type() {
        return DataType.TIMESTAMP;
    }

    @Override
    public int width() {
        return Long.BYTES + Integer.BYTES;
    }

    @Override
    public ValueDecoder decoder() {
        ValueDecoder milliseconds = MILLISECONDS.decoder();
        return (data, start, end, builder) -> end - start == width()
                ? milliseconds.decode(data, start, start + Long.BYTES, builder)
                : NumberCodec.wrongLength(end - start, width()) + " (Phoenix's DATE and TIME need 'length: 8')";
    }

    @Override
    public Cover cover(ValueSet values) {
        Cover milliseconds = MILLISECONDS.cover(values);
        Cover cover = new Cover();
        milliseconds.points().forEach(point -> cover.add(ByteRanges.startingWith(point)));
        milliseconds.ranges().asRanges().forEach(cover::add);
        return cover;
    }

    @Override
    public Order order() {
        return Order.COARSE;
    }

    @Override
    public String regularBytes() {
        return BytePatterns.ofLength(width());
    }

    @Override
    public String remarks() {
        return "Stored in nanoseconds and shown in milliseconds. Map it as VARBINARY for every digit.";
    }

    @Override
    public ValueEncoder encoder() {
        ValueEncoder milliseconds = MILLISECONDS.encoder();
        return (values, row) -> Arrays.copyOf(milliseconds.encode(values, row), width());
    }
}
