package io.sluice.formats.avro;

import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.Fault;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.ColumnSink;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.JsonText;
import io.sluice.formats.schema.Misfits;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.Typing;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Compiles readers for one thread, from a writer's schema to the types that are wanted of it. */
final class AvroPlanner {
    interface Reader {
        void read(Input input, VectorBuilder builder);
    }

    private static final Reader NULL = (input, builder) -> builder.appendNull();

    private final AvroVersions versions;
    private final boolean declared;
    private final AvroJson json = new AvroJson();

    AvroPlanner(AvroVersions versions, boolean declared) {
        this.versions = versions;
        this.declared = declared;
    }

    Fields fields(Schema record, List<DataType.Field> wanted) {
        return new Fields(record, wanted);
    }

    private Reader reader(Schema schema, DataType type) {
        AvroScalar scalar = AvroScalar.of(schema);
        if (scalar != null) {
            ColumnSink sink = new ColumnSink(scalar.meaning, type, declared);
            return (input, builder) -> scalar.read(input, sink.into(builder));
        }
        return switch (schema.getType()) {
            case NULL -> NULL;
            case UNION -> union(schema, type);
            case RECORD -> type.kind() == DataType.Kind.ROW ? row(schema, type) : text(schema);
            case ARRAY -> type.kind() == DataType.Kind.ARRAY ? array(schema, type) : text(schema);
            default -> type.kind() == DataType.Kind.MAP ? map(schema, type) : text(schema);
        };
    }

    private Reader text(Schema schema) {
        return (input, builder) -> {
            JsonText out = JsonText.startFor(builder);
            json.write(schema, input, out);
            out.appendTo(builder);
        };
    }

    private Reader union(Schema union, DataType type) {
        boolean asRow = AvroSyntax.valued(union).size() > 1 && type.kind() == DataType.Kind.ROW;
        Reader[] branches = union.getTypes().stream()
                .map(branch -> asRow && branch.getType() != Schema.Type.NULL
                        ? branch(union, branch, type)
                        : reader(branch, type))
                .toArray(Reader[]::new);
        return (input, builder) -> branches[AvroSyntax.choice(input, branches.length)].read(input, builder);
    }

    /** A union of several types is a ROW with a field for each, of which one is not NULL. */
    private Reader branch(Schema union, Schema branch, DataType type) {
        int slot = Typing.match(List.of(List.of(AvroSyntax.branchName(union, branch))), type.fields())[0];
        Reader value = slot < 0 ? NULL : reader(branch, type.fieldType(slot));
        int width = type.fields().size();
        return (input, builder) -> {
            RowVector.Builder row = (RowVector.Builder) builder;
            if (slot < 0) {
                AvroSyntax.skip(branch, input);
            }
            for (int index = 0; index < width; index++) {
                (index == slot ? value : NULL).read(input, row.field(index));
            }
            row.endRow();
        };
    }

    private Reader row(Schema record, DataType type) {
        Fields fields = fields(record, type.fields());
        VectorBuilder[] builders = new VectorBuilder[type.fields().size()];
        return (input, builder) -> {
            RowVector.Builder row = (RowVector.Builder) builder;
            if (builders.length > 0 && builders[0] != row.field(0)) {
                Arrays.setAll(builders, row::field);
            }
            Fault fault = fields.read(input, builders, row.size(), false);
            if (fault != null) {
                throw new BadData(fault.reason());
            }
            row.endRow();
        };
    }

    private Reader array(Schema array, DataType type) {
        Reader element = reader(array.getElementType(), type.fieldType(0));
        return (input, builder) -> {
            ListVector.Builder list = (ListVector.Builder) builder;
            for (long left = AvroSyntax.block(input); left > 0; left = left > 1 ? left - 1 : AvroSyntax.block(input)) {
                element.read(input, list.child(0));
            }
            list.endRow();
        };
    }

    /** The keys of a MAP are distinct, so a first pass finds the last entry of each. */
    private Reader map(Schema map, DataType type) {
        ColumnSink keys = new ColumnSink(Scalar.TEXT, type.fieldType(0), declared);
        Reader values = reader(map.getValueType(), type.fieldType(1));
        Input entry = new Input();
        return (input, builder) -> {
            Map<Binary, Long> places = new LinkedHashMap<>();
            for (long left = AvroSyntax.block(input); left > 0; left = left > 1 ? left - 1 : AvroSyntax.block(input)) {
                Binary key = new Binary(Arrays.copyOfRange(input.data, input.take(input.zigzag()), input.position));
                long start = input.position;
                AvroSyntax.skip(map.getValueType(), input);
                places.put(key, start << Integer.SIZE | input.position);
            }
            ListVector.Builder list = (ListVector.Builder) builder;
            places.forEach((key, place) -> {
                keys.into(list.child(0)).bytes(key.bytes(), 0, key.bytes().length);
                values.read(entry.reset(input.data, (int) (place >>> Integer.SIZE), place.intValue()), list.child(1));
            });
            list.endRow();
        };
    }

    /** Reads the wanted fields of a record, and steps over the others. */
    final class Fields {
        private final List<DataType.Field> wanted;
        private final Schema[] schemas;
        private final int[] slots;
        private final Reader[] readers;
        private final int[] absent;

        private Fields(Schema record, List<DataType.Field> wanted) {
            this.wanted = wanted;
            schemas = record.getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new);
            slots = Typing.match(versions.names(record), wanted);
            readers = new Reader[wanted.size()];
            for (int index = 0; index < slots.length; index++) {
                if (slots[index] >= 0) {
                    readers[slots[index]] =
                            reader(schemas[index], wanted.get(slots[index]).type());
                }
            }
            absent = IntStream.range(0, readers.length)
                    .filter(slot -> readers[slot] == null)
                    .toArray();
            for (int slot : absent) {
                readers[slot] = byDefault(record, wanted.get(slot));
            }
        }

        private Reader byDefault(Schema record, DataType.Field field) {
            AvroVersions.Default value = versions.defaultOf(record, field.name());
            if (value == null) {
                return NULL;
            }
            Reader reader = reader(value.schema(), field.type());
            Input constant = new Input();
            byte[] encoded = value.encoded().bytes();
            return (input, builder) -> reader.read(constant.reset(encoded, 0, encoded.length), builder);
        }

        /**
         * Throws {@link BadData} if the record is malformed.
         *
         * @param goesOn whether the fields after one that does not fit are still read
         */
        @Nullable Fault read(Input input, VectorBuilder[] builders, int row, boolean goesOn) {
            Fault fault = null;
            for (int index = 0; index < schemas.length; index++) {
                int slot = slots[index];
                if (slot < 0) {
                    AvroSyntax.skip(schemas[index], input);
                    continue;
                }
                int start = input.position;
                try {
                    readers[slot].read(input, builders[slot]);
                } catch (BadData bad) {
                    fault = Misfits.add(
                            fault, builders, slot, row, wanted.get(slot).name(), bad.reason());
                    if (!goesOn) {
                        return fault;
                    }
                    input.retry(start);
                    AvroSyntax.skip(schemas[index], input);
                }
            }
            for (int slot : absent) {
                try {
                    readers[slot].read(input, builders[slot]);
                } catch (BadData bad) {
                    fault = Misfits.add(
                            fault, builders, slot, row, wanted.get(slot).name(), bad.reason());
                }
            }
            return fault;
        }
    }
}
