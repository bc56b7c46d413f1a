package io.sluice.kafka;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.formats.Format;
import io.sluice.formats.connect.ConnectFraming;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.registry.Detection;
import io.sluice.formats.registry.RegistryFraming;
import io.sluice.formats.registry.RegistryJsonFormat;
import io.sluice.formats.registry.SchemaFile;
import io.sluice.formats.registry.SchemaRegistry;
import io.sluice.formats.schema.Framing;
import io.sluice.formats.schema.SchemaFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the formats that have a schema, for a topic's keys or for its values.
 *
 * @param subject what is read, as a message names it
 * @param format the configured format, if any
 * @param declared the configured columns, if any
 */
record SchemaFormats(
        @Nullable SchemaRegistry registry,
        String subject,
        @Nullable String format,
        @Nullable SchemaFile file,
        List<Column> declared,
        boolean isDebezium) {
    static final List<String> FORMATS = List.of("json", "avro", "protobuf");

    /** Empty if nothing says that the records have a schema. */
    Optional<Format> choose(List<byte[]> samples) {
        if (format != null && !FORMATS.contains(format)) {
            return Optional.empty();
        }
        if (file != null) {
            Format bare = ofFile().learn(samples);
            if (!Detection.looksFramed(samples) || Detection.reads(bare, samples)) {
                return Optional.of(bare);
            }
        }
        if (registry != null) {
            Optional<Detection.Encoding> encoding = Detection.encoding(registry, samples);
            if (encoding.equals(Optional.of(Detection.Encoding.JSON))) {
                return Optional.of(new RegistryJsonFormat(registry, json()).learn(samples));
            }
            if (encoding.isPresent() || (isBinary() && !Detection.looksFramed(samples))) {
                return Optional.of(framed(new RegistryFraming(registry)).learn(samples));
            }
        }
        if (isBinary() && !Detection.looksFramed(samples)) {
            throw unreadable(
                    "their format is " + format + ". Give the table a schema-file, or the schema a schema-registry");
        }
        return isWrapped(samples) ? Optional.of(framed(new ConnectFraming()).learn(samples)) : Optional.empty();
    }

    /** What the registry says that records will be, where there are none to go by. A declared format has the last word. */
    Optional<Format> registered(String registrySubject) {
        if (registry == null || file != null || isDebezium || (format != null && !FORMATS.contains(format))) {
            return Optional.empty();
        }
        return registry.formatOf(registrySubject, declared)
                .filter(found -> format == null || isBinary() == (found instanceof SchemaFormat));
    }

    /** Refuses records that seem to need a schema, after {@link #choose} found none. */
    void checkNeedsNoSchema(List<byte[]> samples) {
        if ((format == null || FORMATS.contains(format)) && Detection.looksFramed(samples)) {
            throw unreadable((registry == null
                            ? "they start with the ids of a schema registry. Add schema-registry: {url: ...} to this Kafka schema in a configuration file"
                            : "the schema registry has none of the schemas that they name. Check that it is this cluster's registry")
                    + ", or set format: bytes to read them as they are");
        }
    }

    Format json() {
        Format json = declared.isEmpty() ? JsonFormat.inferred() : JsonFormat.declared(declared);
        return isDebezium ? new DebeziumJsonFormat(json) : json;
    }

    Format framed(Framing framing) {
        return new SchemaFormat(framing, declared, isDebezium);
    }

    SchemaRegistry requireRegistry() {
        if (registry == null) {
            throw unreadable("they need a schema-registry, and this configuration has none");
        }
        return registry;
    }

    boolean isBinary() {
        return "avro".equals(format) || "protobuf".equals(format);
    }

    /** Columns that name both parts of Connect's wrapper ask for the wrapper itself. */
    private boolean isWrapped(List<byte[]> samples) {
        return !declared.stream().map(Column::name).toList().containsAll(List.of("schema", "payload"))
                && samples.stream().filter(ConnectFraming::isWrapped).count() * 2 > samples.size();
    }

    Format ofFile() {
        try {
            return Objects.requireNonNull(file).read(declared, isDebezium);
        } catch (IllegalArgumentException invalid) {
            throw unreadable(String.valueOf(invalid.getMessage()));
        }
    }

    private SluiceException unreadable(String reason) {
        return new SluiceException(ErrorCode.INVALID_CONFIGURATION, "Cannot read " + subject + ": " + reason);
    }
}
