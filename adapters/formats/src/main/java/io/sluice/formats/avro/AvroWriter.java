package io.sluice.formats.avro;

import io.sluice.api.ErrorCode;
import io.sluice.formats.Output;
import io.sluice.formats.schema.Exact;
import io.sluice.formats.schema.Given;
import io.sluice.formats.schema.Members;
import io.sluice.formats.schema.Scalar;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Writes values in Avro's binary encoding, for one thread. */
final class AvroWriter {
    private final AvroVersions versions;
    private final IdentityHashMap<Schema, Optional<AvroScalar>> scalars = new IdentityHashMap<>();
    private final IdentityHashMap<Schema, Members> members = new IdentityHashMap<>();
    private final IdentityHashMap<Schema.Field, Optional<AvroVersions.Default>> defaults = new IdentityHashMap<>();

    AvroWriter(AvroVersions versions) {
        this.versions = versions;
    }

    void record(Schema schema, Given given, Output out) {
        @Nullable Given[] values = members.computeIfAbsent(schema, key -> new Members(versions.names(key)))
                .of(given);
        for (Schema.Field field : schema.getFields()) {
            Given value = values[field.pos()];
            if (value != null) {
                write(field.schema(), value, out);
                continue;
            }
            Optional<AvroVersions.Default> fallback =
                    defaults.computeIfAbsent(field, key -> Optional.ofNullable(AvroVersions.defaultOf(key)));
            if (fallback.isPresent()) {
                out.put(fallback.get().encoded().bytes());
            } else if (!writeNull(field.schema(), out)) {
                throw given.lacks(field.name());
            }
        }
    }

    private void write(Schema schema, Given given, Output out) {
        if (given.isNull()) {
            if (!writeNull(schema, out)) {
                throw given.required();
            }
            return;
        }
        Optional<AvroScalar> scalar = scalars.computeIfAbsent(schema, key -> Optional.ofNullable(AvroScalar.of(key)));
        if (scalar.isPresent()) {
            AvroScalarWriter.write(schema, scalar.get(), given, out);
            return;
        }
        switch (schema.getType()) {
            case RECORD -> record(schema, given, out);
            case UNION -> union(schema, given, out);
            case ARRAY -> block(given.items(), item -> write(schema.getElementType(), item, out), out);
            case MAP -> block(given.entries(), entry -> entry(schema, entry, out), out);
            default -> throw given.misfit("NULL");
        }
    }

    private static boolean writeNull(Schema schema, Output out) {
        Integer branch = schema.isUnion() ? schema.getIndexNamed("null") : null;
        if (branch != null) {
            out.zigzag(branch);
        }
        return branch != null || schema.getType() == Schema.Type.NULL;
    }

    private static <T> void block(List<T> items, Consumer<T> writer, Output out) {
        if (!items.isEmpty()) {
            out.zigzag(items.size());
            items.forEach(writer);
        }
        out.zigzag(0);
    }

    private void entry(Schema map, Given.Entry entry, Output out) {
        AvroScalarWriter.sized(Exact.bytes(entry.key(), Scalar.TEXT), out);
        write(map.getValueType(), entry.value(), out);
    }

    private void union(Schema union, Given given, Output out) {
        List<Schema> branches = AvroSyntax.valued(union);
        if (branches.size() == 1) {
            branch(union, branches.get(0), given, out);
            return;
        }
        @Nullable Given[] values = members.computeIfAbsent(
                        union,
                        key -> new Members(branches.stream()
                                .map(branch -> List.of(AvroSyntax.branchName(union, branch)))
                                .toList()))
                .of(given);
        int count = 0;
        for (int index = 0; index < values.length; index++) {
            Given value = values[index];
            if (value != null && !value.isNull()) {
                branch(union, branches.get(index), value, out);
                count++;
            }
        }
        if (count != 1) {
            throw given.refusal(ErrorCode.INVALID_ARGUMENT, "exactly one field of a union must have a value");
        }
    }

    private void branch(Schema union, Schema branch, Given given, Output out) {
        out.zigzag(union.getIndexNamed(branch.getFullName()));
        write(branch, given, out);
    }
}
