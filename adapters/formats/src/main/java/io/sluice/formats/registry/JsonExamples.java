package io.sluice.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sluice.formats.schema.Typing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** Makes up records that show every property of a JSON Schema in each of its types, for inference to start from. */
final class JsonExamples {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** One letter, so that it also passes for the operation of a change event. */
    private static final String TEXT = "\"c\"";

    private static final int MAX_PATH = 100;

    private final Function<String, Optional<String>> references;
    private final Map<String, JsonNode> documents = new HashMap<>();
    private final Set<JsonNode> path = Collections.newSetFromMap(new IdentityHashMap<>());
    private int visits;

    private JsonExamples(Function<String, Optional<String>> references) {
        this.references = references;
    }

    static List<byte[]> of(String schema, Function<String, Optional<String>> references) {
        JsonNode root = parse(schema);
        return new JsonExamples(references)
                .examples(root, root, true).stream()
                        .map(example -> example.getBytes(UTF_8))
                        .toList();
    }

    /** A schema that holds itself gives text, which makes the column JSON text. */
    private List<String> examples(JsonNode schema, JsonNode document, boolean isRecord) {
        if (++visits > 10 * Typing.MAX_NESTED_FIELDS || path.size() > MAX_PATH || !path.add(schema)) {
            return List.of(TEXT);
        }
        List<String> all = new ArrayList<>();
        if (schema.path("$ref").isTextual()) {
            all.addAll(follow(schema.path("$ref").asText(), document, isRecord));
        }
        JsonNode types = schema.path("type");
        for (JsonNode type : types.isArray() ? types : List.of(types)) {
            String name = type.asText(schema.has("properties") ? "object" : schema.has("items") ? "array" : "");
            switch (name) {
                case "string" -> all.add(TEXT);
                case "integer" -> all.add("0");
                case "number" -> all.add("0.0");
                case "boolean" -> all.add("true");
                case "array" -> all.add("[" + String.join(",", examples(schema.path("items"), document, false)) + "]");
                case "object" -> all.add(object(schema, document, isRecord));
                default -> {}
            }
        }
        for (String keyword : List.of("allOf", "anyOf", "oneOf")) {
            schema.path(keyword).forEach(choice -> all.addAll(examples(choice, document, isRecord)));
        }
        path.remove(schema);
        return all.isEmpty() ? List.of("null") : all;
    }

    private String object(JsonNode schema, JsonNode document, boolean isRecord) {
        StringJoiner members = new StringJoiner(",", "{", "}");
        for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
            examples(property.getValue(), document, false)
                    .forEach(example -> members.add(TextNode.valueOf(property.getKey()) + ":" + example));
        }
        if (!isRecord
                && schema.path("properties").isEmpty()
                && schema.path("additionalProperties").isObject()) {
            // Inference takes an object whose names are numbers for a MAP.
            examples(schema.path("additionalProperties"), document, false)
                    .forEach(example -> members.add("\"0\":" + example));
        }
        return members.toString();
    }

    /** A reference that is not at hand is never fetched. The records then give its part of the columns. */
    private List<String> follow(String reference, JsonNode from, boolean isRecord) {
        int hash = reference.indexOf('#');
        String name = hash < 0 ? reference : reference.substring(0, hash);
        String pointer = hash < 0 ? "" : reference.substring(hash + 1);
        JsonNode document = name.isEmpty()
                ? from
                : documents.computeIfAbsent(
                        name,
                        key -> references.apply(key).map(JsonExamples::parse).orElse(MissingNode.getInstance()));
        return pointer.isEmpty() || pointer.startsWith("/")
                ? examples(document.at(pointer), document, isRecord)
                : List.of();
    }

    private static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException invalid) {
            throw new IllegalArgumentException("it is not JSON: " + invalid.getOriginalMessage(), invalid);
        }
    }
}
