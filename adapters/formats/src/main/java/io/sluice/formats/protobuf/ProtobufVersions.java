package io.sluice.formats.protobuf;

import com.google.common.collect.Lists;
import io.sluice.formats.schema.WriterSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What other versions of a message say of a writer's fields. A field is its number, so it can change its name. */
final class ProtobufVersions {
    private final int writerId;
    private final List<ProtobufSchema> newestFirst;

    ProtobufVersions(int writerId, List<WriterSchema> all) {
        this.writerId = writerId;
        this.newestFirst = Lists.reverse(all).stream()
                .filter(ProtobufSchema.class::isInstance)
                .map(ProtobufSchema.class::cast)
                .toList();
    }

    /** The names of each field, the newest first. */
    List<List<String>> names(ProtoMessage message) {
        List<ProtoMessage> later = of(message, newestFirst.stream().filter(version -> version.id() > writerId));
        List<ProtoMessage> earlier = of(message, newestFirst.stream().filter(version -> version.id() < writerId));
        List<List<String>> names = new ArrayList<>();
        for (ProtoField field : message.fields()) {
            names.add(Stream.of(
                            otherNames(message, field, later),
                            Stream.of(field.name()),
                            otherNames(message, field, earlier))
                    .flatMap(some -> some)
                    .toList());
        }
        return names;
    }

    /** The newest version of the message that has a field of this name. */
    Optional<ProtoMessage> withField(ProtoMessage message, String name) {
        return of(message, newestFirst.stream()).stream()
                .filter(version -> named(version, name).isPresent())
                .findFirst();
    }

    static Optional<ProtoField> named(ProtoMessage message, String name) {
        return message.fields().stream()
                .filter(field -> field.name().equals(name))
                .findFirst();
    }

    private static Stream<String> otherNames(ProtoMessage message, ProtoField field, List<ProtoMessage> versions) {
        return versions.stream()
                .map(version -> version.find(field.number()))
                .filter(Objects::nonNull)
                .filter(other -> other.primitive().wireType == field.primitive().wireType)
                .map(ProtoField::name)
                .filter(name ->
                        name.equals(field.name()) || named(message, name).isEmpty());
    }

    private static List<ProtoMessage> of(ProtoMessage message, Stream<ProtobufSchema> versions) {
        return versions.map(version -> version.message(message.name))
                .filter(Objects::nonNull)
                .toList();
    }
}
