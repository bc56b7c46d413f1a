package io.sluice.hbase.codec;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import java.util.Objects;

/** Writes values for one thread. */
public interface ValueEncoder {
    /** The bytes of a value that is not NULL. Throws a {@link SluiceException} that says why there are none. */
    byte[] encode(Vector values, int row);

    /** For an encoding whose limits only its reader knows: refuses what would not read back as it was. */
    static ValueEncoder checked(Codec codec, ValueEncoder encoder) {
        ValueDecoder decoder = codec.decoder();
        return (values, row) -> {
            byte[] bytes = encoder.encode(values, row);
            VectorBuilder read = VectorBuilder.of(codec.type(), 1);
            if (decoder.decode(bytes, 0, bytes.length, read) != null
                    || !Objects.equals(read.build().get(0), values.get(row))) {
                throw new SluiceException(ErrorCode.OUT_OF_RANGE, "its encoding cannot hold it exactly");
            }
            return bytes;
        };
    }
}
