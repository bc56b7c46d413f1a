package io.sluice.formats.connect;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.JsonTrees;
import io.sluice.formats.schema.Misfits;
import io.sluice.formats.schema.RecordWriter;
import io.sluice.formats.schema.Target;
import io.sluice.formats.schema.Typing;
import io.sluice.formats.schema.WriterSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The schema that a record carries, which reads its payload. With no schema, the payload must be null. */
final class ConnectSchema implements WriterSchema {
    private final int id;
    private final @Nullable ConnectType root;
    private final boolean isRecord;
    private final Map<String, ConnectType> fields;

    private final Binary text;

    ConnectSchema(int id, @Nullable ConnectType root, Binary text) {
        this.text = text;
        this.id = id;
        this.root = root;
        this.isRecord = root != null && root.isStruct();
        this.fields = root == null ? Map.of() : isRecord ? root.parts() : Map.of(VALUE, root);
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public String typeName() {
        return root == null || !isRecord ? "" : root.name().isEmpty() ? root.storage() : root.name();
    }

    @Override
    public List<Column> columns(List<WriterSchema> versions) {
        Typing typing = new Typing(this);
        return fields.entrySet().stream()
                .map(field ->
                        typing.column(field.getKey(), () -> field.getValue().type(typing)))
                .toList();
    }

    @Override
    public Decoder decoder(List<Column> wanted, List<WriterSchema> versions, boolean declared) {
        if (root != null && isRecord && root.isPlain(DataType.row(Typing.fieldsOf(wanted)))) {
            return JsonFormat.declared(wanted).decoder(wanted);
        }
        List<ConnectValues.Reader> readers = wanted.stream()
                .map(column -> ConnectValues.reader(fields.get(column.name()), column.type(), declared))
                .toList();
        return (data, start, end, builders) -> {
            int row = Misfits.nextRow(builders);
            JsonNode payload;
            try {
                payload = ConnectValues.parse(data, start, end);
                ConnectValues.expect(ConnectValues.isAbsent(payload) || (isRecord ? payload.isObject() : root != null));
            } catch (BadData bad) {
                return Fault.ofRecord(builders, row, bad.reason());
            }
            Fault fault = null;
            for (int index = 0; index < builders.length; index++) {
                String name = wanted.get(index).name();
                try {
                    readers.get(index).read(isRecord ? payload.path(name) : payload, builders[index]);
                } catch (BadData bad) {
                    fault = Misfits.add(fault, builders, index, row, name, bad.reason());
                }
            }
            return fault;
        };
    }

    Optional<Target> target() {
        return root == null
                ? Optional.empty()
                : Optional.of(new Target(
                        typeName(), Binary.ofText("{\"schema\":" + text.asText() + ",\"payload\":"), () -> this));
    }

    @Override
    public RecordWriter writer(List<WriterSchema> versions) {
        ConnectWriter writer = new ConnectWriter();
        return (row, out) -> {
            JsonNode struct = writer.struct(fields, row);
            out.put(JsonTrees.bytesOf(isRecord ? struct : struct.path(VALUE)));
            out.put('}');
        };
    }

    @Override
    public WriterSchema changes() {
        return new Changes(typeName(), new ConnectSchema(id, fields.get("after"), text));
    }

    /** Debezium gives {@code before} the schema of {@code after}. */
    private record Changes(String typeName, ConnectSchema rows) implements WriterSchema {
        @Override
        public int id() {
            return rows.id;
        }

        @Override
        public List<Column> columns(List<WriterSchema> versions) {
            return rows.columns(versions);
        }

        @Override
        public Decoder decoder(List<Column> wanted, List<WriterSchema> versions, boolean declared) {
            return new DebeziumJsonFormat(new Format() {
                        @Override
                        public List<Column> columns() {
                            return rows.columns(versions);
                        }

                        @Override
                        public Decoder decoder(List<Column> fields) {
                            return rows.decoder(fields, versions, declared);
                        }
                    })
                    .decoder(wanted);
        }

        @Override
        public WriterSchema changes() {
            return this;
        }
    }
}
