package io.sluice.formats.protobuf;

import io.sluice.formats.schema.BadData;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message type. Its fields are set once, after it is made, because they may refer back to it. */
final class ProtoMessage {
    /** Fields with smaller numbers are found in an array. */
    private static final int MAX_TABLE = 2048;

    final String name;
    final boolean isMapEntry;

    private final Map<Integer, ProtoField> byNumber = new HashMap<>();
    private List<ProtoField> fields = List.of();
    private @Nullable ProtoField[] table = {};
    private int oneOfs;

    ProtoMessage(String name, boolean isMapEntry) {
        this.name = name;
        this.isMapEntry = isMapEntry;
    }

    void define(List<ProtoField> all) {
        fields = List.copyOf(all);
        for (ProtoField field : fields) {
            if (byNumber.put(field.number(), field) != null) {
                throw new IllegalArgumentException(name + " has two fields with the number " + field.number());
            }
            oneOfs = Math.max(oneOfs, field.oneOf() + 1);
        }
        int last = fields.stream().mapToInt(ProtoField::number).max().orElse(0);
        table = new ProtoField[Math.min(last + 1, MAX_TABLE)];
        Arrays.setAll(table, byNumber::get);
    }

    List<ProtoField> fields() {
        return fields;
    }

    int oneOfs() {
        return oneOfs;
    }

    @Nullable ProtoField find(int number) {
        return number < table.length ? table[number] : byNumber.get(number);
    }

    /** A field that a map's entry or a well-known type is sure to have. */
    ProtoField get(int number) {
        ProtoField field = find(number);
        if (field == null) {
            throw new BadData(name + " lacks its usual field " + number);
        }
        return field;
    }
}
