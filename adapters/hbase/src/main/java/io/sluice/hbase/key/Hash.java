package io.sluice.hbase.key;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.sluice.hbase.codec.ByteRanges;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The start of a digest.
 *
 * @param length in bytes of the key
 * @param hex whether the digest is written in lower-case hexadecimal
 * @param of the parts whose bytes are digested, end to end; by default, all that follows the prefix
 */
public record Hash(Function function, Integer length, Boolean hex, List<String> of, String delimiter)
        implements KeyPrefix {
    public enum Function {
        MD5,
        SHA1,
        SHA256;

        @SuppressWarnings("deprecation") // The keys were written with these, and they guard nothing.
        HashFunction digest() {
            return switch (this) {
                case MD5 -> Hashing.md5();
                case SHA1 -> Hashing.sha1();
                case SHA256 -> Hashing.sha256();
            };
        }
    }

    public Hash(
            @Nullable Function function,
            @Nullable Integer length,
            @Nullable Boolean hex,
            @Nullable List<String> of,
            @Nullable String delimiter) {
        checkArgument(function != null, "a hash needs a function: md5, sha1 or sha256");
        this.hex = hex != null && hex;
        int most = function.digest().bits() / (this.hex ? 4 : 8);
        checkArgument(length != null && length > 0 && length <= most, "this hash needs a length from 1 to %s", most);
        this.function = function;
        this.length = length;
        this.of = of == null ? List.of() : List.copyOf(of);
        this.delimiter = Strings.nullToEmpty(delimiter);
    }

    @Override
    public int width() {
        return length + delimiter.getBytes(UTF_8).length;
    }

    @Override
    public boolean isComputed() {
        return true;
    }

    @Override
    public List<String> inputs() {
        return of;
    }

    @Override
    public byte[] compute(byte[] input) {
        return startOf(function.digest().hashBytes(input).asBytes());
    }

    @Override
    public @Nullable List<byte[]> all() {
        int bits = length * (hex ? 4 : 8);
        return bits > Byte.SIZE
                ? null
                : IntStream.range(0, 1 << bits)
                        .mapToObj(first -> startOf(new byte[] {(byte) (first << (Byte.SIZE - bits))}))
                        .toList();
    }

    private byte[] startOf(byte[] digest) {
        byte[] written = hex ? HexFormat.of().formatHex(digest).getBytes(UTF_8) : digest;
        return ByteRanges.join(Arrays.copyOf(written, length), delimiter.getBytes(UTF_8));
    }
}
