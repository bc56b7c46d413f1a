package io.sluice.hbase.codec;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Phoenix's DECIMAL: a byte for the sign and the power of 100, then a byte for each pair of digits. A negative number
 * counts down, and ends with a byte above all digits unless it has the most digits that are allowed.
 */
final class PhoenixDecimals {
    private static final int ZERO = 0x80;
    private static final int POSITIVE_UNITS = 0xC1;
    private static final int NEGATIVE_UNITS = 0x3E;
    private static final int NEGATIVE_ZERO_DIGIT = 101;
    private static final int NEGATIVE_END = 102;
    private static final int MAX_PAIRS = 20;
    private static final BigInteger HUNDRED = BigInteger.valueOf(100);

    private PhoenixDecimals() {}

    static @Nullable BigDecimal read(byte[] bytes) {
        if (bytes.length == 0) {
            return null;
        }
        int head = bytes[0] & 0xFF;
        boolean negative = head < ZERO;
        int end = negative && bytes[bytes.length - 1] == NEGATIVE_END ? bytes.length - 1 : bytes.length;
        BigInteger digits = BigInteger.ZERO;
        for (int position = 1; position < end; position++) {
            int pair = negative ? bytes[position] - NEGATIVE_ZERO_DIGIT : bytes[position] - 1;
            digits = digits.multiply(HUNDRED).add(BigInteger.valueOf(pair));
        }
        int power = negative ? NEGATIVE_UNITS - head : head - POSITIVE_UNITS;
        return new BigDecimal(digits, 2 * (end - 2 - power));
    }

    static byte[] write(BigDecimal value) {
        if (value.signum() == 0) {
            return new byte[] {(byte) ZERO};
        }
        boolean negative = value.signum() < 0;
        BigDecimal shortest = value.abs().stripTrailingZeros();
        int scale = shortest.scale() + Math.floorMod(shortest.scale(), 2);
        String digits = shortest.setScale(scale).unscaledValue().toString();
        String pairs = digits.length() % 2 == 0 ? digits : "0" + digits;
        int power = (pairs.length() - scale) / 2 - 1;

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(negative ? NEGATIVE_UNITS - power : POSITIVE_UNITS + power);
        for (int position = 0; position < pairs.length(); position += 2) {
            int pair = Integer.parseInt(pairs, position, position + 2, 10);
            bytes.write(negative ? NEGATIVE_ZERO_DIGIT - pair : pair + 1);
        }
        if (negative && pairs.length() / 2 < MAX_PAIRS) {
            bytes.write(NEGATIVE_END);
        }
        return bytes.toByteArray();
    }
}
