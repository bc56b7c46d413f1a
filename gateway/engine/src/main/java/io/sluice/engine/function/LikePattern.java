package io.sluice.engine.function;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A LIKE pattern, matched by code point with no regular expression, so that no pattern takes exponential time. */
public final class LikePattern {
    public static final String DEFAULT_ESCAPE = "\\";

    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;

    private final int[] symbols;

    public LikePattern(String pattern, String escape) {
        if (Texts.length(escape) > 1) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The escape of LIKE must be one character, or empty");
        }
        int[] characters = pattern.codePoints().toArray();
        int count = 0;
        int index = 0;
        while (index < characters.length) {
            int character = characters[index++];
            if (escape.indexOf(character) < 0) {
                characters[count++] = character == '%' ? ANY_RUN : character == '_' ? ANY_ONE : character;
            } else if (index < characters.length) {
                characters[count++] = characters[index++];
            } else {
                throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "A LIKE pattern cannot end with its escape");
            }
        }
        symbols = Arrays.copyOf(characters, count);
    }

    /** The same pattern with {@link #DEFAULT_ESCAPE}, which it has only where it is needed. */
    public String withDefaultEscape() {
        StringBuilder text = new StringBuilder();
        for (int symbol : symbols) {
            text.append(symbol == '%' || symbol == '_' || symbol == '\\' ? DEFAULT_ESCAPE : "")
                    .appendCodePoint(symbol == ANY_RUN ? '%' : symbol == ANY_ONE ? '_' : symbol);
        }
        return text.toString();
    }

    /** What every match starts with. */
    public String prefix() {
        return new String(symbols, 0, (int)
                Arrays.stream(symbols).takeWhile(symbol -> symbol >= 0).count());
    }

    /** The text before, between and after the percent signs, or nothing if the pattern has any other wildcard. */
    public List<String> pieces() {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (int index = 0; index <= symbols.length; index++) {
            if (index == symbols.length || symbols[index] == ANY_RUN) {
                pieces.add(new String(symbols, start, index - start));
                start = index + 1;
            } else if (symbols[index] == ANY_ONE || Character.getType(symbols[index]) == Character.SURROGATE) {
                return List.of();
            }
        }
        return pieces;
    }

    public boolean matches(CharSequence text) {
        int symbol = 0;
        int position = 0;
        // Only the last % is ever retried: what earlier ones matched can stay as it is.
        int retrySymbol = -1;
        int retryPosition = 0;
        while (position < text.length()) {
            int character = Character.codePointAt(text, position);
            if (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
                retrySymbol = ++symbol;
                retryPosition = position;
            } else if (symbol < symbols.length && (symbols[symbol] == character || symbols[symbol] == ANY_ONE)) {
                symbol++;
                position += Character.charCount(character);
            } else if (retrySymbol >= 0) {
                symbol = retrySymbol;
                retryPosition += Character.charCount(Character.codePointAt(text, retryPosition));
                position = retryPosition;
            } else {
                return false;
            }
        }
        while (symbol < symbols.length && symbols[symbol] == ANY_RUN) {
            symbol++;
        }
        return symbol == symbols.length;
    }
}
