package io.sluice.formats.protobuf;

import io.sluice.api.Column;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.ChangeEvents;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.Misfits;
import io.sluice.formats.schema.RecordWriter;
import io.sluice.formats.schema.Typing;
import io.sluice.formats.schema.WriterSchema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One message of a schema, as the type of whole records. */
final class ProtobufSchema implements WriterSchema {
    private final int id;
    private final ProtoMessage root;
    private final Map<String, ProtoMessage> messages;

    /** The field whose own fields are the columns, if not the root's. */
    private final @Nullable String member;

    ProtobufSchema(int id, ProtoMessage root, Map<String, ProtoMessage> messages, @Nullable String member) {
        this.id = id;
        this.root = root;
        this.messages = messages;
        this.member = member;
    }

    @Nullable ProtoMessage message(String name) {
        return messages.get(name);
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public String typeName() {
        return root.name;
    }

    @Override
    public WriterSchema changes() {
        return new ChangeEvents(
                this,
                new ProtobufSchema(id, root, messages, "before"),
                new ProtobufSchema(id, root, messages, "after"));
    }

    private @Nullable ProtoField memberField() {
        return member == null
                ? null
                : ProtobufVersions.named(root, member)
                        .filter(field -> !field.isRepeated())
                        .orElse(null);
    }

    private @Nullable ProtoMessage rowType() {
        ProtoField field = memberField();
        return member == null ? root : field == null ? null : field.message();
    }

    @Override
    public List<Column> columns(List<WriterSchema> all) {
        ProtoMessage message = rowType();
        if (message == null) {
            return List.of();
        }
        ProtobufVersions versions = new ProtobufVersions(id, all);
        Typing typing = new Typing(message);
        List<List<String>> names = versions.names(message);
        return message.fields().stream()
                .map(field -> typing.column(names.get(field.slot()).get(0), () -> type(field, typing, versions)))
                .toList();
    }

    private static DataType type(ProtoField field, Typing typing, ProtobufVersions versions) {
        ProtoMessage entry = field.message();
        if (entry != null && field.isMap()) {
            return DataType.map(type(entry.get(1), typing, versions), type(entry.get(2), typing, versions));
        }
        DataType value = valueType(field, typing, versions);
        return field.isRepeated() ? DataType.array(value) : value;
    }

    private static DataType valueType(ProtoField field, Typing typing, ProtobufVersions versions) {
        ProtoMessage message = field.message();
        if (field.meaning() != null) {
            return typing.scalar(field.meaning());
        }
        if (message == null || WellKnown.JSON.contains(message.name)) {
            return DataType.VARCHAR;
        }
        return typing.nested(message, message.fields().size(), () -> {
            List<List<String>> names = versions.names(message);
            return DataType.row(message.fields().stream()
                    .map(inner -> new DataType.Field(names.get(inner.slot()).get(0), type(inner, typing, versions)))
                    .toList());
        });
    }

    @Override
    public Decoder decoder(List<Column> wanted, List<WriterSchema> all, boolean declared) {
        ProtoMessage message = rowType();
        if (message == null) {
            return (data, start, end, builders) -> {
                Misfits.appendNulls(builders);
                return null;
            };
        }
        return new MessageDecoder(message, wanted, new ProtobufVersions(id, all), declared);
    }

    @Override
    public RecordWriter writer(List<WriterSchema> all) {
        ProtobufWriter writer = new ProtobufWriter(new ProtobufVersions(id, all));
        return (row, out) -> writer.message(root, row, out);
    }

    private final class MessageDecoder implements Decoder {
        private final Input input = new Input();
        private final FieldIndex outer = new FieldIndex(root, input);
        private final @Nullable ProtoField within = memberField();
        private final FieldIndex fields;
        private final List<Column> wanted;
        private final ProtobufPlanner.Reader[] readers;

        MessageDecoder(ProtoMessage message, List<Column> wanted, ProtobufVersions versions, boolean declared) {
            this.wanted = wanted;
            fields = within == null ? outer : new FieldIndex(message, input);
            readers = new ProtobufPlanner(versions, declared, input).fields(message, Typing.fieldsOf(wanted));
        }

        @Override
        public @Nullable Fault decode(byte[] data, int start, int end, VectorBuilder[] builders) {
            int row = Misfits.nextRow(builders);
            input.reset(data, start, end);
            try {
                outer.load(FieldIndex.range(start, end));
                if (within != null && !outer.has(within)) {
                    Misfits.appendNulls(builders);
                    return null;
                } else if (within != null) {
                    fields.load(outer, within);
                }
            } catch (BadData bad) {
                return Fault.ofRecord(builders, row, "it is not valid Protobuf (" + bad.reason() + ")");
            }
            Fault fault = null;
            for (int index = 0; index < readers.length; index++) {
                try {
                    readers[index].read(fields, builders[index]);
                } catch (BadData bad) {
                    fault = Misfits.add(
                            fault, builders, index, row, wanted.get(index).name(), bad.reason());
                    input.reset(data, start, end);
                }
            }
            return fault;
        }
    }
}
