package io.sluice.hbase.codec;

import com.google.common.base.Utf8;
import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.util.Arrays;
import org.apache.hadoop.hbase.util.Order;

/** Bytes as they are, or text in UTF-8, whose byte order is the order of its code points. */
public record RawCodec(DataType type) implements Codec {
    @Override
    public ValueDecoder decoder() {
        boolean text = isText();
        return (data, start, end, builder) -> {
            if (text && !Utf8.isWellFormed(data, start, end - start)) {
                return "its " + (end - start) + " bytes are not UTF-8 text";
            }
            ((BytesVector.Builder) builder).append(data, start, end - start);
            return null;
        };
    }

    @Override
    public Cover cover(ValueSet values) {
        Cover cover = new Cover();
        for (Range<Comparable<?>> range : values.ranges().asRanges()) {
            byte[] start = range.hasLowerBound()
                    ? bound(range.lowerEndpoint(), range.lowerBoundType() == BoundType.OPEN)
                    : ByteRanges.NO_BYTES;
            byte[] stop = range.hasUpperBound()
                    ? bound(range.upperEndpoint(), range.upperBoundType() == BoundType.CLOSED)
                    : null;
            if (Arrays.equals(ByteRanges.after(start), stop)) {
                cover.add(start);
            } else {
                cover.add(ByteRanges.between(start, stop));
            }
        }
        return cover;
    }

    private static byte[] bound(Comparable<?> value, boolean next) {
        byte[] bytes = ((Binary) value).bytes();
        return next ? ByteRanges.after(bytes) : bytes;
    }

    @Override
    public Order order() {
        return Order.EXACT;
    }

    @Override
    public String regularBytes() {
        return isText() ? BytePatterns.UTF8 : ".*+";
    }

    private boolean isText() {
        return type.kind() == DataType.Kind.VARCHAR;
    }

    @Override
    public ValueEncoder encoder() {
        return (values, row) -> ((BytesVector) values).getBytes(row);
    }
}
