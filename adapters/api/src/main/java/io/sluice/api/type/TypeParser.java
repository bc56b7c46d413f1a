package io.sluice.api.type;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the name of a type, for adapters and configuration, which have no SQL parser. */
final class TypeParser {
    private static final Pattern TOKEN = Pattern.compile("\"(?:[^\"]++|\"\")*+\"|[\\p{L}\\p{N}_$]+|\\S");

    private static final int MAX_DEPTH = 100;

    private final String text;
    private final List<String> tokens;
    private int position;
    private int depth;

    TypeParser(String text) {
        this.text = text;
        this.tokens = TOKEN.matcher(text).results().map(MatchResult::group).toList();
    }

    DataType parse() {
        DataType type = type();
        if (position < tokens.size()) {
            throw refusal("'" + tokens.get(position) + "' is not expected there");
        }
        return type;
    }

    private DataType type() {
        requireShallow(depth++);
        DataType type = baseType();
        depth--;
        for (int levels = depth + levels(type); accept("ARRAY"); ) {
            requireShallow(++levels);
            type = DataType.array(type);
        }
        return type;
    }

    private static int levels(DataType type) {
        return type.fields().stream()
                .mapToInt(field -> 1 + levels(field.type()))
                .max()
                .orElse(0);
    }

    /** All that walks a type does so by recursion. */
    private void requireShallow(int levels) {
        if (levels > MAX_DEPTH) {
            throw refusal("a type can nest at most " + MAX_DEPTH + " deep");
        }
    }

    private DataType baseType() {
        return switch (next().toUpperCase(Locale.ROOT)) {
            case "BOOLEAN", "BOOL" -> DataType.BOOLEAN;
            case "TINYINT" -> DataType.TINYINT;
            case "SMALLINT" -> DataType.SMALLINT;
            case "INTEGER", "INT" -> DataType.INTEGER;
            case "BIGINT" -> DataType.BIGINT;
            case "REAL" -> DataType.REAL;
            case "DOUBLE" -> {
                accept("PRECISION");
                yield DataType.DOUBLE;
            }
            case "DECIMAL", "NUMERIC" -> decimal();
            case "VARCHAR", "TEXT" -> withoutLength(DataType.VARCHAR);
            case "VARBINARY" -> withoutLength(DataType.VARBINARY);
            case "DATE" -> DataType.DATE;
            case "TIME" -> inMilliseconds(DataType.TIME);
            case "TIMESTAMP" -> inMilliseconds(DataType.TIMESTAMP);
            case "ARRAY" -> array();
            case "MAP" -> map();
            case "ROW" -> row();
            default -> throw refusal("the types are " + List.of(DataType.Kind.values()));
        };
    }

    private DataType decimal() {
        if (!accept("(")) {
            throw refusal("give the digits in all and after the point, as in DECIMAL(19,2)");
        }
        int precision = number();
        int scale = accept(",") ? number() : 0;
        expect(")");
        return DataType.decimal(precision, scale);
    }

    private DataType withoutLength(DataType type) {
        if (accept("(")) {
            throw refusal("values are never cut, so write " + type + " with no length");
        }
        return type;
    }

    private DataType inMilliseconds(DataType type) {
        if (accept("(")) {
            if (number() != 3) {
                throw refusal("times have millisecond precision, so write " + type);
            }
            expect(")");
        }
        return type;
    }

    private DataType array() {
        expect("<");
        DataType element = type();
        expect(">");
        return DataType.array(element);
    }

    private DataType map() {
        expect("<");
        DataType key = type();
        expect(",");
        DataType value = type();
        expect(">");
        return DataType.map(key, value);
    }

    private DataType row() {
        expect("(");
        List<DataType.Field> fields = new ArrayList<>();
        do {
            String name = next();
            if (name.length() > 1 && name.startsWith("\"")) {
                name = name.substring(1, name.length() - 1).replace("\"\"", "\"");
            }
            fields.add(new DataType.Field(name, type()));
        } while (accept(","));
        expect(")");
        return DataType.row(fields);
    }

    private int number() {
        String token = next();
        if (!token.matches("[0-9]{1,9}")) {
            throw refusal("'" + token + "' is not a number");
        }
        return Integer.parseInt(token);
    }

    private String next() {
        if (position == tokens.size()) {
            throw refusal("it ends too soon");
        }
        return tokens.get(position++);
    }

    private boolean accept(String token) {
        boolean found = position < tokens.size() && tokens.get(position).equalsIgnoreCase(token);
        if (found) {
            position++;
        }
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw refusal("'" + token + "' is missing");
        }
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("'" + Ascii.truncate(text, 500, "...") + "' is not a type: " + reason);
    }
}
