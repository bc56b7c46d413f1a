package io.sluice.formats.avro;

import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.Input;
import java.util.List;
import org.apache.avro.Schema;

/** Steps over Avro's binary encoding. */
final class AvroSyntax {
    private AvroSyntax() {}

    /** The index of a union's branch or an enum's symbol. */
    static int choice(Input input, int choices) {
        long index = input.zigzag();
        if (index < 0 || index >= choices) {
            throw new BadData("it picks a branch or symbol that its schema does not have");
        }
        return (int) index;
    }

    /** The number of items in the next block of an array or map. The last block has none. */
    static long block(Input input) {
        long count = input.zigzag();
        if (count < 0) {
            // The block's size in bytes follows.
            var unused = input.zigzag();
            count = -count;
        }
        input.count(count);
        return count;
    }

    static void skipBytes(Input input) {
        input.take(input.zigzag());
    }

    static void skip(Schema schema, Input input) {
        switch (schema.getType()) {
            case INT, LONG, ENUM -> input.varint();
            case STRING, BYTES -> skipBytes(input);
            case BOOLEAN -> input.take(1);
            case FLOAT -> input.take(Float.BYTES);
            case DOUBLE -> input.take(Double.BYTES);
            case NULL -> {}
            default -> skipOther(schema, input);
        }
    }

    private static void skipOther(Schema schema, Input input) {
        Schema.Type type = schema.getType();
        if (type == Schema.Type.FIXED) {
            input.take(schema.getFixedSize());
            return;
        }
        if (type == Schema.Type.UNION) {
            List<Schema> branches = schema.getTypes();
            skip(branches.get(choice(input, branches.size())), input);
            return;
        }
        input.enter();
        if (type == Schema.Type.RECORD) {
            for (Schema.Field field : schema.getFields()) {
                skip(field.schema(), input);
            }
        } else {
            Schema item = type == Schema.Type.MAP ? schema.getValueType() : schema.getElementType();
            for (long left = block(input); left > 0; left = left > 1 ? left - 1 : block(input)) {
                if (type == Schema.Type.MAP) {
                    skipBytes(input);
                }
                skip(item, input);
            }
        }
        input.leave();
    }

    /** The branches of a union that hold a value, or else the type itself. */
    static List<Schema> valued(Schema schema) {
        return (schema.isUnion() ? schema.getTypes() : List.of(schema))
                .stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
    }

    /** What a branch is called in a ROW or in JSON: its short name, unless another branch has that too. */
    static String branchName(Schema union, Schema branch) {
        return union.getTypes().stream()
                        .anyMatch(other -> !other.getFullName().equals(branch.getFullName())
                                && other.getName().equals(branch.getName()))
                ? branch.getFullName()
                : branch.getName();
    }
}
