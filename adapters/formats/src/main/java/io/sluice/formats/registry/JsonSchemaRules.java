package io.sluice.formats.registry;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.google.common.primitives.Bytes;
import com.google.re2j.Pattern;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.formats.Encoder;
import io.sluice.formats.Refusals;
import io.sluice.formats.schema.JsonTrees;
import io.sluice.formats.schema.Typing;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Completes records with a JSON Schema's defaults, and refuses those that are not valid under it. */
final class JsonSchemaRules {
    private final Schema schema;

    /** Only the given references are read. None is ever fetched. */
    JsonSchemaRules(String text, Function<String, Optional<String>> references) {
        SchemaRegistryConfig config = SchemaRegistryConfig.builder()
                .regularExpressionFactory(expression -> {
                    // In linear time, since users choose the text.
                    Pattern pattern = Pattern.compile(expression);
                    return value -> pattern.matcher(value).find();
                })
                .build();
        try {
            schema = com.networknt.schema.SchemaRegistry.withDefaultDialect(
                            SpecificationVersion.DRAFT_7,
                            builder -> builder.schemaRegistryConfig(config)
                                    .schemaLoader(loader -> loader.fetchRemoteResources(false)
                                            .resourceLoaders(
                                                    loaders -> loaders.resources(name -> find(name, references)))))
                    .getSchema(JsonTrees.JSON.readTree(text));
            schema.initializeValidators();
        } catch (IOException | RuntimeException invalid) {
            throw unusable(invalid);
        }
    }

    /** A reference is named as the schema spells it, which can be the end of the address that it resolves to. */
    private static @Nullable String find(String address, Function<String, Optional<String>> references) {
        int slash = address.indexOf('/');
        return references
                .apply(address)
                .orElseGet(() -> slash < 0 ? null : find(address.substring(slash + 1), references));
    }

    /** Writes the header before each record of an encoder of plain JSON. */
    Encoder encoder(Encoder plain, List<Column> given, byte[] header) {
        DataType rowType = DataType.row(Typing.fieldsOf(given));
        return (columns, row) -> {
            ObjectNode record = parse(plain.encode(columns, row));
            for (Map.Entry<String, JsonNode> property :
                    schema.getSchemaNode().path("properties").properties()) {
                JsonNode fallback = property.getValue().path("default");
                if (!fallback.isMissingNode() && !fallback.isNull()) {
                    record.putIfAbsent(property.getKey(), fallback);
                }
            }
            check(record, rowType);
            return Bytes.concat(header, JsonTrees.bytesOf(record));
        };
    }

    private void check(ObjectNode record, DataType rowType) {
        List<com.networknt.schema.Error> errors = validate(record);
        boolean changed = false;
        for (com.networknt.schema.Error error : errors) {
            changed |= dropNull(record, rowType, placeOf(error), 0);
        }
        if (changed) {
            errors = validate(record);
        }
        if (!errors.isEmpty()) {
            throw refusal(errors.get(0));
        }
    }

    private List<com.networknt.schema.Error> validate(JsonNode record) {
        try {
            return schema.validate(record);
        } catch (SchemaException | StackOverflowError invalid) {
            throw unusable(invalid);
        }
    }

    /** A NULL that the schema refuses is left out where that reads the same, which is in a ROW. */
    private static boolean dropNull(JsonNode value, DataType type, NodePath place, int level) {
        if (level == place.getNameCount() || !type.isNested()) {
            return false;
        }
        String name = place.getName(level);
        if (type.kind() != DataType.Kind.ROW) {
            JsonNode item = place.getElement(level) instanceof Integer index ? value.path(index) : value.path(name);
            return dropNull(item, type.fieldType(type.fields().size() - 1), place, level + 1);
        }
        if (value instanceof ObjectNode object && object.path(name).isNull()) {
            object.remove(name);
            return true;
        }
        return type.fields().stream()
                .anyMatch(field ->
                        field.name().equals(name) && dropNull(value.path(name), field.type(), place, level + 1));
    }

    private static NodePath placeOf(com.networknt.schema.Error error) {
        return error.getProperty() == null
                ? error.getInstanceLocation()
                : error.getInstanceLocation().append(error.getProperty());
    }

    /** Names the rule and not the validator's message, which can quote the value. */
    private static SluiceException refusal(com.networknt.schema.Error error) {
        NodePath place = placeOf(error);
        String path = IntStream.range(0, place.getNameCount())
                .mapToObj(place::getName)
                .collect(Collectors.joining("."));
        String rule = "breaks the JSON Schema's rule '" + error.getKeyword() + "' at " + error.getEvaluationPath();
        if (path.isEmpty()) {
            return new SluiceException(ErrorCode.INVALID_ARGUMENT, "Cannot write the row: it " + rule);
        }
        return "required".equals(error.getKeyword())
                ? Refusals.of(ErrorCode.NULL_NOT_ALLOWED, path, "the schema requires a value other than NULL")
                : Refusals.of(ErrorCode.INVALID_ARGUMENT, path, "the value " + rule);
    }

    private static ObjectNode parse(byte[] record) {
        try {
            return (ObjectNode) JsonTrees.JSON.readTree(record);
        } catch (IOException tooLarge) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "Cannot check the row against its JSON Schema: it is nested too deeply, or a value is too long",
                    tooLarge);
        }
    }

    private static SluiceException unusable(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        String reason = cause instanceof FileNotFoundException
                ? "it refers to " + cause.getMessage() + ", which is not among its references"
                : requireNonNullElse(cause.getMessage(), "it refers to itself without end");
        return new SluiceException(
                ErrorCode.NOT_SUPPORTED, "Cannot check records against the JSON Schema: " + reason, failure);
    }
}
