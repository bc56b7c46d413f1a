package io.sluice.hbase.key;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.type.DataType;
import io.sluice.hbase.codec.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * An entry under {@code key}.
 *
 * @param length the bytes of a part whose type does not fix them
 * @param delimiter the text that follows the part
 * @param descending whether the part is stored so that larger values sort first
 */
public record KeyPartMapping(
        String name,
        DataType type,
        @Nullable Encoding encoding,
        @Nullable Integer length,
        @Nullable String delimiter,
        Boolean descending) {
    public KeyPartMapping(
            @Nullable String name,
            @Nullable DataType type,
            @Nullable Encoding encoding,
            @Nullable Integer length,
            @Nullable String delimiter,
            @Nullable Boolean descending) {
        checkArgument(name != null && !name.isEmpty(), "a key part needs a name");
        checkArgument(type != null, "the key part '%s' needs a type", name);
        checkArgument(
                length == null || (length > 0 && length <= Short.MAX_VALUE),
                "the length of '%s' must be from 1 to %s",
                name,
                Short.MAX_VALUE);
        checkArgument(delimiter == null || !delimiter.isEmpty(), "the delimiter of '%s' is empty", name);
        checkArgument(!type.isNested(), "the key part '%s' cannot have the type %s", name, type);
        this.name = name;
        this.type = type;
        this.encoding = encoding;
        this.length = length;
        this.delimiter = delimiter;
        this.descending = descending != null && descending;
    }

    public static KeyPartMapping of(String name, DataType type, @Nullable Encoding encoding) {
        return new KeyPartMapping(name, type, encoding, null, null, false);
    }
}
