package io.sluice.formats.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import io.sluice.api.ErrorCode;
import io.sluice.formats.Output;
import io.sluice.formats.schema.Exact;
import io.sluice.formats.schema.Given;
import io.sluice.formats.schema.Members;
import io.sluice.formats.schema.Scalar;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes messages for one thread. Fields go in the order of their numbers, and zeros with no presence are left out, so
 * a key has the bytes that Protobuf's own serializers give it.
 */
final class ProtobufWriter {
    private record Layout(Members members, List<ProtoField> byNumber) {}

    private final ProtobufVersions versions;
    private final Map<ProtoMessage, Layout> layouts = new HashMap<>();

    ProtobufWriter(ProtobufVersions versions) {
        this.versions = versions;
    }

    void message(ProtoMessage message, Given given, Output out) {
        Layout layout = layouts.computeIfAbsent(
                message,
                key -> new Layout(
                        new Members(versions.names(key)),
                        key.fields().stream()
                                .sorted(Comparator.comparingInt(ProtoField::number))
                                .toList()));
        @Nullable Given[] values = layout.members.of(given);
        @Nullable String[] chosen = new String[message.oneOfs()];
        for (ProtoField field : layout.byNumber) {
            Given value = values[field.slot()];
            ProtoField.Presence presence = field.rules().presence();
            if (value == null) {
                if (presence == ProtoField.Presence.REQUIRED) {
                    throw given.lacks(field.name());
                }
            } else if (value.isNull()) {
                checkNull(presence, value);
            } else {
                if (field.oneOf() >= 0) {
                    if (chosen[field.oneOf()] != null) {
                        throw value.refusal(
                                ErrorCode.INVALID_ARGUMENT,
                                "it is in a oneof with '" + chosen[field.oneOf()] + "', so only one can have a value");
                    }
                    chosen[field.oneOf()] = field.name();
                }
                field(field, value, out);
            }
        }
    }

    private static void checkNull(ProtoField.Presence presence, Given value) {
        if (presence == ProtoField.Presence.REQUIRED) {
            throw value.required();
        } else if (presence != ProtoField.Presence.OPTIONAL) {
            throw value.refusal(
                    ErrorCode.NULL_NOT_ALLOWED,
                    "this Protobuf field has no NULL, and would read back as its default. Give it a value, or leave it out");
        }
    }

    private void field(ProtoField field, Given given, Output out) {
        ProtoMessage entry = field.message();
        if (entry != null && field.isMap()) {
            for (Given.Entry pair : given.entries()) {
                delimited(field.number(), out, () -> {
                    tagged(entry.get(1), pair.key(), out);
                    tagged(entry.get(2), pair.value(), out);
                });
            }
        } else if (!field.isRepeated()) {
            single(field, given, out);
        } else {
            List<Given> items = given.items();
            if (field.rules().isPacked() && !items.isEmpty()) {
                delimited(field.number(), out, () -> items.forEach(item -> primitive(field, item, out)));
            } else {
                items.forEach(item -> tagged(field, item, out));
            }
        }
    }

    private void single(ProtoField field, Given given, Output out) {
        int start = out.size();
        if (field.rules().presence() != ProtoField.Presence.NONE) {
            tagged(field, given, out);
            return;
        }
        tag(field.number(), field.primitive().wireType, out);
        int position = out.size();
        primitive(field, given, out);
        while (position < out.size() && out.data()[position] == 0) {
            position++;
        }
        if (position == out.size()) {
            out.truncate(start);
        }
    }

    private void tagged(ProtoField field, Given given, Output out) {
        ProtoMessage message = field.message();
        if (message == null) {
            tag(field.number(), field.primitive().wireType, out);
            primitive(field, given, out);
        } else if (given.isNull()) {
            throw given.required();
        } else if (field.primitive() == Primitive.GROUP) {
            tag(field.number(), FieldIndex.GROUP_START, out);
            message(message, given, out);
            tag(field.number(), FieldIndex.GROUP_END, out);
        } else {
            delimited(field.number(), out, () -> {
                if (!WellKnownWriter.write(message.name, field.meaning(), given, out)) {
                    if (field.meaning() == null) {
                        message(message, given, out);
                    } else {
                        single(message.get(1), given, out);
                    }
                }
            });
        }
    }

    private static void primitive(ProtoField field, Given given, Output out) {
        if (given.isNull()) {
            throw given.required();
        }
        Primitive primitive = field.primitive();
        if (primitive.wireType == FieldIndex.DELIMITED) {
            byte[] bytes = Exact.bytes(given, primitive.meaning);
            out.varint(bytes.length);
            out.put(bytes);
        } else if (primitive == Primitive.SINT32 || primitive == Primitive.SINT64) {
            out.zigzag(bits(field, given));
        } else if (primitive.wireType == FieldIndex.VARINT) {
            out.varint(bits(field, given));
        } else {
            out.littleEndian(
                    bits(field, given), primitive.wireType == FieldIndex.FIXED_32 ? Integer.BYTES : Long.BYTES);
        }
    }

    private static long bits(ProtoField field, Given given) {
        Scalar meaning = field.primitive().meaning;
        return switch (field.primitive()) {
            case BOOL -> Exact.truth(given) ? 1 : 0;
            case FLOAT -> Float.floatToIntBits((float) Exact.fraction(given, meaning));
            case DOUBLE -> Double.doubleToLongBits(Exact.fraction(given, meaning));
            case ENUM -> symbol(field, given);
            case INT32, SINT32, SFIXED32 -> Exact.whole(given, meaning, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case UINT32, FIXED32 -> Exact.whole(given, meaning, 0, 0xFFFF_FFFFL);
            default -> Exact.whole(given, meaning, Long.MIN_VALUE, Long.MAX_VALUE);
        };
    }

    /** An open enum also takes the digits of a number that has no name, which is how such a number is read. */
    private static int symbol(ProtoField field, Given given) {
        String text = Exact.text(given, Scalar.TEXT);
        byte[] name = text.getBytes(UTF_8);
        for (Map.Entry<Integer, byte[]> symbol : field.symbols().entrySet()) {
            if (Arrays.equals(symbol.getValue(), name)) {
                return symbol.getKey();
            }
        }
        Integer number = Ints.tryParse(text);
        if (number == null || !field.rules().isOpen() || field.symbols().containsKey(number)) {
            throw given.misfit("one of "
                    + field.symbols().values().stream()
                            .map(symbol -> new String(symbol, UTF_8))
                            .toList());
        }
        return number;
    }

    static void tag(int number, int wireType, Output out) {
        out.varint(((long) number << 3) | wireType);
    }

    /** Writes a field whose length is known only once its body has been written. */
    static void delimited(int number, Output out, Runnable body) {
        int start = out.size();
        body.run();
        byte[] bytes = Arrays.copyOfRange(out.data(), start, out.size());
        out.truncate(start);
        tag(number, FieldIndex.DELIMITED, out);
        out.varint(bytes.length);
        out.put(bytes);
    }
}
