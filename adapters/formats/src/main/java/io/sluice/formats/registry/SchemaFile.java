package io.sluice.formats.registry;

import com.google.common.io.MoreFiles;
import io.sluice.api.Column;
import io.sluice.formats.Format;
import io.sluice.formats.avro.AvroFraming;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.protobuf.ProtobufFraming;
import io.sluice.formats.schema.SchemaFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schema of records that have nothing before their fields.
 *
 * @param format avro, protobuf or json, or null to go by the file's name
 * @param message the records' type in a .proto file that has several
 */
public record SchemaFile(
        Path path, @Nullable String format, @Nullable String message) {
    /** The format with the schema's own columns. */
    public Format read() {
        return read(List.of(), false);
    }

    /**
     * Throws {@link IllegalArgumentException} with what is wrong with the file.
     *
     * @param declared the columns, or none to take them from the schema
     * @param asChanges whether the records are Debezium's change events
     */
    public Format read(List<Column> declared, boolean asChanges) {
        try {
            if (!Files.isRegularFile(path)) {
                throw new IllegalArgumentException("there is no such file");
            }
            String text = text(path);
            String kind = format != null ? format : MoreFiles.getFileExtension(path);
            if (message != null && !kind.startsWith("proto")) {
                throw new IllegalArgumentException("only Protobuf takes a message");
            }
            return switch (kind) {
                case "avro", "avsc" -> new SchemaFormat(new AvroFraming(0, text, List.of()), declared, asChanges);
                case "protobuf", "proto" ->
                    new SchemaFormat(new ProtobufFraming(0, text, this::imported).bare(message), declared, asChanges);
                case "json" -> {
                    JsonFormat json = declared.isEmpty() ? JsonFormat.inferred() : JsonFormat.declared(declared);
                    List<byte[]> examples = JsonExamples.of(text, this::imported);
                    yield (asChanges
                                    ? new DebeziumJsonFormat(json)
                                    : json.writtenAs((plain, destination) -> CheckedJsonFormat.of(
                                            plain,
                                            destination,
                                            examples,
                                            new JsonSchemaRules(text, this::imported),
                                            new byte[0])))
                            .learn(examples);
                }
                default -> throw new IllegalArgumentException("set format to avro, protobuf or json");
            };
        } catch (RuntimeException invalid) {
            throw new IllegalArgumentException(
                    "cannot use the schema file " + path + ": " + invalid.getMessage(), invalid);
        }
    }

    /** Imports are written from the root of a source tree, which is the file's directory or one above it. */
    private Optional<String> imported(String name) {
        return Stream.iterate(path.toAbsolutePath().getParent(), Objects::nonNull, Path::getParent)
                .map(directory -> directory.resolve(name))
                .filter(Files::isRegularFile)
                .findFirst()
                .map(SchemaFile::text);
    }

    private static String text(Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (IOException failure) {
            throw new UncheckedIOException(file + " cannot be read as UTF-8 text", failure);
        }
    }
}
