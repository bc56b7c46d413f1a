package io.sluice.hbase.codec;

import com.google.common.collect.Range;
import com.google.common.primitives.Bytes;
import io.sluice.api.type.Binary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Ranges of byte strings as HBase scans them: from a start that is included to a stop that is not, or to the end. */
public final class ByteRanges {
    public static final byte[] NO_BYTES = {};
    public static final Range<Binary> ALL = between(NO_BYTES, null);

    /** HBase refuses a bound that is longer than a row key can be. */
    private static final int MAX_BOUND_BYTES = Short.MAX_VALUE;

    private ByteRanges() {}

    /** A null stop is the end. The range is widened if a bound is very long. */
    public static Range<Binary> between(byte[] start, byte @Nullable [] stop) {
        Binary lower = new Binary(start.length > MAX_BOUND_BYTES ? Arrays.copyOf(start, MAX_BOUND_BYTES) : start);
        byte[] upper = stop != null && stop.length > MAX_BOUND_BYTES
                ? afterPrefix(Arrays.copyOf(stop, MAX_BOUND_BYTES))
                : stop;
        if (upper == null) {
            return Range.atLeast(lower);
        }
        return Range.closedOpen(lower, Arrays.compareUnsigned(upper, lower.bytes()) < 0 ? lower : new Binary(upper));
    }

    public static Range<Binary> only(byte[] bytes) {
        return between(bytes, after(bytes));
    }

    public static Range<Binary> startingWith(byte[] prefix) {
        return between(prefix, afterPrefix(prefix));
    }

    /** The strings that are the prefix followed by one of the range. */
    public static Range<Binary> under(byte[] prefix, Range<Binary> range) {
        byte[] stop = stop(range);
        return between(join(prefix, start(range)), stop == null ? afterPrefix(prefix) : join(prefix, stop));
    }

    public static byte[] start(Range<Binary> range) {
        return range.lowerEndpoint().bytes();
    }

    public static byte @Nullable [] stop(Range<Binary> range) {
        return range.hasUpperBound() ? range.upperEndpoint().bytes() : null;
    }

    /** The very next string. */
    public static byte[] after(byte[] bytes) {
        return Arrays.copyOf(bytes, bytes.length + 1);
    }

    /** The first string past all that have this prefix, or null if there is none. */
    public static byte @Nullable [] afterPrefix(byte[] prefix) {
        for (int length = prefix.length; length > 0; length--) {
            if (prefix[length - 1] != (byte) 0xFF) {
                byte[] next = Arrays.copyOf(prefix, length);
                next[length - 1]++;
                return next;
            }
        }
        return null;
    }

    public static byte[] inverted(byte[] bytes) {
        byte[] inverted = new byte[bytes.length];
        for (int index = 0; index < bytes.length; index++) {
            inverted[index] = (byte) ~bytes[index];
        }
        return inverted;
    }

    public static byte[] join(byte[]... pieces) {
        return Bytes.concat(pieces);
    }
}
