package io.sluice.hbase.codec;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import org.apache.hadoop.hbase.util.Order;
import org.jspecify.annotations.Nullable;

/** Phoenix stores the NULL of any type as no bytes. */
record EmptyIsNull(Codec codec) implements Codec {
    @Override
    public DataType type() {
        return codec.type();
    }

    @Override
    public ValueDecoder decoder() {
        ValueDecoder decoder = codec.decoder();
        return (data, start, end, builder) -> {
            if (start < end) {
                return decoder.decode(data, start, end, builder);
            }
            builder.appendNull();
            return null;
        };
    }

    @Override
    public int width() {
        return codec.width();
    }

    @Override
    public @Nullable Cover cover(ValueSet values) {
        return codec.cover(values);
    }

    @Override
    public byte[] nullBytes() {
        return ByteRanges.NO_BYTES;
    }

    @Override
    public boolean isOneToOne() {
        return codec.isOneToOne();
    }

    @Override
    public Order order() {
        return codec.order();
    }

    @Override
    public @Nullable String regularBytes() {
        return codec.regularBytes();
    }

    @Override
    public String remarks() {
        return codec.remarks();
    }

    @Override
    public ValueEncoder encoder() {
        ValueEncoder encoder = codec.encoder();
        return (values, row) -> {
            byte[] bytes = encoder.encode(values, row);
            if (bytes.length == 0) {
                throw new SluiceException(
                        ErrorCode.INVALID_ARGUMENT, "it is empty, which the phoenix encoding reads as NULL");
            }
            return bytes;
        };
    }
}
