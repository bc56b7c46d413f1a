package io.sluice.formats.protobuf;

import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.ColumnSink;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.JsonText;
import io.sluice.formats.schema.Typing;
import java.util.List;

/** Compiles readers for one thread, from a writer's message to the types that are wanted of it. */
final class ProtobufPlanner {
    interface Reader {
        void read(FieldIndex fields, VectorBuilder builder);
    }

    private final ProtobufVersions versions;
    private final boolean declared;
    private final Input input;

    ProtobufPlanner(ProtobufVersions versions, boolean declared, Input input) {
        this.versions = versions;
        this.declared = declared;
        this.input = input;
    }

    /** A reader for each wanted field. */
    Reader[] fields(ProtoMessage message, List<DataType.Field> wanted) {
        int[] slots = Typing.match(versions.names(message), wanted);
        Reader[] readers = new Reader[wanted.size()];
        for (ProtoField field : message.fields()) {
            int slot = slots[field.slot()];
            if (slot >= 0) {
                readers[slot] = field(field, wanted.get(slot).type(), message.isMapEntry);
            }
        }
        for (int slot = 0; slot < readers.length; slot++) {
            if (readers[slot] == null) {
                readers[slot] = absent(message, wanted.get(slot));
            }
        }
        return readers;
    }

    /** A field that only another version of the message has reads as it does when that version leaves it out. */
    private Reader absent(ProtoMessage message, DataType.Field wanted) {
        ProtoMessage version = versions.withField(message, wanted.name()).orElse(null);
        if (version == null) {
            return (fields, builder) -> builder.appendNull();
        }
        Reader reader = field(ProtobufVersions.named(version, wanted.name()).orElseThrow(), wanted.type(), false);
        FieldIndex empty = new FieldIndex(version, input);
        return (fields, builder) -> reader.read(empty, builder);
    }

    private Reader field(ProtoField field, DataType type, boolean isInMap) {
        ProtoMessage message = field.message();
        if (field.isRepeated()) {
            if (type.kind() != (field.isMap() ? DataType.Kind.MAP : DataType.Kind.ARRAY)) {
                return (fields, builder) -> {
                    JsonText out = JsonText.startFor(builder);
                    ProtobufJson.field(fields, field, out);
                    out.appendTo(builder);
                };
            }
            return message != null && field.isMap() ? map(field, message, type) : array(field, type.fieldType(0));
        }
        if (message == null) {
            ColumnSink sink = new ColumnSink(field.primitive().meaning, type, declared);
            return (fields, builder) -> fields.write(field, sink.into(builder));
        }
        FieldIndex child = new FieldIndex(message, input);
        Reader value = message(field, message, type);
        return (fields, builder) -> {
            if (isInMap || fields.has(field)) {
                value.read(child.load(fields, field), builder);
            } else {
                builder.appendNull();
            }
        };
    }

    private Reader array(ProtoField field, DataType element) {
        ProtoMessage message = field.message();
        if (message == null) {
            ColumnSink sink = new ColumnSink(field.primitive().meaning, element, declared);
            return (fields, builder) -> {
                ListVector.Builder list = (ListVector.Builder) builder;
                sink.into(list.child(0));
                fields.forEach(field, bits -> field.write(bits, input.data, sink));
                list.endRow();
            };
        }
        FieldIndex child = new FieldIndex(message, input);
        Reader value = message(field, message, element);
        return (fields, builder) -> {
            ListVector.Builder list = (ListVector.Builder) builder;
            fields.forEach(field, range -> value.read(child.load(range), list.child(0)));
            list.endRow();
        };
    }

    private Reader map(ProtoField field, ProtoMessage message, DataType type) {
        FieldIndex entry = new FieldIndex(message, input);
        Reader keys = field(message.get(1), type.fieldType(0), true);
        Reader values = field(message.get(2), type.fieldType(1), true);
        return (fields, builder) -> {
            ListVector.Builder list = (ListVector.Builder) builder;
            for (long range : fields.entries(field, entry)) {
                keys.read(entry.load(range), list.child(0));
                values.read(entry, list.child(1));
            }
            list.endRow();
        };
    }

    private Reader message(ProtoField field, ProtoMessage message, DataType type) {
        if (type.kind() == DataType.Kind.ROW && (declared || field.meaning() == null)) {
            return row(message, type.fields());
        }
        if (field.meaning() != null) {
            ColumnSink sink = new ColumnSink(field.meaning(), type, declared);
            return (fields, builder) -> WellKnown.write(fields, sink.into(builder));
        }
        return (fields, builder) -> {
            JsonText out = JsonText.startFor(builder);
            ProtobufJson.message(fields, out);
            out.appendTo(builder);
        };
    }

    private Reader row(ProtoMessage message, List<DataType.Field> wanted) {
        Reader[] readers = fields(message, wanted);
        return (fields, builder) -> {
            RowVector.Builder row = (RowVector.Builder) builder;
            for (int index = 0; index < readers.length; index++) {
                try {
                    readers[index].read(fields, row.field(index));
                } catch (BadData bad) {
                    throw new BadData("field '" + wanted.get(index).name() + "': " + bad.reason());
                }
            }
            row.endRow();
        };
    }
}
