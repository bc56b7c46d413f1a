package io.sluice.jdbc;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the driver and the gateway know of a write before it is planned. Not for applications. */
public final class Writes {
    public static final int MAX_BATCH_ENTRIES = 100_000;

    public static final String NOT_UNDONE =
            "Nothing was rolled back: each write takes effect at once, and those of this transaction stay";

    private static final Pattern VERB = Pattern.compile(
            "(?:\\s++|(?:--|//)[^\\r\\n]*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/)*+(INSERT|UPSERT|UPDATE|DELETE|CREATE|DROP)\\b",
            Pattern.CASE_INSENSITIVE);

    private Writes() {}

    /** The first word in upper case, or empty if the statement stores nothing. */
    public static String verb(String sql) {
        Matcher verb = VERB.matcher(sql);
        return verb.lookingAt() ? verb.group(1).toUpperCase(Locale.ROOT) : "";
    }

    public static boolean isWrite(String sql) {
        return !verb(sql).isEmpty();
    }

    /** Whether it changes rows, and no definition. */
    public static boolean changesRows(String sql) {
        String verb = verb(sql);
        return !verb.isEmpty() && !verb.equals("CREATE") && !verb.equals("DROP");
    }
}
