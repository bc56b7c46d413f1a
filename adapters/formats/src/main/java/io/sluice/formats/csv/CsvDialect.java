package io.sluice.formats.csv;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;

/** How a line is written. docs/formats.md describes each key. */
public record CsvDialect(String delimiter, String quote, String nullText, String decimalMark) implements Serializable {
    public static final CsvDialect DEFAULT = new CsvDialect(",", "\"", "", ".");

    public CsvDialect {
        delimiter = "\\t".equals(delimiter) ? "\t" : requireNonNullElse(delimiter, ",");
        quote = requireNonNullElse(quote, "\"");
        nullText = requireNonNullElse(nullText, "");
        decimalMark = requireNonNullElse(decimalMark, ".");
        checkArgument(isCharacter(delimiter), "the delimiter is one ASCII character, other than a line break");
        checkArgument(quote.isEmpty() || isCharacter(quote), "the quote is one ASCII character, or empty for none");
        checkArgument(!quote.equals(delimiter), "the quote and the delimiter must differ");
        checkArgument(decimalMark.equals(".") || decimalMark.equals(","), "the decimal-mark is '.' or ','");
    }

    private static boolean isCharacter(String text) {
        return text.matches("[\\p{ASCII}&&[^\r\n]]");
    }
}
