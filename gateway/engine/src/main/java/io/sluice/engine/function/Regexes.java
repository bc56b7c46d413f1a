package io.sluice.engine.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Regular expressions with RE2, in which a search takes time in proportion to the text. */
public final class Regexes {
    /** With each counted repetition written out, which is what compiling it does. */
    private static final int MAX_SIZE = 100_000;

    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*\\]|\\{(?:\\d*,)?(\\d{1,4}),?\\}|.");

    private record Source(String pattern, String flags) {}

    private static final Cache<Source, Pattern> COMPILED = Caffeine.newBuilder()
            .maximumWeight(10L * MAX_SIZE)
            .<Source, Pattern>weigher((source, pattern) -> 100 + pattern.programSize())
            .build();

    private Regexes() {}

    private static Matcher matcher(CharSequence text, String pattern, String flags) {
        return COMPILED.get(new Source(pattern, flags), Regexes::compile).matcher(text);
    }

    private static Pattern compile(Source source) {
        int options = Pattern.DOTALL;
        for (char flag : source.flags.toCharArray()) {
            options = switch (flag) {
                case 'i' -> options | Pattern.CASE_INSENSITIVE;
                case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
                case 'n', 'm' -> (options | Pattern.MULTILINE) & ~Pattern.DOTALL;
                case 's' -> (options & ~Pattern.MULTILINE) | Pattern.DOTALL;
                case 'g' -> options;
                default ->
                    throw invalid("The flags of a regular expression are c, g, i, m, n and s, not '" + flag + "'");
            };
        }
        checkSize(source.pattern);
        try {
            return Pattern.compile(source.pattern, options);
        } catch (PatternSyntaxException e) {
            throw invalid(Texts.quote(source.pattern) + " is not a valid regular expression: " + e.getDescription());
        }
    }

    private static void checkSize(String pattern) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long last = 0;
        Matcher tokens = TOKEN.matcher(pattern);
        while (pattern.length() <= MAX_SIZE && size <= MAX_SIZE && tokens.find()) {
            long growth = tokens.group(1) == null ? 1 : last * Math.max(0, Long.parseLong(tokens.group(1)) - 1);
            if (tokens.group().equals("(")) {
                groupStarts.push(size);
            }
            size += growth;
            last = tokens.group().equals(")") && !groupStarts.isEmpty()
                    ? size - groupStarts.pop()
                    : Math.max(1, growth);
        }
        if (Math.max(size, pattern.length()) > MAX_SIZE) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A regular expression can have at most " + MAX_SIZE
                            + " characters, with its repetitions written out");
        }
    }

    public static boolean finds(CharSequence text, String pattern, String flags) {
        return matcher(text, pattern, flags).find();
    }

    /** The groups of the first match, or the whole match if the pattern has none. */
    public static @Nullable List<@Nullable String> groups(CharSequence text, String pattern, String flags) {
        Matcher match = matcher(text, pattern, flags);
        if (!match.find()) {
            return null;
        }
        List<@Nullable String> groups = new ArrayList<>();
        long length = 0;
        for (int group = Math.min(1, match.groupCount()); group <= match.groupCount(); group++) {
            length += match.end(group) - match.start(group);
            Texts.checkLength(length);
            groups.add(match.group(group));
        }
        return groups;
    }

    public static @Nullable String firstGroup(CharSequence text, String pattern) {
        List<@Nullable String> groups = groups(text, pattern, "");
        return groups == null ? null : groups.get(0);
    }

    /** One group of each match, up to a number of matches. */
    public static List<@Nullable String> extract(CharSequence text, String pattern, long group, int most) {
        Matcher match = matcher(text, pattern, "");
        if (group < 0 || group > match.groupCount()) {
            throw invalid(Texts.quote(pattern) + " has no group " + group);
        }
        List<@Nullable String> found = new ArrayList<>();
        while (found.size() < most && next(match, text)) {
            found.add(match.group((int) group));
        }
        return found;
    }

    /** After an empty match RE2/J moves on by one UTF-16 unit, which can be half a character. */
    private static boolean next(Matcher match, CharSequence text) {
        boolean found = match.find();
        while (found && match.start() < text.length() && Character.isLowSurrogate(text.charAt(match.start()))) {
            found = match.find(match.start() + 1);
        }
        return found;
    }

    /** In the replacement, \1 to \9 are groups and \&amp; is the match. */
    public static String replace(CharSequence text, String pattern, String replacement, String flags) {
        Matcher match = matcher(text, pattern, flags);
        StringBuilder result = new StringBuilder();
        int copied = 0;
        boolean wanted = true;
        while (wanted && next(match, text)) {
            expand(replacement, match, result.append(text, copied, match.start()));
            copied = match.end();
            wanted = flags.contains("g");
        }
        return result.append(text, copied, text.length()).toString();
    }

    private static void expand(String replacement, Matcher match, StringBuilder result) {
        int index = 0;
        while (index < replacement.length()) {
            char character = replacement.charAt(index++);
            int escape = character == '\\' && index < replacement.length()
                    ? "&123456789\\".indexOf(replacement.charAt(index))
                    : -1;
            if (escape < 0 || escape > 9) {
                result.append(character);
            } else if (escape <= match.groupCount()) {
                result.append(Objects.requireNonNullElse(match.group(escape), ""));
            }
            index += escape < 0 ? 0 : 1;
            Texts.checkLength(result.length());
        }
    }

    /** An empty match splits nothing at either end, or straight after another match. */
    public static List<String> split(CharSequence text, String pattern, String flags) {
        Matcher match = matcher(text, pattern, flags);
        List<String> parts = new ArrayList<>();
        int start = 0;
        while (next(match, text)) {
            if (match.start() < text.length() && match.end() > start) {
                parts.add(text.subSequence(start, match.start()).toString());
                start = match.end();
            }
        }
        parts.add(text.subSequence(start, text.length()).toString());
        return parts;
    }

    /** SIMILAR TO: a regular expression for the whole text, with the wildcards of LIKE. */
    public static boolean isSimilar(CharSequence text, String pattern, String escape) {
        if (Texts.length(escape) > 1) {
            throw invalid("The escape of SIMILAR TO must be one character, or empty");
        }
        StringBuilder regex = new StringBuilder();
        boolean escaped = false;
        int brackets = 0;
        for (int character : pattern.codePoints().toArray()) {
            String symbol = Character.toString(character);
            if (escaped) {
                regex.append(character < 128 ? "\\" : "").append(symbol);
            } else if (!symbol.equals(escape)) {
                brackets += character == '[' ? 1 : character == ']' && brackets > 0 ? -1 : 0;
                regex.append(
                        switch (brackets > 0 && character != '\\' ? 0 : character) {
                            case '%' -> ".*";
                            case '_' -> ".";
                            case '.', '^', '$', '\\' -> "\\" + symbol;
                            default -> symbol;
                        });
            }
            escaped = !escaped && symbol.equals(escape);
        }
        return matcher(text, regex.toString(), "").matches();
    }

    private static SluiceException invalid(String message) {
        return new SluiceException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
