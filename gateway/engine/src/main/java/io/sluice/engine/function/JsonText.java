package io.sluice.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.sluice.formats.json.JsonLookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON and JSONS, as EFAK has them. */
public final class JsonText {
    private JsonText() {}

    /** A top-level field as text, or NULL if there is none. */
    public static @Nullable String field(String json, String name) {
        byte[] bytes = json.getBytes(UTF_8);
        return new JsonLookup(List.of(name)).value(bytes, 0, bytes.length);
    }

    /** For an array of objects, an array of objects that have only this field, as text. */
    public static @Nullable String fieldOfEach(String json, String name) {
        List<?> values = new JsonLookup(List.of(name)).inEach(json.getBytes(UTF_8));
        if (values == null) {
            return null;
        }
        ArrayNode objects = JsonNodeFactory.instance.arrayNode();
        values.forEach(value -> objects.addObject().put(name, (String) value));
        return objects.toString();
    }
}
