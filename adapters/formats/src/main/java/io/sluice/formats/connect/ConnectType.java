package io.sluice.formats.connect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.sluice.api.type.DataType;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.ConnectTypes;
import io.sluice.formats.schema.ConnectTypes.Storage;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.Typing;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A type of a Connect schema.
 *
 * @param storage Connect's name of the type, such as {@code int64} or {@code struct}
 * @param meaning null for a type that holds others
 * @param parts a struct's fields, or those of an ARRAY or MAP under the names that {@link DataType} gives them
 * @param fallback the default, or JSON's null
 */
record ConnectType(
        String storage,
        String name,
        @Nullable Scalar meaning,
        Map<String, ConnectType> parts,
        boolean isOptional,
        JsonNode fallback) {
    static ConnectType of(JsonNode schema) {
        String storage = schema.path("type").asText();
        String name = schema.path("name").asText();
        Map<String, ConnectType> parts = new LinkedHashMap<>();
        Scalar meaning =
                switch (storage) {
                    case "boolean" -> Scalar.BOOLEAN;
                    case "int8" -> Scalar.number(DataType.TINYINT);
                    case "int16" -> Scalar.number(DataType.SMALLINT);
                    case "int32" -> logical(schema, Storage.INT, Scalar.INTEGER);
                    case "int64" -> logical(schema, Storage.LONG, Scalar.BIGINT);
                    case "float" -> Scalar.REAL;
                    case "double" -> Scalar.DOUBLE;
                    case "string" -> logical(schema, Storage.TEXT, Scalar.TEXT);
                    case "bytes" -> logical(schema, Storage.BYTES, Scalar.BYTES);
                    case "array" -> {
                        parts.put("element", of(schema.path("items")));
                        yield null;
                    }
                    case "map" -> {
                        parts.put("key", of(schema.path("keys")));
                        parts.put("value", of(schema.path("values")));
                        yield null;
                    }
                    case "struct" -> {
                        if (!schema.path("fields").isArray()) {
                            throw new BadData("its Connect schema has a struct with no list of fields");
                        }
                        schema.path("fields")
                                .forEach(field -> parts.put(field.path("field").asText(), of(field)));
                        yield name.equals(ConnectTypes.VARIABLE_SCALE_DECIMAL) ? Scalar.ANY_DECIMAL : null;
                    }
                    default -> throw new BadData("its Connect schema has an unknown type");
                };
        return new ConnectType(
                storage,
                name,
                meaning,
                parts,
                schema.path("optional").asBoolean(),
                schema.has("default") ? schema.path("default") : NullNode.getInstance());
    }

    private static Scalar logical(JsonNode schema, Storage storage, Scalar plain) {
        Scalar named = ConnectTypes.of(
                schema.path("name").asText(),
                storage,
                parameter -> schema.path("parameters").path(parameter).asText());
        return named == null ? plain : named;
    }

    boolean isStruct() {
        return meaning == null && storage.equals("struct");
    }

    /** The kind of a type that holds others. */
    DataType.Kind kind() {
        return storage.equals("array")
                ? DataType.Kind.ARRAY
                : storage.equals("map") ? DataType.Kind.MAP : DataType.Kind.ROW;
    }

    DataType type(Typing typing) {
        if (meaning != null) {
            return typing.scalar(meaning);
        }
        return typing.nested(
                this,
                parts.size(),
                () -> new DataType(
                        kind(),
                        0,
                        0,
                        parts.entrySet().stream()
                                .map(part -> new DataType.Field(
                                        part.getKey(), part.getValue().type(typing)))
                                .toList()));
    }

    /** Whether the reader of plain JSON gives the right values when it is asked for this type. */
    boolean isPlain(DataType wanted) {
        if (meaning == null) {
            return wanted.kind() == kind()
                    && kind() != DataType.Kind.MAP
                    && wanted.fields().stream().allMatch(field -> {
                        ConnectType part = parts.get(field.name());
                        return part == null || part.isPlain(field.type());
                    });
        }
        // NaN and the infinities are written as strings, and a decimal as Base64.
        return wanted.equals(meaning.type())
                && switch (meaning.kind()) {
                    case NUMBER -> wanted.isInteger();
                    case DECIMAL -> false;
                    default -> meaning.scale() <= Scalar.MILLIS;
                };
    }
}
