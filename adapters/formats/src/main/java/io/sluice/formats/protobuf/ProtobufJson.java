package io.sluice.formats.protobuf;

import io.sluice.formats.schema.JsonText;

/** Writes messages as JSON, with the schema's own field names. Struct, Value and ListValue are the JSON they hold. */
final class ProtobufJson {
    private ProtobufJson() {}

    static void message(FieldIndex fields, JsonText out) {
        fields.input.enter();
        switch (fields.message.name) {
            case WellKnown.STRUCT, WellKnown.LIST -> field(fields, fields.message.get(1), out);
            case WellKnown.VALUE ->
                fields.message.fields().stream()
                        .filter(field -> fields.has(field) && field.primitive() != Primitive.ENUM)
                        .findFirst()
                        .ifPresentOrElse(field -> field(fields, field, out), out::none);
            default -> {
                out.open('{');
                for (ProtoField field : fields.message.fields()) {
                    out.name(field.name());
                    field(fields, field, out);
                }
                out.close('}');
            }
        }
        fields.input.leave();
    }

    static void field(FieldIndex fields, ProtoField field, JsonText out) {
        ProtoMessage message = field.message();
        if (message == null) {
            primitives(fields, field, out);
        } else if (field.isMap()) {
            FieldIndex entry = new FieldIndex(message, fields.input);
            out.open('{');
            for (long range : fields.entries(field, entry)) {
                entry.load(range);
                out.name(() -> field(entry, message.get(1), out));
                field(entry, message.get(2), out);
            }
            out.close('}');
        } else if (field.isRepeated()) {
            FieldIndex element = new FieldIndex(message, fields.input);
            out.open('[');
            fields.forEach(field, range -> value(element.load(range), field, out));
            out.close(']');
        } else if (fields.has(field) || fields.message.isMapEntry) {
            value(new FieldIndex(message, fields.input).load(fields, field), field, out);
        } else {
            out.none();
        }
    }

    private static void primitives(FieldIndex fields, ProtoField field, JsonText out) {
        if (!field.isRepeated()) {
            fields.write(field, out.as(field.primitive().meaning));
            return;
        }
        out.open('[');
        fields.forEach(field, bits -> field.write(bits, fields.input.data, out.as(field.primitive().meaning)));
        out.close(']');
    }

    private static void value(FieldIndex value, ProtoField field, JsonText out) {
        if (field.meaning() == null) {
            message(value, out);
        } else {
            WellKnown.write(value, out.as(field.meaning()));
        }
    }
}
