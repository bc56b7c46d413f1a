package io.sluice.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds one value in JSON text as quickly as a column is decoded, and as strictly. A string comes as its text and any
 * other value as it is spelled, so no digit is lost. For one thread.
 */
public final class JsonLookup {
    private static final int NONE = -1;
    private static final int SHOWN_BYTES = 100;

    private final Object[] steps;
    private final JsonString string = new JsonString();
    private int found;

    /** Each step is a member's name, or an {@code Integer} that counts an array's elements from 0. */
    public JsonLookup(List<?> path) {
        steps = path.stream()
                .map(step -> step instanceof String name ? name.getBytes(UTF_8) : step)
                .toArray();
    }

    /** The value, or null if there is none or the text is empty. Fails for text that is not JSON. */
    public @Nullable String value(byte[] data, int start, int end) {
        try {
            return start == end ? null : textAt(data, find(data, start, end), end);
        } catch (MalformedJson e) {
            throw refusal(data, start, end, e);
        }
    }

    /** The value, or null if there is none, it is an array or an object, or the text is not JSON. */
    public @Nullable String scalar(byte[] data, int start, int end) {
        try {
            int position = find(data, start, end);
            return position == NONE || data[position] == '{' || data[position] == '['
                    ? null
                    : textAt(data, position, end);
        } catch (MalformedJson e) {
            return null;
        }
    }

    /** The value in each element of an array, or null if the text is no array. */
    public @Nullable List<@Nullable String> inEach(byte[] data) {
        try {
            int position = data.length == 0 ? NONE : JsonSyntax.begin(data, 0, data.length);
            if (position != NONE) {
                JsonSyntax.finish(data, JsonSyntax.skipValue(data, position, data.length, 0), data.length);
            }
            if (position == NONE || data[position] != '[') {
                return null;
            }
            List<@Nullable String> values = new ArrayList<>();
            position = JsonSyntax.first(data, position, data.length, ']');
            while (position >= 0) {
                int end = JsonSyntax.skipValue(data, position, data.length, 1);
                values.add(value(data, position, end));
                position = JsonSyntax.next(data, end, data.length, ']');
            }
            return values;
        } catch (MalformedJson e) {
            throw refusal(data, 0, data.length, e);
        }
    }

    private int find(byte[] data, int start, int end) {
        found = NONE;
        JsonSyntax.finish(data, walk(data, JsonSyntax.begin(data, start, end), end, 0), end);
        return found;
    }

    /** Steps over a value that lies on the path, and returns the position after it. */
    private int walk(byte[] data, int start, int end, int depth) {
        // A repeated name takes its last value, so what an earlier one held is forgotten.
        found = depth == steps.length ? start : NONE;
        if (depth == steps.length || data[start] != (steps[depth] instanceof Integer ? '[' : '{')) {
            return JsonSyntax.skipValue(data, start, end, depth);
        }
        char closer = data[start] == '[' ? ']' : '}';
        int position = JsonSyntax.first(data, start, end, closer);
        for (int index = 0; position >= 0; index++) {
            boolean onPath;
            if (steps[depth] instanceof byte[] name) {
                position = JsonSyntax.valueAfterName(data, string.read(data, position, end), end);
                onPath = string.is(name);
            } else {
                onPath = index == (Integer) steps[depth];
            }
            position = onPath
                    ? walk(data, position, end, depth + 1)
                    : JsonSyntax.skipValue(data, position, end, depth + 1);
            position = JsonSyntax.next(data, position, end, closer);
        }
        return ~position;
    }

    private @Nullable String textAt(byte[] data, int position, int end) {
        if (position == NONE || data[position] == 'n') {
            return null;
        }
        if (data[position] != '"') {
            return new String(data, position, JsonSyntax.skipValue(data, position, end, 0) - position, UTF_8);
        }
        string.read(data, position, end);
        if (!string.isExact) {
            throw new MalformedJson("half a surrogate pair", position);
        }
        return string.text();
    }

    private static SluiceException refusal(byte[] data, int start, int end, MalformedJson problem) {
        String shown = new String(data, start, Math.min(SHOWN_BYTES, end - start), UTF_8);
        return new SluiceException(ErrorCode.INVALID_ARGUMENT, "Cannot read '" + shown + "': " + problem.reason(start));
    }
}
