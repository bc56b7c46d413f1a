package io.sluice.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Bytes as a value, in unsigned order. The array is shared, not copied, and nobody changes it. */
public final class Binary implements Comparable<Binary>, Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    public Binary(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Binary ofText(String text) {
        return new Binary(text.getBytes(UTF_8));
    }

    public byte[] bytes() {
        return bytes;
    }

    public String asText() {
        return new String(bytes, UTF_8);
    }

    @Override
    public int compareTo(Binary other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Binary binary && Arrays.equals(bytes, binary.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
