package io.sluice.engine.definition;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.api.write.TableSketch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * Reads CREATE and DROP. Their types and options are those of the configuration file and not Calcite's, and their query
 * is kept as text, so the grammar leaves them to this class.
 */
public final class DefinitionParser {
    private static final int MAX_LENGTH = 100_000;
    private static final int MAX_NESTING = 10;
    private static final Set<String> AFTER_TYPE =
            Set.of("", ",", ")", "primary", "with", "not", "null", "default", "unique", "references", "check");

    private final Scanner words;
    private final List<String> primaryKey = new ArrayList<>();

    private DefinitionParser(String sql) {
        this.words = new Scanner(sql);
    }

    public static Definition parse(String sql) {
        if (sql.length() > MAX_LENGTH) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "A definition can have at most " + MAX_LENGTH + " characters");
        }
        DefinitionParser parser = new DefinitionParser(sql);
        Definition definition = parser.words.accept("DROP") ? parser.drop() : parser.create();
        while (parser.words.accept(";")) {
            if (!parser.words.peek().matches(";?")) {
                throw parser.words.error("send one statement at a time");
            }
        }
        if (!parser.words.peek().isEmpty()) {
            throw parser.words.unexpected("the end of the statement");
        }
        return definition;
    }

    private Definition drop() {
        boolean isView = isView("DROP");
        boolean ifPresent = words.accept("IF", "EXISTS");
        return new Definition.Drop(name(), isView, ifPresent, !words.accept("RESTRICT") && words.accept("CASCADE"));
    }

    private boolean isView(String verb) {
        if (words.accept("TABLE")) {
            return false;
        }
        if (words.accept("VIEW")) {
            return true;
        }
        throw words.seesPlainWord()
                ? new SluiceException(
                        ErrorCode.NOT_SUPPORTED,
                        verb + " " + words.peek().toUpperCase(Locale.ROOT) + " is not supported. Sluice has " + verb
                                + " TABLE and " + verb + " VIEW")
                : words.unexpected("TABLE or VIEW");
    }

    private Definition create() {
        words.expect("CREATE");
        boolean replaces = words.accept("OR", "REPLACE");
        if (isView("CREATE")) {
            boolean ifAbsent = words.accept("IF", "NOT", "EXISTS");
            if (replaces && ifAbsent) {
                throw words.error("give OR REPLACE or IF NOT EXISTS, not both");
            }
            List<String> name = name();
            List<String> columns = words.sees("(") ? list(words::name) : List.of();
            words.expect("AS");
            return new Definition.CreateView(name, replaces, ifAbsent, columns, query());
        }
        if (replaces) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "Only a view can be replaced. Drop the table, which keeps its data, and create it again");
        }
        boolean ifAbsent = words.accept("IF", "NOT", "EXISTS");
        List<String> name = name();
        List<TableSketch.Field> columns = words.sees("(")
                ? list(this::element).stream().flatMap(List::stream).toList()
                : List.of();
        Map<String, Object> options = words.accept("WITH") ? options(0) : Map.of();
        TableSketch sketch = new TableSketch(name.get(name.size() - 1), columns, List.copyOf(primaryKey), options);
        return new Definition.CreateTable(name, ifAbsent, sketch, words.accept("AS") ? query() : null);
    }

    private String query() {
        if (words.peek().matches(";?")) {
            throw words.unexpected("a query");
        }
        return words.rest();
    }

    private List<String> name() {
        List<String> parts = new ArrayList<>();
        do {
            parts.add(words.name());
        } while (words.accept("."));
        return parts;
    }

    private <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        words.expect("(");
        do {
            items.add(item.get());
        } while (words.accept(","));
        if (!words.accept(")")) {
            throw words.unexpected("a comma or )");
        }
        return items;
    }

    /** A column, or none for the table's key. */
    private List<TableSketch.Field> element() {
        if (words.accept("PRIMARY", "KEY")) {
            setKey(list(words::name));
            return List.of();
        }
        String name = words.name();
        DataType type = type(name);
        boolean refusesNull = words.accept("NOT", "NULL");
        if (words.accept("PRIMARY", "KEY")) {
            setKey(List.of(name));
        } else if (refusesNull) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "NOT NULL on '" + name + "' is not supported: other programs write the same data");
        }
        return List.of(new TableSketch.Field(name, type, words.accept("WITH") ? options(0) : Map.of()));
    }

    private void setKey(List<String> columns) {
        if (!primaryKey.isEmpty()) {
            throw words.error("a table has one primary key. For several columns, write PRIMARY KEY (a, b)");
        }
        primaryKey.addAll(columns);
    }

    private DataType type(String column) {
        StringBuilder text = new StringBuilder();
        int depth = 0;
        while (!words.peek().isEmpty()
                && (depth > 0 || !AFTER_TYPE.contains(words.peek().toLowerCase(Locale.ROOT)))) {
            text.append(words.touches() ? "" : " ");
            String word = words.take();
            depth += word.matches("[(<]") ? 1 : word.matches("[)>]") ? -1 : 0;
            if (depth > 100) {
                throw words.error("a type can nest at most 100 deep");
            }
            text.append(word);
        }
        if (text.isEmpty()) {
            throw words.unexpected("the type of '" + column + "'");
        }
        try {
            return DataType.parse(text.toString().strip());
        } catch (IllegalArgumentException refusal) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, "In the column '" + column + "': " + refusal.getMessage(), refusal);
        }
    }

    private Map<String, Object> options(int depth) {
        Map<String, Object> options = new LinkedHashMap<>();
        var unused = list(() -> option(options, depth));
        return options;
    }

    /** Reads {@code key = value} or {@code key.inner = value} into the options, and returns the key. */
    private String option(Map<String, Object> options, int depth) {
        requireDepth(depth);
        String key = key();
        if (words.accept(".")) {
            Map<String, Object> inner = new LinkedHashMap<>();
            Object earlier = options.put(key, inner);
            if (earlier instanceof Map<?, ?> entries) {
                entries.forEach((name, value) -> inner.put((String) name, value));
            } else if (earlier != null) {
                throw givenTwice(key);
            }
            return option(inner, depth + 1);
        }
        words.expect("=");
        if (options.put(key, value(depth + 1)) != null) {
            throw givenTwice(key);
        }
        return key;
    }

    private SluiceException givenTwice(String key) {
        return words.error("the option " + key + " is given twice");
    }

    private void requireDepth(int depth) {
        if (depth > MAX_NESTING) {
            throw words.error("options can nest at most " + MAX_NESTING + " deep");
        }
    }

    private String key() {
        if (words.seesQuoted("'\"`")) {
            return words.takeQuoted();
        }
        StringJoiner key = new StringJoiner("-");
        do {
            key.add(words.name());
        } while (words.accept("-"));
        return key.toString().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private Object value(int depth) {
        requireDepth(depth);
        if (words.sees("(")) {
            return options(depth);
        }
        if (words.accept("ARRAY", "[") || words.accept("[")) {
            List<Object> items = new ArrayList<>();
            while (!words.accept("]")) {
                if (!items.isEmpty()) {
                    words.expect(",");
                }
                items.add(value(depth + 1));
            }
            return items;
        }
        if (words.seesQuoted("'\"`")) {
            return words.takeQuoted();
        }
        String sign = words.accept("-") ? "-" : "";
        if (!words.seesPlainWord() || words.sees("NULL")) {
            throw words.unexpected("a value, such as 'text', 3 or true");
        }
        return sign + words.take();
    }
}
