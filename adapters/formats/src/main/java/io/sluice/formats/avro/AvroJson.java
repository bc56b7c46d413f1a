package io.sluice.formats.avro;

import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.JsonText;
import io.sluice.formats.schema.Scalar;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.apache.avro.Schema;

/** Writes values as JSON, for one thread. A union of several types is an object whose one member names the branch. */
final class AvroJson {
    private final IdentityHashMap<Schema, Optional<AvroScalar>> scalars = new IdentityHashMap<>();

    void write(Schema schema, Input input, JsonText out) {
        Optional<AvroScalar> scalar = scalars.computeIfAbsent(schema, key -> Optional.ofNullable(AvroScalar.of(key)));
        if (scalar.isPresent()) {
            scalar.get().read(input, out.as(scalar.get().meaning));
        } else if (schema.getType() == Schema.Type.NULL) {
            out.none();
        } else if (schema.isUnion()) {
            writeUnion(schema, input, out);
        } else {
            input.enter();
            writeItems(schema, input, out);
            input.leave();
        }
    }

    private void writeUnion(Schema union, Input input, JsonText out) {
        Schema branch =
                union.getTypes().get(AvroSyntax.choice(input, union.getTypes().size()));
        if (branch.getType() == Schema.Type.NULL || union.getTypes().size() == (union.isNullable() ? 2 : 1)) {
            write(branch, input, out);
            return;
        }
        out.open('{');
        out.name(AvroSyntax.branchName(union, branch));
        write(branch, input, out);
        out.close('}');
    }

    private void writeItems(Schema schema, Input input, JsonText out) {
        boolean isArray = schema.getType() == Schema.Type.ARRAY;
        out.open(isArray ? '[' : '{');
        if (schema.getType() == Schema.Type.RECORD) {
            for (Schema.Field field : schema.getFields()) {
                out.name(field.name());
                write(field.schema(), input, out);
            }
        } else {
            for (long left = AvroSyntax.block(input); left > 0; left = left > 1 ? left - 1 : AvroSyntax.block(input)) {
                if (!isArray) {
                    out.name(() -> out.as(Scalar.TEXT).bytes(input.data, input.take(input.zigzag()), input.position));
                }
                write(isArray ? schema.getElementType() : schema.getValueType(), input, out);
            }
        }
        out.close(isArray ? ']' : '}');
    }
}
