package io.sluice.engine.definition;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of a definition, with their places in its text. No word is reserved, since options have any names. */
final class Scanner {
    private static final int MAX_NAME_LENGTH = 1024;
    private static final Pattern GAP = Pattern.compile("(?s)(?:\\s++|(?:--|//)[^\\r\\n]*+|/\\*.*?\\*/)*+");

    private static final Pattern WORD = Pattern.compile(
            "(?s)[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")++\"|`(?:[^`]++|``)++`"
                    + "|[0-9]++\\.[0-9]++|[\\p{L}\\p{M}\\p{N}_$]++|.");

    private final String sql;
    private final Matcher matcher;
    private String word = "";
    private int start;
    private int previousEnd;

    Scanner(String sql) {
        this.sql = sql;
        this.matcher = GAP.matcher(sql);
        var unused = take();
    }

    /** Empty at the end. */
    String peek() {
        return word;
    }

    String take() {
        String taken = word;
        previousEnd = start + word.length();
        start = matcher.usePattern(GAP).region(previousEnd, sql.length()).lookingAt() ? matcher.end() : previousEnd;
        word = matcher.usePattern(WORD).region(start, sql.length()).lookingAt() ? matcher.group() : "";
        return taken;
    }

    /** Whether nothing stands between the last word and the next. */
    boolean touches() {
        return start == previousEnd;
    }

    /** Whether these words come next. */
    boolean sees(String... words) {
        String wordBefore = word;
        int startBefore = start;
        int endBefore = previousEnd;
        boolean found = true;
        for (String expected : words) {
            found = found && take().equalsIgnoreCase(expected);
        }
        word = wordBefore;
        start = startBefore;
        previousEnd = endBefore;
        return found;
    }

    boolean accept(String... words) {
        boolean found = sees(words);
        for (int index = 0; found && index < words.length; index++) {
            var unused = take();
        }
        return found;
    }

    void expect(String expected) {
        if (!accept(expected)) {
            throw unexpected(expected);
        }
    }

    boolean seesQuoted(String quotes) {
        return word.length() > 1 && quotes.indexOf(word.charAt(0)) >= 0;
    }

    boolean seesPlainWord() {
        return word.matches("[\\p{L}\\p{M}\\p{N}_$]+|[0-9]+\\.[0-9]+");
    }

    String takeQuoted() {
        String quote = word.substring(0, 1);
        String quoted = take();
        return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
    }

    String name() {
        if (word.length() > MAX_NAME_LENGTH || word.chars().anyMatch(Character::isISOControl)) {
            throw error("a name has at most " + MAX_NAME_LENGTH + " characters, and no control character");
        }
        if (seesQuoted("\"`")) {
            return takeQuoted();
        }
        if (!seesPlainWord() || Character.isDigit(word.charAt(0))) {
            throw unexpected("a name");
        }
        return take();
    }

    /** All the rest but for semicolons at its end. Blanks stand for the text before it, so that errors give the right place. */
    String rest() {
        int from = start;
        int to = start;
        while (!word.isEmpty()) {
            if (!take().equals(";")) {
                to = previousEnd;
            }
        }
        return sql.substring(0, from).replaceAll("[^\\r\\n]", " ") + sql.substring(from, to);
    }

    SluiceException unexpected(String expected) {
        if (word.isEmpty()) {
            return error("the statement ends too soon. Expected " + expected);
        }
        return error("'" + word + "' is not expected here. "
                + (touches() && (word.equals("-") || word.equals("."))
                        ? "Put a name that has dots or dashes in double quotes"
                        : "Expected " + expected));
    }

    SluiceException error(String reason) {
        String before = sql.substring(0, start);
        long line = before.chars().filter(character -> character == '\n').count() + 1;
        return new SluiceException(
                ErrorCode.SYNTAX_ERROR,
                "Syntax error at line " + line + ", column " + (start - before.lastIndexOf('\n')) + ": " + reason);
    }
}
