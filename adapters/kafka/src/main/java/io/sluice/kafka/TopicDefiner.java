package io.sluice.kafka;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.api.write.Definer;
import io.sluice.api.write.TableSketch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns CREATE TABLE into an entry of {@code tables}. Only listed options pass, so none can name a file or a class. */
final class TopicDefiner implements Definer<TableConfiguration> {
    private static final List<String> OPTIONS = List.of(
            "topic", "format", "csv", "columns", "key", "mode", "envelope", "max-timestamp-skew", "partitioner");
    private static final List<String> KEY_OPTIONS = List.of("format", "type");
    private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");

    private final KafkaSource source;

    TopicDefiner(KafkaSource source) {
        this.source = source;
    }

    @Override
    public Class<TableConfiguration> entryType() {
        return TableConfiguration.class;
    }

    @Override
    public String storedName(TableSketch sketch) {
        if (sketch.options().getOrDefault("topic", sketch.name()) instanceof String name
                && TOPIC_NAME.matcher(name).matches()) {
            return name;
        }
        throw invalid(
                "A topic's name has up to 249 ASCII letters, digits, dots, dashes and underscores. Give such a name with WITH (topic = '...')");
    }

    /** A topic that the schema does not show is not said to exist. */
    @Override
    public boolean exists(String storedName) {
        return source.mayDefine(storedName) && source.cluster.topicNames().contains(storedName);
    }

    @Override
    public Map<String, Object> entryOf(TableSketch sketch, boolean isNew) {
        String topic = storedName(sketch);
        checkIsShown(topic);
        if (!sketch.primaryKey().isEmpty()) {
            throw invalid(
                    "A topic has no primary key. For one row for each key, give it the column _key and WITH (mode = 'latest')");
        }
        Map<String, Object> entry = new LinkedHashMap<>(Map.of("topic", topic));
        sketch.options().forEach((option, value) -> {
            if (!NewTopics.OPTIONS.contains(option)) {
                checkOption(option, OPTIONS);
                entry.put(option, value);
            } else if (!isNew) {
                throw invalid("The option %s is for a new topic, and '%s' exists".formatted(option, topic));
            }
        });
        if (entry.get("key") instanceof Map<?, ?> key) {
            key.keySet().forEach(option -> checkOption(String.valueOf(option), KEY_OPTIONS));
        }
        addColumns(sketch, entry, isNew);
        if (isNew) {
            var unused = NewTopics.of(topic, sketch.options());
            if (entry.containsKey("columns")) {
                entry.putIfAbsent("format", "json");
            }
        }
        return entry;
    }

    private void checkIsShown(String topic) {
        if (!source.mayDefine(topic)) {
            throw new SluiceException(
                    ErrorCode.ACCESS_DENIED,
                    "The name '%s' is one of Kafka's own, or this schema leaves it out with include or exclude"
                            .formatted(topic));
        }
    }

    private static void checkOption(String option, List<String> allowed) {
        if (option.equals("schema-file") || option.equals("message")) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "SQL cannot name a file, so a table with " + option + " is declared in the configuration file");
        }
        if (!allowed.contains(option)) {
            throw invalid(
                    allowed.equals(KEY_OPTIONS)
                            ? "A key has no option '%s', only format and type".formatted(option)
                            : "A Kafka table has no option '%s'. It takes %s, and for a new topic %s"
                                    .formatted(
                                            option, String.join(", ", OPTIONS), String.join(", ", NewTopics.OPTIONS)));
        }
    }

    /** A column with the name of a part of the record stands for that part, and is no field of the payload. */
    private static void addColumns(TableSketch sketch, Map<String, Object> entry, boolean isNew) {
        List<Map<String, Object>> fields = new ArrayList<>();
        Metadata payload = null;
        for (TableSketch.Field column : sketch.columns()) {
            if (!column.options().isEmpty()) {
                throw invalid(
                        "The column %s has options, and those of a Kafka table take none".formatted(column.name()));
            }
            Metadata part = Metadata.named(column.name());
            if (part == null) {
                fields.add(Map.of("name", column.name(), "type", column.type().toString()));
            } else if (part == Metadata.KEY) {
                entry.put("key", keyOf(column.type(), entry.get("key")));
            } else if (isNew && !part.isWritable()) {
                throw invalid("Kafka sets %s itself. Leave that column out, or give it another name"
                        .formatted(column.name()));
            } else if (!column.type().equals(part.type)) {
                throw invalid(
                        "The column %s of a topic is %s, not %s".formatted(column.name(), part.type, column.type()));
            } else if (part.isPayload()) {
                payload = part;
            }
        }
        if (!sketch.columns().isEmpty() && entry.containsKey("columns")) {
            throw invalid("Give the columns as a list or as the option columns, not as both");
        }
        if (!fields.isEmpty()) {
            entry.put("columns", fields);
        } else if (payload != null) {
            entry.putIfAbsent("format", payload == Metadata.VALUE ? "text" : "bytes");
        }
    }

    private static Map<String, Object> keyOf(DataType type, @Nullable Object option) {
        if (option != null && !(option instanceof Map<?, ?> given && !given.containsKey("type"))) {
            throw invalid("With the column _key, the option key gives only a format");
        }
        Object format = option instanceof Map<?, ?> given ? given.get("format") : null;
        String usual = type.kind() == DataType.Kind.ROW ? "json" : type.equals(DataType.VARBINARY) ? "bytes" : "text";
        return Map.of("format", format == null ? usual : format, "type", type.toString());
    }

    @Override
    public void create(TableSketch sketch, TableConfiguration entry) {
        source.checkIsWritable();
        String topic = storedName(sketch);
        checkIsShown(topic);
        // A table that could not be read, such as Avro with no registry, leaves no topic behind.
        TopicFormats formats = source.formatsOf(topic, entry);
        var unused = new Layout(formats.key(List.of()), formats.value(List.of()));
        NewTopics.create(source.cluster, NewTopics.of(topic, sketch.options()));
        source.refreshTableNames();
    }

    @Override
    public void define(Map<String, TableConfiguration> tables) {
        source.define(tables);
    }

    static SluiceException invalid(String message) {
        return new SluiceException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
