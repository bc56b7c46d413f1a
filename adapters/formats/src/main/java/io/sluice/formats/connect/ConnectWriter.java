package io.sluice.formats.connect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.formats.schema.Exact;
import io.sluice.formats.schema.Given;
import io.sluice.formats.schema.Members;
import io.sluice.formats.schema.Scalar;
import java.math.BigDecimal;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes payloads as Connect's converter does, for one thread. A decimal is Base64, which every converter reads. */
final class ConnectWriter {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final IdentityHashMap<Map<String, ConnectType>, Members> members = new IdentityHashMap<>();

    ObjectNode struct(Map<String, ConnectType> fields, Given given) {
        @Nullable Given[] values = members.computeIfAbsent(
                        fields,
                        key -> new Members(key.keySet().stream().map(List::of).toList()))
                .of(given);
        ObjectNode object = NODES.objectNode();
        fields.forEach((name, type) -> {
            Given value = values[object.size()];
            if (value == null && type.fallback().isNull() && !type.isOptional()) {
                throw given.lacks(name);
            }
            object.set(name, value == null ? type.fallback() : node(type, value));
        });
        return object;
    }

    private JsonNode node(ConnectType type, Given given) {
        if (given.isNull()) {
            if (!type.isOptional()) {
                throw given.required();
            }
            return NODES.nullNode();
        }
        if (type.meaning() != null) {
            return single(type.storage(), type.meaning(), given);
        }
        List<ConnectType> parts = List.copyOf(type.parts().values());
        return switch (type.kind()) {
            case ARRAY ->
                NODES.arrayNode()
                        .addAll(given.items().stream()
                                .map(item -> node(parts.get(0), item))
                                .toList());
            case MAP -> map(parts.get(0), parts.get(1), given);
            default -> struct(type.parts(), given);
        };
    }

    private JsonNode map(ConnectType keys, ConnectType values, Given given) {
        ObjectNode object = NODES.objectNode();
        ArrayNode pairs = NODES.arrayNode();
        boolean isObject = keys.storage().equals("string");
        for (Given.Entry entry : given.entries()) {
            if (isObject) {
                object.set(Exact.text(entry.key(), Scalar.TEXT), node(values, entry.value()));
            } else {
                pairs.addArray().add(node(keys, entry.key())).add(node(values, entry.value()));
            }
        }
        return isObject ? object : pairs;
    }

    private static JsonNode single(String storage, Scalar meaning, Given given) {
        return switch (storage) {
            case "boolean" -> NODES.booleanNode(Exact.truth(given));
            case "float" -> NODES.numberNode((float) Exact.fraction(given, meaning));
            case "double" -> NODES.numberNode(Exact.fraction(given, meaning));
            case "string" -> NODES.textNode(Exact.text(given, meaning));
            case "bytes" -> NODES.binaryNode(Exact.bytes(given, meaning));
            case "struct" -> {
                BigDecimal value = Exact.decimal(given, meaning);
                yield NODES.objectNode()
                        .put("scale", value.scale())
                        .put("value", value.unscaledValue().toByteArray());
            }
            default -> {
                long most = Long.MAX_VALUE >> (Long.SIZE - Integer.parseInt(storage.substring("int".length())));
                yield NODES.numberNode(Exact.whole(given, meaning, ~most, most));
            }
        };
    }
}
