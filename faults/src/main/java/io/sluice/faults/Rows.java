package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.SplittableRandom;

/** The generated data. A row is an id and a kilobyte of text, and both follow from its number. */
final class Rows {
    private static final int PAYLOAD_PARTS = 64;

    private Rows() {}

    /** Sorts as the number does. */
    static String id(int row) {
        return "r" + (1_000_000_000 + row);
    }

    static String payload(int row) {
        return ("p"
                        + HexFormat.of()
                                .toHexDigits(new SplittableRandom(row).nextLong())
                                .substring(1))
                .repeat(PAYLOAD_PARTS);
    }

    static byte[] json(int row) {
        return ("{\"id\":\"" + id(row) + "\",\"payload\":\"" + payload(row) + "\"}").getBytes(UTF_8);
    }
}
