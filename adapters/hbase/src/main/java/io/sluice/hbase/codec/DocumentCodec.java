package io.sluice.hbase.codec;

import io.sluice.api.Column;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Encoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.schema.OneColumnFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole record in one cell, read as a ROW of the format's fields, or as its value if it is a single one. */
public record DocumentCodec(Format record) implements Codec {
    private static final String NAME = "document";

    @Override
    public DataType type() {
        return asOneColumn().columns().get(0).type();
    }

    private Format asOneColumn() {
        return new OneColumnFormat(NAME, record);
    }

    @Override
    public ValueDecoder decoder() {
        return new ValueDecoder() {
            private final VectorBuilder[] builders = new VectorBuilder[1];
            private @Nullable Decoder decoder;

            @Override
            public @Nullable String decode(byte[] data, int start, int end, VectorBuilder builder) {
                // Only the builder tells which of the fields the query needs.
                if (decoder == null) {
                    decoder = asOneColumn().decoder(List.of(Column.of(NAME, builder.type())));
                }
                builders[0] = builder;
                Fault fault = decoder.decode(data, start, end, builders);
                if (fault == null) {
                    return null;
                }
                builder.truncate(builder.size() - 1);
                return "in its " + (end - start) + " bytes, " + fault.reason();
            }
        };
    }

    @Override
    public ValueEncoder encoder() {
        Format whole = asOneColumn();
        Encoder encoder = whole.encoder(whole.columns());
        return (values, row) -> encoder.encode(List.of(values), row);
    }
}
