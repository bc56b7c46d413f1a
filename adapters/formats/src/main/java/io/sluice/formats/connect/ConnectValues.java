package io.sluice.formats.connect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.ColumnSink;
import io.sluice.formats.schema.JsonTrees;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.ValueSink;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the values of a payload that plain JSON would get wrong, from a tree. */
final class ConnectValues {
    interface Reader {
        void read(JsonNode value, VectorBuilder builder);
    }

    static final String NOT_JSON = "it is not valid JSON";

    private static final List<String> NOT_FINITE = List.of("NaN", "Infinity", "-Infinity");

    private ConnectValues() {}

    static JsonNode parse(byte[] data, int start, int end) {
        try {
            return JsonTrees.JSON.readTree(data, start, end - start);
        } catch (IOException | NumberFormatException malformed) {
            throw new BadData(NOT_JSON);
        }
    }

    static boolean isAbsent(JsonNode value) {
        return value.isNull() || value.isMissingNode();
    }

    static Reader reader(@Nullable ConnectType source, DataType type, boolean declared) {
        if (source == null) {
            return (value, builder) -> builder.appendNull();
        }
        Reader present = present(source, type, declared);
        return (value, builder) -> {
            if (isAbsent(value)) {
                builder.appendNull();
            } else {
                present.read(value, builder);
            }
        };
    }

    private static Reader present(ConnectType source, DataType type, boolean declared) {
        if (source.meaning() != null) {
            ColumnSink sink = new ColumnSink(source.meaning(), type, declared);
            return (value, builder) -> write(source, value, sink.into(builder));
        }
        if (type.kind() != source.kind()) {
            return (value, builder) -> {
                if (type.kind() != DataType.Kind.VARCHAR) {
                    throw BadData.misfit("a nested value", type);
                }
                ((BytesVector.Builder) builder).append(value.toString());
            };
        }
        List<Reader> parts = type.fields().stream()
                .map(field -> reader(source.parts().get(field.name()), field.type(), declared))
                .toList();
        return switch (type.kind()) {
            case ROW ->
                (value, builder) -> {
                    expect(value.isObject());
                    RowVector.Builder row = (RowVector.Builder) builder;
                    for (int index = 0; index < parts.size(); index++) {
                        parts.get(index)
                                .read(value.path(type.fields().get(index).name()), row.field(index));
                    }
                    row.endRow();
                };
            case ARRAY ->
                (value, builder) -> {
                    expect(value.isArray());
                    ListVector.Builder list = (ListVector.Builder) builder;
                    value.forEach(element -> parts.get(0).read(element, list.child(0)));
                    list.endRow();
                };
            default ->
                (value, builder) -> {
                    ListVector.Builder list = (ListVector.Builder) builder;
                    for (List<JsonNode> entry : entries(value).values()) {
                        parts.get(0).read(entry.get(0), list.child(0));
                        parts.get(1).read(entry.get(1), list.child(1));
                    }
                    list.endRow();
                };
        };
    }

    /** A map is an object if its keys are strings, and otherwise an array of pairs. */
    private static Map<String, List<JsonNode>> entries(JsonNode map) {
        expect(map.isContainerNode());
        Map<String, List<JsonNode>> entries = new LinkedHashMap<>();
        map.properties()
                .forEach(entry ->
                        entries.put(entry.getKey(), List.of(TextNode.valueOf(entry.getKey()), entry.getValue())));
        if (map.isArray()) {
            for (JsonNode pair : map) {
                expect(pair.isArray() && pair.size() == 2);
                entries.put(pair.get(0).toString(), List.of(pair.get(0), pair.get(1)));
            }
        }
        return entries;
    }

    private static void write(ConnectType source, JsonNode value, ValueSink sink) {
        switch (source.storage()) {
            case "boolean" -> {
                expect(value.isBoolean());
                sink.whole(value.booleanValue() ? 1 : 0);
            }
            case "float", "double" -> {
                expect(value.isNumber() || NOT_FINITE.contains(value.asText()));
                sink.fraction(
                        source.storage().equals("float")
                                ? Float.parseFloat(value.asText())
                                : Double.parseDouble(value.asText()));
            }
            case "string" -> {
                expect(value.isTextual() && StandardCharsets.UTF_8.newEncoder().canEncode(value.asText()));
                sink.text(value.asText());
            }
            case "bytes" -> {
                if (value.isNumber() && !Scalar.BYTES.equals(source.meaning())) {
                    // The converter's decimal.format is NUMERIC.
                    sink.text(value.asText());
                } else {
                    byte[] bytes = base64(value);
                    sink.bytes(bytes, 0, bytes.length);
                }
            }
            case "struct" -> {
                expect(value.path("scale").isInt());
                byte[] digits = base64(value.path("value"));
                sink.text(Scalar.digits(
                        digits, 0, digits.length, value.path("scale").asInt()));
            }
            default -> {
                expect(value.isInt() || (value.isLong() && source.storage().equals("int64")));
                sink.whole(value.longValue());
            }
        }
    }

    private static byte[] base64(JsonNode value) {
        expect(value.isTextual());
        try {
            return Base64.getDecoder().decode(value.asText());
        } catch (IllegalArgumentException invalid) {
            throw new BadData("it holds text that is not Base64");
        }
    }

    static void expect(boolean isOfItsType) {
        if (!isOfItsType) {
            throw new BadData("it is not of the type that its schema gives");
        }
    }
}
