package io.sluice.formats.avro;

import com.google.common.collect.Lists;
import io.sluice.api.type.Binary;
import io.sluice.formats.schema.WriterSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** What other versions of a record type say of a writer's fields: their later names, and defaults for those it lacks. */
final class AvroVersions {
    record Default(Schema schema, Binary encoded) {}

    private final int writerId;
    private final List<AvroSchema> versions;

    AvroVersions(int writerId, List<WriterSchema> all) {
        this.writerId = writerId;
        this.versions = all.stream()
                .filter(AvroSchema.class::isInstance)
                .map(AvroSchema.class::cast)
                .toList();
    }

    /** The names of each field, the newest first. */
    List<List<String>> names(Schema record) {
        List<Schema> later = versions.stream()
                .filter(version -> version.id() > writerId)
                .map(version -> version.record(record.getFullName()))
                .filter(Objects::nonNull)
                .toList();
        return record.getFields().stream()
                .map(field -> names(record, field, later))
                .toList();
    }

    private static List<String> names(Schema record, Schema.Field field, List<Schema> later) {
        List<String> names = new ArrayList<>(List.of(field.name()));
        names.addAll(field.aliases());
        for (Schema version : later) {
            if (version.getField(names.get(0)) == null) {
                version.getFields().stream()
                        .filter(other ->
                                other.aliases().contains(names.get(0)) && record.getField(other.name()) == null)
                        .findFirst()
                        .ifPresent(other -> names.add(0, other.name()));
            }
        }
        return names;
    }

    /** The default that the newest version with such a field gives it. */
    @Nullable Default defaultOf(Schema record, String name) {
        for (AvroSchema version : Lists.reverse(versions)) {
            Schema other = version.record(record.getFullName());
            Schema.Field field = other == null ? null : other.getField(name);
            if (field != null) {
                return defaultOf(field);
            }
        }
        return null;
    }

    static @Nullable Default defaultOf(Schema.Field field) {
        if (!field.hasDefaultValue()) {
            return null;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            new GenericDatumWriter<>(field.schema())
                    .write(
                            GenericData.get().getDefaultValue(field),
                            EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException | RuntimeException invalid) {
            // Registries accept a default that is not of its field's type, most often null. That is no default.
            return null;
        }
        return new Default(field.schema(), new Binary(bytes.toByteArray()));
    }
}
