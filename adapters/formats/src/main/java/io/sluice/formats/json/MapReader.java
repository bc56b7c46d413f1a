package io.sluice.formats.json;

import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads an object as a MAP, whose keys must be distinct: a repeated key takes its last value. */
final class MapReader extends ValueReader {
    private final ValueReader keys;
    private final ValueReader values;
    private long[] hashes = new long[16];

    MapReader(Reading reading, DataType type, DataType whole, String path, int depth) {
        super(reading, type, path, depth);
        keys = of(reading, type.fieldType(0), whole.fieldType(0), path, depth + 1);
        values = of(reading, type.fieldType(1), whole.fieldType(1), path + "[]", depth + 1);
    }

    @Override
    int readPresent(byte[] data, int opener, int end, VectorBuilder builder) {
        if (data[opener] != '{') {
            return misfit(data, opener, end);
        }
        ListVector.Builder map = (ListVector.Builder) builder;
        if (mayRepeat(data, opener, end)) {
            return readLastOfEachKey(data, opener, end, map);
        }
        int position = JsonSyntax.first(data, opener, end, '}');
        while (position >= 0) {
            position = readEntry(data, position, end, map);
            if (position < 0) {
                return ~JsonSyntax.skipValue(data, opener, end, depth);
            }
            position = JsonSyntax.next(data, position, end, '}');
        }
        map.endRow();
        return ~position;
    }

    private int readEntry(byte[] data, int name, int end, ListVector.Builder map) {
        int after = keys.read(data, name, end, map.child(0));
        return after < 0 ? after : values.read(data, JsonSyntax.valueAfterName(data, after, end), end, map.child(1));
    }

    /** Looks before reading. Reading again after a repeat would double the work at each level of nested maps. */
    private boolean mayRepeat(byte[] data, int opener, int end) {
        int count = 0;
        for (int name = JsonSyntax.first(data, opener, end, '}'); name >= 0; name = passEntry(data, name, end)) {
            reading.string.read(data, name, end);
            if (count == hashes.length) {
                hashes = Arrays.copyOf(hashes, 2 * count);
            }
            hashes[count++] = reading.string.hash();
        }
        Arrays.sort(hashes, 0, count);
        for (int index = 1; index < count; index++) {
            if (hashes[index] == hashes[index - 1]) {
                return true;
            }
        }
        return false;
    }

    private int passEntry(byte[] data, int name, int end) {
        int value = JsonSyntax.valueAfterName(data, JsonSyntax.skipString(data, name, end), end);
        return JsonSyntax.next(data, JsonSyntax.skipValue(data, value, end, depth + 1), end, '}');
    }

    private int readLastOfEachKey(byte[] data, int opener, int end, ListVector.Builder map) {
        Map<String, Integer> entries = new LinkedHashMap<>();
        int position = JsonSyntax.first(data, opener, end, '}');
        while (position >= 0) {
            reading.string.read(data, position, end);
            entries.put(reading.string.text(), position);
            position = passEntry(data, position, end);
        }
        int after = ~position;
        for (int entry : entries.values()) {
            if (readEntry(data, entry, end, map) < 0) {
                return ~after;
            }
        }
        map.endRow();
        return after;
    }
}
