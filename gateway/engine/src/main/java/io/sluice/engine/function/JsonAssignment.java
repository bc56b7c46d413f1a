package io.sluice.engine.function;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a nested value from JSON text, which is how clients get one, and the only way that most can send one. */
final class JsonAssignment {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private JsonAssignment() {}

    static @Nullable Object assign(String text, DataType to) {
        try {
            return assign(JSON.readTree(text), to);
        } catch (JsonProcessingException e) {
            throw new SluiceException(
                    ErrorCode.INVALID_CAST,
                    "text for " + to + " must be JSON, and " + Texts.quote(text) + " is not",
                    e);
        }
    }

    private static @Nullable Object assign(JsonNode node, DataType to) {
        if (node.isNull()) {
            return null;
        }
        if (to.kind() == Kind.ARRAY && node.isArray()) {
            List<@Nullable Object> elements = new ArrayList<>();
            node.forEach(element -> elements.add(assign(element, to.fieldType(0))));
            return elements;
        }
        if (to.kind() == Kind.MAP && node.isObject()) {
            Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
            node.properties()
                    .forEach(entry -> Assignment.put(
                            entries,
                            Assignment.assign(entry.getKey(), DataType.VARCHAR, to.fieldType(0)),
                            assign(entry.getValue(), to.fieldType(1))));
            return entries;
        }
        if (to.kind() == Kind.ROW && node.isObject()) {
            return row(node, to);
        }
        if (to.isNested() || (node.isContainerNode() && to.kind() != Kind.VARCHAR)) {
            throw new SluiceException(
                    ErrorCode.WRONG_TYPE, Texts.quote(node.toString()) + " cannot be stored as " + to);
        }
        String text = node.isTextual() ? node.textValue() : node.toString();
        return to.kind() == Kind.VARBINARY ? bytes(text) : Assignment.assign(text, DataType.VARCHAR, to);
    }

    private static List<@Nullable Object> row(JsonNode object, DataType to) {
        List<String> names = Assignment.names(to);
        @Nullable Object[] fields = new Object[names.size()];
        object.properties().forEach(entry -> {
            int place = names.indexOf(entry.getKey());
            if (place < 0) {
                throw new SluiceException(
                        ErrorCode.UNKNOWN_COLUMN, "there is no field " + Texts.quote(entry.getKey()) + " in " + to);
            }
            fields[place] = assign(entry.getValue(), to.fieldType(place));
        });
        return Arrays.asList(fields);
    }

    private static Binary bytes(String base64) {
        try {
            return new Binary(Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            throw new SluiceException(
                    ErrorCode.INVALID_CAST, "bytes in JSON are Base64, and " + Texts.quote(base64) + " is not", e);
        }
    }
}
