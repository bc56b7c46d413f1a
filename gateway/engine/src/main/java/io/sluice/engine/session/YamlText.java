package io.sluice.engine.session;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes maps, lists and text so that the configuration file reads them back the same. */
final class YamlText {
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)\\w+");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{[A-Za-z_][A-Za-z0-9_]*}");
    private static final String UNPRINTABLE = "\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FEFF}\\x{FFFE}\\x{FFFF}";
    private static final Pattern PRINTABLE = Pattern.compile("[^" + UNPRINTABLE + "]*");
    private static final Pattern ESCAPED = Pattern.compile("[\"\\\\" + UNPRINTABLE + "]");

    private YamlText() {}

    /** A line for each key of the declaration, and for each item of a list. */
    static String entry(String name, Map<String, Object> declaration) {
        StringBuilder text = new StringBuilder(quoted(name)).append(':');
        declaration.forEach((key, value) -> {
            text.append("\n  ").append(key).append(':');
            if (value instanceof List<?> items && !items.isEmpty()) {
                items.forEach(item -> text.append("\n    - ").append(inline(item)));
            } else {
                text.append(' ').append(inline(value));
            }
        });
        return text.toString();
    }

    /** Keeps the lines of a text, which has no white space at its ends. */
    static String entry(String name, String text) {
        return text.contains("\n") && PRINTABLE.matcher(text.replace("\n", "")).matches()
                ? quoted(name) + ": |-\n  " + withoutVariables(text).replace("\n", "\n  ")
                : quoted(name) + ": " + inline(text);
    }

    private static String inline(Object value) {
        if (value instanceof Map<?, ?> entries) {
            return entries.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + inline(entry.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        return value instanceof List<?> items
                ? items.stream().map(YamlText::inline).collect(joining(", ", "[", "]"))
                : quoted(withoutVariables(value.toString()));
    }

    /** The file replaces variables in values, and not in keys. */
    private static String withoutVariables(String value) {
        return VARIABLE.matcher(value).replaceAll("\\$$0");
    }

    private static String quoted(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        if (PRINTABLE.matcher(text).matches()) {
            return "'" + text.replace("'", "''") + "'";
        }
        return '"'
                + ESCAPED.matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                "\\u%04x".formatted((int) found.group().charAt(0))))
                + '"';
    }
}
