package io.sluice.hbase.key;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.sluice.hbase.codec.ByteRanges;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A bucket's number, from 0.
 *
 * @param function how the bucket is chosen; without one, a lookup tries them all
 * @param digits the number is text of this many digits; otherwise it is one byte
 */
public record Salt(
        Integer buckets,
        @Nullable Function function,
        @Nullable Integer digits,
        String delimiter) implements KeyPrefix {
    private static final int MAX_BUCKETS_IN_A_BYTE = 256;
    private static final int MAX_BUCKETS = 1024;
    private static final int MAX_DIGITS = 10;

    public enum Function {
        PHOENIX
    }

    public Salt(
            @Nullable Integer buckets,
            @Nullable Function function,
            @Nullable Integer digits,
            @Nullable String delimiter) {
        int most = digits == null ? MAX_BUCKETS_IN_A_BYTE : MAX_BUCKETS;
        checkArgument(buckets != null && buckets > 0 && buckets <= most, "a salt needs from 1 to %s buckets", most);
        checkArgument(
                digits == null || (Integer.toString(buckets - 1).length() <= digits && digits <= MAX_DIGITS),
                "a salt's digits must hold its last bucket, and be at most %s",
                MAX_DIGITS);
        this.buckets = buckets;
        this.function = function;
        this.digits = digits;
        this.delimiter = Strings.nullToEmpty(delimiter);
    }

    @Override
    public int width() {
        return (digits == null ? 1 : digits) + delimiter.getBytes(UTF_8).length;
    }

    @Override
    public boolean isComputed() {
        return function != null;
    }

    @Override
    public List<String> inputs() {
        return List.of();
    }

    @Override
    public byte[] compute(byte[] input) {
        return bucket(Math.abs(Arrays.hashCode(input) % buckets));
    }

    @Override
    public List<byte[]> all() {
        return IntStream.range(0, buckets).mapToObj(this::bucket).toList();
    }

    private byte[] bucket(int number) {
        byte[] bytes = digits == null
                ? new byte[] {(byte) number}
                : Strings.padStart(Integer.toString(number), digits, '0').getBytes(UTF_8);
        return ByteRanges.join(bytes, delimiter.getBytes(UTF_8));
    }
}
