package io.sluice.formats.schema;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Makes the columns of one schema, and ends in JSON text where the schema is recursive, too deep or too large. */
public final class Typing {
    public static final int MAX_DEPTH = 16;
    public static final int MAX_NESTED_FIELDS = 10_000;

    private static final String FINER =
            "Its times are finer than the milliseconds shown. Declare them as BIGINT or VARCHAR to keep every digit";

    private final Deque<Object> path = new ArrayDeque<>();
    private int nestedFields;
    private boolean isFiner;

    public Typing(Object root) {
        path.push(root);
    }

    public Column column(String name, Supplier<DataType> type) {
        isFiner = false;
        DataType found = type.get();
        return new Column(name, found, Column.Role.DATA, isFiner ? FINER : "");
    }

    public DataType scalar(Scalar scalar) {
        isFiner |= scalar.isFinerThanMillis();
        return scalar.type();
    }

    /** The type of a part of the schema that holds others. A record with no fields is text too, as no ROW is empty. */
    public DataType nested(Object part, int parts, Supplier<DataType> type) {
        if (parts == 0
                || path.size() > MAX_DEPTH
                || nestedFields + parts > MAX_NESTED_FIELDS
                || path.stream().anyMatch(outer -> outer == part)) {
            return DataType.VARCHAR;
        }
        nestedFields += parts;
        path.push(part);
        DataType found = type.get();
        path.pop();
        return found;
    }

    /**
     * For each field of a writer, the index of the wanted field that it fills, or -1.
     *
     * @param names each field's names across versions, the current one first
     */
    public static int[] match(List<List<String>> names, List<DataType.Field> wanted) {
        Map<String, Integer> open = new HashMap<>();
        for (int index = 0; index < wanted.size(); index++) {
            open.put(wanted.get(index).name(), index);
        }
        int[] slots = new int[names.size()];
        Arrays.fill(slots, -1);
        for (int tried : new int[] {1, Integer.MAX_VALUE}) {
            for (int field = 0; field < slots.length; field++) {
                List<String> own = names.get(field);
                for (int index = 0; index < Math.min(tried, own.size()) && slots[field] < 0; index++) {
                    Integer slot = open.remove(own.get(index));
                    slots[field] = slot == null ? -1 : slot;
                }
            }
        }
        return slots;
    }

    public static List<DataType.Field> fieldsOf(List<Column> columns) {
        return columns.stream()
                .map(column -> new DataType.Field(column.name(), column.type()))
                .toList();
    }
}
