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
        int count = 0;
        int position = JsonSyntax.first(data, opener, end, '}');
        while (position >= 0) {
            reading.string.read(data, position, end);
            if (count == hashes.length) {
                hashes = Arrays.copyOf(hashes, 2 * count);
            }
            hashes[count++] = reading.string.hash();
            position = readEntry(data, position, end, map);
            if (position < 0) {
                return readLastOfEachKey(data, opener, end, map);
            }
            position = JsonSyntax.next(data, position, end, '}');
        }
        if (mayRepeat(count)) {
            return readLastOfEachKey(data, opener, end, map);
        }
        map.endRow();
        return ~position;
    }

    private int readEntry(byte[] data, int name, int end, ListVector.Builder map) {
        int after = keys.read(data, name, end, map.child(0));
        return after < 0 ? after : values.read(data, JsonSyntax.valueAfterName(data, after, end), end, map.child(1));
    }

    private boolean mayRepeat(int count) {
        Arrays.sort(hashes, 0, count);
        for (int index = 1; index < count; index++) {
            if (hashes[index] == hashes[index - 1]) {
                return true;
            }
        }
        return false;
    }

    /** The slow way, which is also taken after a misfit, because a later entry of the same key would replace it. */
    private int readLastOfEachKey(byte[] data, int opener, int end, ListVector.Builder map) {
        map.truncate(map.size());
        Map<String, Integer> entries = new LinkedHashMap<>();
        int position = JsonSyntax.first(data, opener, end, '}');
        while (position >= 0) {
            int value = JsonSyntax.valueAfterName(data, reading.string.read(data, position, end), end);
            entries.put(reading.string.text(), position);
            position = JsonSyntax.next(data, JsonSyntax.skipValue(data, value, end, depth + 1), end, '}');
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
