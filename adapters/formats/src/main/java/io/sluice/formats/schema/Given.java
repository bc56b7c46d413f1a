package io.sluice.formats.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.formats.Refusals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value on its way into a record that has a schema. Text stands for a nested value as {@link JsonText} writes it.
 *
 * @param value as {@link DataType} describes it, or a string, object or array within JSON text
 * @param isBase64 whether text stands for bytes in Base64, and not for those of its UTF-8
 */
public record Given(
        @Nullable Given parent,
        String name,
        DataType type,
        @Nullable Object value,
        boolean isBase64) {
    public record Entry(Given key, Given value) {}

    private static final DataType NUMBER = DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 0);

    public boolean isNull() {
        return value == null;
    }

    public SluiceException refusal(ErrorCode code, String reason) {
        return Refusals.of(code, path(), reason);
    }

    public SluiceException required() {
        return refusal(ErrorCode.NULL_NOT_ALLOWED, "the schema does not allow NULL here");
    }

    /** The error of a field of this record that is not given, and has to be. */
    public SluiceException lacks(String field) {
        return part(field, type, null)
                .refusal(ErrorCode.NULL_NOT_ALLOWED, "the schema requires a value, and none is given");
    }

    public SluiceException misfit(String wanted) {
        return refusal(ErrorCode.INVALID_CAST, "the schema takes only " + wanted + " here");
    }

    public List<Given> items() {
        if (type.kind() == Kind.ARRAY && value instanceof List<?> items) {
            return items.stream().map(item -> part("", type.fieldType(0), item)).toList();
        }
        JsonNode array = json();
        if (!array.isArray()) {
            throw misfit("an array");
        }
        return array.valueStream().map(item -> part("", item)).toList();
    }

    public List<Entry> entries() {
        if (value instanceof Map<?, ?> entries) {
            return entries.entrySet().stream()
                    .map(entry -> new Entry(
                            part("", type.fieldType(0), entry.getKey()), part("", type.fieldType(1), entry.getValue())))
                    .toList();
        }
        return object().propertyStream()
                .map(entry -> new Entry(part("", DataType.VARCHAR, entry.getKey()), part("", entry.getValue())))
                .toList();
    }

    /** The fields of a ROW, or the members of an object. */
    List<Given> members() {
        if (type.kind() == Kind.ROW && value instanceof List<?> values) {
            List<Given> members = new ArrayList<>(values.size());
            for (DataType.Field field : type.fields()) {
                members.add(part(field.name(), field.type(), values.get(members.size())));
            }
            return members;
        }
        return object().propertyStream()
                .map(member -> part(member.getKey(), member.getValue()))
                .toList();
    }

    /** The JSON that the value is part of, or that its text holds. */
    public JsonNode json() {
        if (value instanceof JsonNode node) {
            return node;
        }
        if (value instanceof String text && !text.isBlank()) {
            try {
                return JsonTrees.JSON
                        .reader()
                        .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                        .readTree(text);
            } catch (JsonProcessingException | NumberFormatException notJson) {
                throw misfit("valid JSON with distinct names, at most " + Input.MAX_DEPTH + " levels deep");
            }
        }
        throw misfit("a nested value, or its JSON");
    }

    /** A value within this one's JSON. */
    public Given part(String member, JsonNode node) {
        return switch (node.getNodeType()) {
            case NULL -> new Given(this, member, DataType.VARCHAR, null, true);
            case BOOLEAN -> new Given(this, member, DataType.BOOLEAN, node.booleanValue(), true);
            case NUMBER -> new Given(this, member, NUMBER, node.decimalValue(), true);
            default -> new Given(this, member, DataType.VARCHAR, node, true);
        };
    }

    /** The text of a VARCHAR or of a string in JSON, and otherwise null. */
    @Nullable String string() {
        return value instanceof String text
                ? text
                : value instanceof JsonNode node && node.isTextual() ? node.textValue() : null;
    }

    private Given part(String member, DataType partType, @Nullable Object partValue) {
        return new Given(this, member, partType, partValue, isBase64);
    }

    private JsonNode object() {
        JsonNode object = json();
        if (!object.isObject()) {
            throw misfit("an object");
        }
        return object;
    }

    private String path() {
        String outer = parent == null ? "" : parent.path();
        return parent == null || outer.isEmpty() ? name : name.isEmpty() ? outer + "[]" : outer + "." + name;
    }
}
