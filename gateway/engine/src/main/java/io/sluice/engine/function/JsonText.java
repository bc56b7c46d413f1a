package io.sluice.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.formats.json.JsonLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads JSON that is held as text. Text that is not JSON is an error, unless a method says otherwise. */
public final class JsonText {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private JsonText() {}

    static Optional<JsonNode> tryParse(String json) {
        try {
            return Optional.of(MAPPER.readTree(json)).filter(node -> !node.isMissingNode());
        } catch (JsonProcessingException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    private static JsonNode parse(String json) {
        return tryParse(json).orElseThrow(() -> isNot(json, "valid JSON"));
    }

    public static String checked(String json) {
        parse(json);
        return json;
    }

    private static SluiceException isNot(String json, String wanted) {
        return new SluiceException(ErrorCode.INVALID_ARGUMENT, Texts.quote(json) + " is not " + wanted);
    }

    /** A string loses its quotes, and JSON's null is NULL. */
    static @Nullable String text(@Nullable JsonNode node) {
        if (node == null || node.isNull()) {
            return null;
        }
        return node.isTextual() ? node.textValue() : node.toString();
    }

    /** The JSON of a member, or of an element counted from 0, or from -1 for the last. */
    public static @Nullable String child(String json, Object step) {
        JsonNode child = step(parse(json), step);
        return child == null ? null : child.toString();
    }

    public static @Nullable String childText(String json, Object step) {
        return step instanceof String name ? field(json, name) : text(step(parse(json), step));
    }

    /** The arguments are the JSON and then the steps, of which a number is an index where it meets an array. */
    public static @Nullable String descendantText(Object[] arguments) {
        JsonNode node = parse((String) arguments[0]);
        for (int index = 1; index < arguments.length && node != null; index++) {
            Long number = node.isArray() ? Longs.tryParse((String) arguments[index]) : null;
            node = step(node, number == null ? arguments[index] : number);
        }
        return text(node);
    }

    private static @Nullable JsonNode step(JsonNode node, Object step) {
        return step instanceof Long index
                ? node.get(Ints.saturatedCast(index < 0 ? index + node.size() : index))
                : node.get((String) step);
    }

    public static String type(String json) {
        return parse(json).getNodeType().name().toLowerCase(Locale.ROOT);
    }

    /** Whether the text is a JSON VALUE, OBJECT, ARRAY or SCALAR. */
    public static boolean is(String json, String kind) {
        return tryParse(json)
                .filter(node -> kind.equals("VALUE")
                        || kind.equals(
                                node.isValueNode()
                                        ? "SCALAR"
                                        : node.getNodeType().name()))
                .isPresent();
    }

    public static List<@Nullable String> elements(String json) {
        if (!(parse(json) instanceof ArrayNode array)) {
            throw isNot(json, "a JSON array");
        }
        List<@Nullable String> elements = new ArrayList<>();
        array.forEach(element -> elements.add(text(element)));
        return elements;
    }

    public static List<String> keys(String json) {
        JsonNode object = parse(json);
        if (!object.isObject()) {
            throw isNot(json, "a JSON object");
        }
        return ImmutableList.copyOf(object.fieldNames());
    }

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
