package io.sluice.formats.avro;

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
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** One branch of a schema's outermost union, or the whole schema if it is no union. */
final class AvroSchema implements WriterSchema {
    private interface Rows {
        @Nullable Fault read(Input input, VectorBuilder[] builders, int row);
    }

    private static final Rows NO_ROW = (input, builders, row) -> {
        Misfits.appendNulls(builders);
        return null;
    };

    private final AvroFraming owner;
    private final Schema root;

    /** The field whose own fields are the columns, if not the root's. */
    private final @Nullable String member;

    AvroSchema(AvroFraming owner, Schema root, @Nullable String member) {
        this.owner = owner;
        this.root = root;
        this.member = member;
    }

    @Nullable Schema record(String fullName) {
        return owner.record(fullName);
    }

    @Override
    public int id() {
        return owner.id;
    }

    @Override
    public String typeName() {
        return isRecord(root) ? root.getFullName() : "";
    }

    @Override
    public List<WriterSchema> alternatives() {
        return owner.known();
    }

    @Override
    public WriterSchema changes() {
        return new ChangeEvents(this, new AvroSchema(owner, root, "before"), new AvroSchema(owner, root, "after"));
    }

    @Override
    public List<Column> columns(List<WriterSchema> all) {
        Schema record = rowType();
        if (record == null) {
            return List.of();
        }
        AvroVersions versions = new AvroVersions(id(), all);
        Typing typing = new Typing(record);
        List<List<String>> names = versions.names(record);
        return record.getFields().stream()
                .map(field ->
                        typing.column(names.get(field.pos()).get(0), () -> type(field.schema(), typing, versions)))
                .toList();
    }

    /** The record whose fields are the columns. A single value is encoded just as a record of that one field is. */
    private @Nullable Schema rowType() {
        if (member != null) {
            Schema.Field field = isRecord(root) ? root.getField(member) : null;
            List<Schema> branches = field == null ? List.of() : AvroSyntax.valued(field.schema());
            return branches.size() == 1 && isRecord(branches.get(0)) ? branches.get(0) : null;
        }
        if (isRecord(root)) {
            return root;
        }
        return root.getType() == Schema.Type.NULL
                ? null
                : Schema.createRecord("SingleValue", null, "io.sluice", false, List.of(new Schema.Field(VALUE, root)));
    }

    private static DataType type(Schema schema, Typing typing, AvroVersions versions) {
        AvroScalar scalar = AvroScalar.of(schema);
        if (scalar != null) {
            return typing.scalar(scalar.meaning);
        }
        return switch (schema.getType()) {
            case ARRAY ->
                typing.nested(schema, 1, () -> DataType.array(type(schema.getElementType(), typing, versions)));
            case MAP ->
                typing.nested(
                        schema, 1, () -> DataType.map(DataType.VARCHAR, type(schema.getValueType(), typing, versions)));
            case RECORD ->
                typing.nested(schema, schema.getFields().size(), () -> {
                    List<List<String>> names = versions.names(schema);
                    return DataType.row(schema.getFields().stream()
                            .map(field -> new DataType.Field(
                                    names.get(field.pos()).get(0), type(field.schema(), typing, versions)))
                            .toList());
                });
            default -> {
                List<Schema> branches = AvroSyntax.valued(schema);
                yield branches.size() == 1
                        ? type(branches.get(0), typing, versions)
                        : typing.nested(
                                schema,
                                branches.size(),
                                () -> DataType.row(branches.stream()
                                        .map(branch -> new DataType.Field(
                                                AvroSyntax.branchName(schema, branch), type(branch, typing, versions)))
                                        .toList()));
            }
        };
    }

    @Override
    public Decoder decoder(List<Column> wanted, List<WriterSchema> all, boolean declared) {
        Rows rows = rows(new AvroPlanner(new AvroVersions(id(), all), declared), wanted);
        Input input = new Input();
        return (data, start, end, builders) -> {
            int row = Misfits.nextRow(builders);
            try {
                Fault fault = rows.read(input.reset(data, start, end), builders, row);
                if (input.position < end) {
                    throw new BadData("bytes follow its last field");
                }
                return fault;
            } catch (BadData bad) {
                return Fault.ofRecord(builders, row, "it is not Avro of its schema (" + bad.reason() + ")");
            }
        };
    }

    boolean isNull() {
        return root.getType() == Schema.Type.NULL;
    }

    @Override
    public RecordWriter writer(List<WriterSchema> all) {
        Schema record = Objects.requireNonNull(rowType());
        AvroWriter writer = new AvroWriter(new AvroVersions(id(), all));
        return (row, out) -> writer.record(record, row, out);
    }

    private Rows rows(AvroPlanner planner, List<Column> wanted) {
        Schema record = rowType();
        if (record == null) {
            return (input, builders, row) -> {
                AvroSyntax.skip(root, input);
                return NO_ROW.read(input, builders, row);
            };
        }
        AvroPlanner.Fields fields = planner.fields(record, Typing.fieldsOf(wanted));
        Rows rows = (input, builders, row) -> fields.read(input, builders, row, true);
        return member == null ? rows : within(root.getField(member), rows);
    }

    private Rows within(Schema.Field field, Rows rows) {
        List<Schema.Field> fields = root.getFields();
        List<Schema> branches = field.schema().isUnion() ? field.schema().getTypes() : List.of();
        return (input, builders, row) -> {
            IntStream.range(0, field.pos())
                    .forEach(index -> AvroSyntax.skip(fields.get(index).schema(), input));
            boolean isPresent = branches.isEmpty() || isRecord(branches.get(AvroSyntax.choice(input, branches.size())));
            Fault fault = (isPresent ? rows : NO_ROW).read(input, builders, row);
            IntStream.range(field.pos() + 1, fields.size())
                    .forEach(index -> AvroSyntax.skip(fields.get(index).schema(), input));
            return fault;
        };
    }

    private static boolean isRecord(Schema schema) {
        return schema.getType() == Schema.Type.RECORD;
    }
}
