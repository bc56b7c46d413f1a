package io.sluice.engine.function;

import com.google.common.math.LongMath;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;

/** Text functions that count code points, where Calcite's count UTF-16 units. Positions start at 1. */
public final class Texts {
    private Texts() {}

    public static long length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The arguments are the text, the start and, optionally, the length. */
    public static String substring(Object[] arguments) {
        long start = (Long) arguments[1];
        long length = arguments.length > 2 ? (Long) arguments[2] : Long.MAX_VALUE;
        if (length < 0) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The length of a substring cannot be negative");
        }
        return between((String) arguments[0], start, LongMath.saturatedAdd(start, length));
    }

    /** A negative count leaves that many off the other end. */
    public static String left(String text, long count) {
        long length = length(text);
        return between(text, 1, 1 + (count < 0 ? length + count : Math.min(count, length)));
    }

    public static String right(String text, long count) {
        long length = length(text);
        return between(text, 1 + (count < 0 ? -Math.max(count, -length) : length - count), Long.MAX_VALUE);
    }

    /** The arguments are what to seek, the text and, optionally, the start. */
    public static long position(Object[] arguments) {
        String text = (String) arguments[1];
        int found = text.indexOf((String) arguments[0], arguments.length > 2 ? index(text, (Long) arguments[2]) : 0);
        return found < 0 ? 0 : text.codePointCount(0, found) + 1L;
    }

    /** The arguments are the text, the replacement, the start and, optionally, the length to replace. */
    public static String overlay(Object[] arguments) {
        String text = (String) arguments[0];
        String replacement = (String) arguments[1];
        long start = (Long) arguments[2];
        long length = arguments.length > 3 ? (Long) arguments[3] : length(replacement);
        return between(text, 1, start) + replacement + between(text, start + length, Long.MAX_VALUE);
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

    private static String between(String text, long start, long end) {
        return start >= end ? "" : text.substring(index(text, start), index(text, end));
    }

    private static int index(String text, long position) {
        return position <= 1 ? 0 : text.offsetByCodePoints(0, (int) Math.min(position - 1, length(text)));
    }
}
