package io.sluice.formats.json;

import io.sluice.api.type.DataType;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a topic's producers write the values at one place in their records, where a type leaves a choice. */
final class Habits {
    /** What a value is, by its first byte. */
    enum Kind {
        NUMBER,
        BOOLEAN,
        ARRAY,
        OBJECT,
        OTHER;

        static Kind of(byte first) {
            return switch (first) {
                case '{' -> OBJECT;
                case '[' -> ARRAY;
                case 't', 'f' -> BOOLEAN;
                default -> first == '-' || (first >= '0' && first <= '9') ? NUMBER : OTHER;
            };
        }
    }

    private final DataType type;
    private final Map<String, Habits> parts = new HashMap<>();
    /** For each kind, how many more values had it than were strings that start like it. */
    private final Map<Kind, Integer> leads = new EnumMap<>(Kind.class);

    private int strings;
    private int others;

    private Habits(DataType type) {
        this.type = type;
        type.fields().forEach(field -> parts.put(field.name(), new Habits(field.type())));
    }

    /** The habits of the samples that are JSON objects, at the places that the ROW type has. */
    static Habits of(DataType row, List<byte[]> samples) {
        Habits habits = new Habits(row);
        JsonString name = new JsonString();
        samples.stream()
                .filter(JsonFormat::isObject)
                .forEach(sample -> habits.add(sample, JsonSyntax.begin(sample, 0, sample.length), name));
        return habits;
    }

    Habits part(DataType.Field field) {
        Habits part = parts.get(field.name());
        return part == null ? new Habits(field.type()) : part;
    }

    boolean prefersStrings() {
        return strings > others;
    }

    boolean prefersOthers() {
        return others > strings;
    }

    /** Whether text that starts so more likely stands for a JSON value than for a string. */
    boolean takesAsJson(byte first) {
        return leads.getOrDefault(Kind.of(first), 0) > 0;
    }

    /** Whether any text does. */
    boolean takesAnyAsJson() {
        return leads.values().stream().anyMatch(lead -> lead > 0);
    }

    private int add(byte[] record, int position, JsonString name) {
        byte first = record[position];
        if (first == '{' && (type.kind() == DataType.Kind.ROW || type.kind() == DataType.Kind.MAP)) {
            return addParts(record, position, '}', name);
        } else if (first == '[' && type.kind() == DataType.Kind.ARRAY) {
            return addParts(record, position, ']', name);
        } else if (first == '"') {
            strings++;
            leads.merge(Kind.of(record[position + 1]), -1, Integer::sum);
        } else if (first != 'n') {
            others++;
            leads.merge(Kind.of(first), 1, Integer::sum);
        }
        return JsonSyntax.skipValue(record, position, record.length, 0);
    }

    private int addParts(byte[] record, int opener, char closer, JsonString name) {
        int end = record.length;
        int position = JsonSyntax.first(record, opener, end, closer);
        while (position >= 0) {
            if (closer == '}') {
                position = JsonSyntax.valueAfterName(record, name.read(record, position, end), end);
            }
            Habits part = parts.get(
                    type.kind() == DataType.Kind.ROW
                            ? name.text()
                            : type.fields().get(type.fields().size() - 1).name());
            position = part == null ? JsonSyntax.skipValue(record, position, end, 0) : part.add(record, position, name);
            position = JsonSyntax.next(record, position, end, closer);
        }
        return ~position;
    }
}
