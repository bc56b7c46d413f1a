package io.sluice.hbase.codec;

import com.google.common.collect.Range;
import io.sluice.api.type.Binary;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.StringJoiner;

/**
 * Regular expressions over bytes, each read as one character, with a dot that matches them all. None backtracks more
 * than a step, and every byte of a user's value is written as an escape.
 */
public final class BytePatterns {
    /** Well-formed UTF-8, by table 3-7 of the Unicode Standard. Possessive, so that it needs no stack. */
    static final String UTF8 =
            "[\\x00-\\x7F]*+(?:(?:[\\xC2-\\xDF]|\\xE0[\\xA0-\\xBF]|[\\xE1-\\xEC\\xEE\\xEF][\\x80-\\xBF]"
                    + "|\\xED[\\x80-\\x9F]|(?:\\xF0[\\x90-\\xBF]|[\\xF1-\\xF3][\\x80-\\xBF]|\\xF4[\\x80-\\x8F])[\\x80-\\xBF])"
                    + "[\\x80-\\xBF][\\x00-\\x7F]*+)*+";

    /** Longer values are told apart by this much of their start, which bounds a pattern's size and depth. */
    private static final int MAX_BYTES_COMPARED = 64;

    private static final String NOTHING = "(?!)";

    private BytePatterns() {}

    /** Finds a match in the values that are regular, and so are known not to hold what the cover stands for. */
    public static String outside(Cover cover, String regular) {
        StringJoiner inside = new StringJoiner("|").setEmptyValue(NOTHING);
        for (byte[] point : cover.points()) {
            inside.add(literal(cut(point)) + (point.length > MAX_BYTES_COMPARED ? "" : "\\z"));
        }
        for (Range<Binary> range : cover.ranges().asRanges()) {
            byte[] stop = ByteRanges.stop(range);
            if (stop != null && stop.length > MAX_BYTES_COMPARED) {
                stop = ByteRanges.afterPrefix(cut(stop));
            }
            inside.add((stop == null ? "" : "(?!" + atLeast(stop, 0) + ")") + atLeast(cut(ByteRanges.start(range)), 0));
        }
        return "\\A(?!" + inside + ")(?:" + regular + ")\\z";
    }

    /** Matches at the start of the values that are not less than the bound's bytes from this position on. */
    private static String atLeast(byte[] bound, int position) {
        if (position == bound.length) {
            return "";
        }
        String equal = literal(bound[position]) + atLeast(bound, position + 1);
        return bound[position] == (byte) 0xFF
                ? equal
                : "(?:[" + literal((byte) (bound[position] + 1)) + "-\\xff]|" + equal + ")";
    }

    private static byte[] cut(byte[] bytes) {
        return Arrays.copyOf(bytes, Math.min(bytes.length, MAX_BYTES_COMPARED));
    }

    static String literal(byte... bytes) {
        return HexFormat.of().withPrefix("\\x").formatHex(bytes);
    }

    static String ofLength(int length) {
        return ".{" + length + "}";
    }
}
