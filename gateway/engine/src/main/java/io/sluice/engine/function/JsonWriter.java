package io.sluice.engine.function;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes SQL values as JSON: a ROW or MAP is an object, a time is ISO 8601, and bytes are Base64. */
public final class JsonWriter {
    private JsonWriter() {}

    public static String write(@Nullable Object value, DataType type) {
        if (value == null) {
            return "null";
        }
        return switch (type.kind()) {
            case VARCHAR -> quote((String) value);
            case VARBINARY, DATE, TIME, TIMESTAMP -> quote(text(value, type));
            case ARRAY ->
                enclose("[", Lists.transform((List<?>) value, element -> write(element, type.fieldType(0))), "]");
            case MAP ->
                enclose(
                        "{",
                        ((Map<?, ?>) value)
                                .entrySet().stream()
                                        .map(entry -> quote(text(entry.getKey(), type.fieldType(0))) + ":"
                                                + write(entry.getValue(), type.fieldType(1)))
                                        .toList(),
                        "}");
            case ROW ->
                enclose(
                        "{",
                        IntStream.range(0, type.fields().size())
                                .mapToObj(
                                        field -> quote(type.fields().get(field).name()) + ":"
                                                + write(((List<?>) value).get(field), type.fieldType(field)))
                                .toList(),
                        "}");
            default ->
                value instanceof Double number && !Double.isFinite(number)
                        ? quote(text(value, type))
                        : text(value, type);
        };
    }

    private static String text(Object value, DataType type) {
        if (value instanceof Binary bytes) {
            return Encodings.encode(bytes, "base64");
        }
        String text = (String) Objects.requireNonNull(Casts.cast(value, type, DataType.VARCHAR));
        return type.kind() == DataType.Kind.TIMESTAMP ? text.replace(' ', 'T') : text;
    }

    /** The arguments are whether NULLs are kept, and then the JSON of each element. */
    public static String array(Object[] arguments) {
        return enclose(
                "[",
                Arrays.stream(arguments)
                        .skip(1)
                        .map(element -> orNull(element, arguments))
                        .toList(),
                "]");
    }

    /** The arguments are whether NULLs are kept, and then each name with the JSON of its value. */
    public static String object(Object[] arguments) {
        List<String> members = new ArrayList<>();
        for (int index = 1; index < arguments.length; index += 2) {
            if (!(arguments[index] instanceof String name) || index + 1 == arguments.length) {
                throw new SluiceException(
                        ErrorCode.INVALID_ARGUMENT,
                        "Each member of a JSON object needs a name that is not NULL, and a value");
            }
            Object value = orNull(arguments[index + 1], arguments);
            if (value != null) {
                members.add(quote(name) + ":" + value);
            }
        }
        return enclose("{", members, "}");
    }

    private static @Nullable Object orNull(@Nullable Object json, Object[] arguments) {
        return json == null && (Boolean) arguments[0] ? "null" : json;
    }

    private static String enclose(String open, List<?> parts, String close) {
        return open + Texts.join(parts, ",") + close;
    }

    private static String quote(String text) {
        String quoted = TextNode.valueOf(text).toString();
        Texts.checkLength(quoted.length());
        return quoted;
    }
}
