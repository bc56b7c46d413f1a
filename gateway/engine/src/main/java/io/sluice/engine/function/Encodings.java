package io.sluice.engine.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import java.util.Base64;
import java.util.HexFormat;

/** Bytes as hexadecimal or Base64 text, and parts of them. */
public final class Encodings {
    private Encodings() {}

    public static String encode(Binary bytes, String format) {
        boolean hex = isHex(format);
        Texts.checkLength(bytes.bytes().length * (hex ? 6L : 4L) / 3);
        return hex
                ? HexFormat.of().formatHex(bytes.bytes())
                : Base64.getEncoder().encodeToString(bytes.bytes());
    }

    public static Binary decode(String text, String format) {
        String digits = CharMatcher.whitespace().removeFrom(text);
        try {
            return new Binary(
                    isHex(format)
                            ? HexFormat.of().parseHex(digits)
                            : Base64.getDecoder().decode(digits));
        } catch (IllegalArgumentException e) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, Texts.quote(text) + " is not valid " + format, e);
        }
    }

    private static boolean isHex(String format) {
        if (!format.equalsIgnoreCase("hex") && !format.equalsIgnoreCase("base64")) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "An encoding is 'hex' or 'base64', not " + Texts.quote(format));
        }
        return format.equalsIgnoreCase("hex");
    }

    /** Latin-1 has one character for each byte, so the rules are those of text. */
    public static Binary slice(Binary bytes, long start, long length) {
        return new Binary(Texts.substring(new String(bytes.bytes(), ISO_8859_1), start, length)
                .getBytes(ISO_8859_1));
    }
}
