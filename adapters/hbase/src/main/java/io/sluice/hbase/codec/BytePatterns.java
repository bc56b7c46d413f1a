package io.sluice.hbase.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.filter.BitComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.RegexStringComparator;

/** Tests of a value's form that every region server can run. */
final class BytePatterns {
    /** Well-formed UTF-8, by table 3-7 of the Unicode Standard. Possessive, so that it needs no stack. */
    static final String UTF8 =
            "[\\x00-\\x7F]*+(?:(?:[\\xC2-\\xDF]|\\xE0[\\xA0-\\xBF]|[\\xE1-\\xEC\\xEE\\xEF][\\x80-\\xBF]"
                    + "|\\xED[\\x80-\\x9F]|(?:\\xF0[\\x90-\\xBF]|[\\xF1-\\xF3][\\x80-\\xBF]|\\xF4[\\x80-\\x8F])[\\x80-\\xBF])"
                    + "[\\x80-\\xBF][\\x00-\\x7F]*+)*+";

    private BytePatterns() {}

    /** Equals the values that the expression matches in full, with each byte as one character. */
    static ByteArrayComparable matching(String expression) {
        RegexStringComparator comparator = new RegexStringComparator("^(?:" + expression + ")\\z", Pattern.DOTALL);
        comparator.setCharset(ISO_8859_1);
        return comparator;
    }

    /** Equals the values of this length: a bit comparator differs from all others, and OR with ones is never zero. */
    static ByteArrayComparable ofLength(int length) {
        byte[] ones = new byte[length];
        Arrays.fill(ones, (byte) 0xFF);
        return new BitComparator(ones, BitComparator.BitwiseOp.OR);
    }
}
