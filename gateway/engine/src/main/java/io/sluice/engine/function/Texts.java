package io.sluice.engine.function;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Text functions that count code points, where Calcite's count UTF-16 units. Positions start at 1. */
public final class Texts {
    /** The longest result of a function, in UTF-16 units. */
    private static final int MAX_LENGTH = 20_000_000;

    private Texts() {}

    /** Called before a result is built, so that one which is too long takes no memory. */
    public static void checkLength(long length) {
        if (length > MAX_LENGTH) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "A function can give at most " + MAX_LENGTH + " characters or bytes");
        }
    }

    /** The start of a user's text, for a message. */
    static String quote(String text) {
        return "'" + (text.length() > 100 ? left(text, 97) + "..." : text) + "'";
    }

    public static long length(String text) {
        return text.codePointCount(0, text.length());
    }

    public static String substring(String text, long start, long length) {
        if (length < 0) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The length of a substring cannot be negative");
        }
        return between(text, start, LongMath.saturatedAdd(start, length));
    }

    /** A negative count leaves that many off the other end. */
    public static String left(String text, long count) {
        long length = length(text);
        return between(text, 1, 1 + (count < 0 ? length + count : Math.min(count, length)));
    }

    public static String right(String text, long count) {
        long length = length(text);
        return between(text, 1 + (count < 0 ? -Math.max(count, -length) : Math.max(0, length - count)), Long.MAX_VALUE);
    }

    public static long position(String text, String part, long start) {
        int found = start > length(text) + 1 ? -1 : text.indexOf(part, index(text, start));
        return found < 0 ? 0 : text.codePointCount(0, found) + 1L;
    }

    /** The arguments are the text, the replacement, the start and, optionally, the length to replace. */
    public static String overlay(Object[] arguments) {
        String text = (String) arguments[0];
        String replacement = (String) arguments[1];
        long start = (Long) arguments[2];
        long length = arguments.length > 3 ? (Long) arguments[3] : length(replacement);
        return join(
                List.of(
                        substring(text, 1, start - 1),
                        replacement,
                        between(text, LongMath.saturatedAdd(start, length), Long.MAX_VALUE)),
                "");
    }

    public static String trim(String text, String characters, boolean leading, boolean trailing) {
        int start = 0;
        int end = text.length();
        while (leading && start < end && characters.indexOf(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        while (trailing && start < end && characters.indexOf(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(start, end);
    }

    /** Leaves NULLs out. */
    public static String join(List<?> parts, String separator) {
        StringJoiner text = new StringJoiner(separator);
        for (Object part : parts) {
            if (part != null) {
                checkLength(text.add((String) part).length());
            }
        }
        return text.toString();
    }

    public static List<String> split(String text, String separator) {
        if (text.isEmpty()) {
            return List.of();
        }
        return separator.isEmpty() ? List.of(text) : Splitter.on(separator).splitToList(text);
    }

    /** A negative number counts from the end. */
    public static String splitPart(String text, String separator, long number) {
        if (number == 0) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "The parts of SPLIT_PART are counted from 1, or from -1");
        }
        List<String> parts = split(text, separator);
        long index = number > 0 ? number - 1 : parts.size() + number;
        return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
    }

    public static String replace(String text, String old, String replacement) {
        return join(split(text, old), replacement);
    }

    public static String translate(String text, String from, String to) {
        int[] olds = from.codePoints().toArray();
        int[] news = to.codePoints().toArray();
        Map<Integer, String> replacements = new HashMap<>();
        for (int index = 0; index < olds.length; index++) {
            replacements.putIfAbsent(olds[index], index < news.length ? Character.toString(news[index]) : "");
        }
        return text.codePoints()
                .mapToObj(character -> replacements.getOrDefault(character, Character.toString(character)))
                .collect(Collectors.joining());
    }

    public static String repeat(String text, long count) {
        checkLength(LongMath.saturatedMultiply(text.length(), count));
        return count <= 0 || text.isEmpty() ? "" : text.repeat((int) count);
    }

    /** Text that is longer than the length is cut. */
    public static String pad(String text, long length, String filler, boolean onLeft) {
        long missing = Math.max(0, length) - length(text);
        if (missing <= 0 || filler.isEmpty()) {
            return left(text, Math.max(0, length));
        }
        String padding = repeat(filler, missing / length(filler)) + left(filler, missing % length(filler));
        return join(onLeft ? List.of(padding, text) : List.of(text, padding), "");
    }

    public static String capitalize(String text) {
        StringBuilder result = new StringBuilder(text.length());
        boolean inWord = false;
        for (int character : text.codePoints().toArray()) {
            result.appendCodePoint(inWord ? Character.toLowerCase(character) : Character.toTitleCase(character));
            inWord = Character.isLetterOrDigit(character);
        }
        return result.toString();
    }

    public static String character(long code) {
        if (code < 1 || code > Character.MAX_CODE_POINT || Character.getType((int) code) == Character.SURROGATE) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, code + " is not the code point of a character");
        }
        return Character.toString((int) code);
    }

    private static String between(String text, long start, long end) {
        return start >= end ? "" : text.substring(index(text, start), index(text, end));
    }

    private static int index(String text, long position) {
        return position <= 1 ? 0 : text.offsetByCodePoints(0, (int) Math.min(position - 1, length(text)));
    }
}
