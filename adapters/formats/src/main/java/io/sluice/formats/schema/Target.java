package io.sluice.formats.schema;

import com.google.common.primitives.Bytes;
import io.sluice.api.type.Binary;
import java.util.function.Supplier;

/**
 * A type of record that can be written.
 *
 * @param header what {@link Framing#select} steps over
 */
public record Target(String typeName, Binary header, Supplier<WriterSchema> schema) {
    public Target after(byte[] prefix) {
        return new Target(typeName, new Binary(Bytes.concat(prefix, header.bytes())), schema);
    }
}
