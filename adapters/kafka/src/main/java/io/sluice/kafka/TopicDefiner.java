package io.sluice.kafka;

import io.sluice.api.Declaration;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.type.DataType;
import io.sluice.api.write.Definer;
import io.sluice.api.write.TableSketch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns CREATE TABLE into an entry of {@code tables}. Only listed options pass, so none can name a file or a class. */
final class TopicDefiner implements Definer<TableConfiguration> {
    private static final List<String> OPTIONS = List.of(
            "topic", "format", "csv", "columns", "key", "mode", "envelope", "max-timestamp-skew", "partitioner");
    private static final List<String> KEY_OPTIONS = List.of("format", "type");
    private static final List<String> INHERITED =
            List.of("format", "csv", "columns", "key", "envelope", "max-timestamp-skew", "partitioner");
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
    public boolean describesData(TableSketch sketch) {
        return Definer.super.describesData(sketch)
                || List.of("text", "bytes")
                        .contains(String.valueOf(sketch.options().get("format")));
    }

    /** With no columns of its own, a table reads and writes a topic as the topic's own declaration does. */
    @Override
    public TableSketch complete(TableSketch sketch, boolean isNew) {
        String topic = storedName(sketch);
        TableConfiguration own = source.declarationOf(topic).orElse(null);
        if (isNew || own == null || Definer.super.describesData(sketch)) {
            return sketch;
        }
        Object format = sketch.options().get("format");
        if (format != null && !format.equals(Objects.requireNonNullElse(own.format(), "json"))) {
            return sketch;
        }
        if (own.schemaFile() != null
                || (own.key() != null
                        && own.key().schemaFile() != null
                        && !sketch.options().containsKey("key"))) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "The topic '%s' is declared with a schema-file, which SQL cannot name. Declare this table in the configuration file too, or use a view"
                            .formatted(topic));
        }
        Map<String, Object> options = new LinkedHashMap<>(sketch.options());
        Declaration.of(own).forEach((option, value) -> {
            if (INHERITED.contains(option) && !List.of().equals(value)) {
                options.putIfAbsent(option, value);
            }
        });
        return new TableSketch(sketch.name(), sketch.columns(), sketch.primaryKey(), options);
    }

    @Override
    public TableSketch forCopy(TableSketch sketch, Set<String> starred, List<Table> sources) {
        if (starred.contains(Metadata.KEY.columnName())
                && sources.stream()
                        .anyMatch(table -> copiesThrough(sketch, table).isPresent())) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "* leaves out _tombstone, so this copy of a log would bring deleted keys back. Select from TABLE(%s.latest('TOPIC')) instead"
                            .formatted(source.schemaName));
        }
        List<TableSketch.Field> kept = sketch.columns().stream()
                .filter(column -> !starred.contains(column.name())
                        || !(Metadata.named(column.name()) == Metadata.OFFSET
                                || Metadata.named(column.name()) == Metadata.PARTITION))
                .toList();
        Map<String, Object> options = new LinkedHashMap<>(sketch.options());
        // Where some fields have no column, * also brings the whole payload, which then stands for them all.
        if (sources.size() == 1
                && sources.get(0) instanceof TopicTable
                && starred.size() == sketch.columns().size()
                && has(kept, Metadata.VALUE)
                && kept.stream().anyMatch(column -> Metadata.named(column.name()) == null)) {
            kept = kept.stream()
                    .filter(column -> Metadata.named(column.name()) != null)
                    .toList();
            options.putIfAbsent("format", "json");
        }
        if (has(kept, Metadata.PARTITION) && !options.containsKey("partitions")) {
            sources.stream()
                    .flatMap(table -> table instanceof TopicTable log ? Stream.of(log.topic) : Stream.empty())
                    .mapToInt(topic ->
                            topic.cluster.snapshot(topic.name).partitions().size())
                    .max()
                    .ifPresent(count -> options.put("partitions", String.valueOf(count)));
        }
        return new TableSketch(sketch.name(), kept, sketch.primaryKey(), options);
    }

    /** In a log, a tombstone is a row of NULLs, which a compacted copy would take for the key's newest value. */
    @Override
    public Optional<String> copiesThrough(TableSketch sketch, Table table) {
        return table instanceof TopicTable log
                        && !log.latest().equals(log)
                        && (NewTopics.isCompacted(sketch.options())
                                || "latest".equals(sketch.options().get("mode")))
                        && !has(sketch.columns(), Metadata.TOMBSTONE)
                ? Optional.of("latest")
                : Optional.empty();
    }

    private static boolean has(List<TableSketch.Field> columns, Metadata part) {
        return columns.stream().anyMatch(column -> column.name().equals(part.columnName()));
    }

    @Override
    public boolean removeIfEmpty(String storedName) {
        boolean isGone = NewTopics.removeIfEmpty(source.cluster, storedName);
        source.refreshTableNames();
        return isGone;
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
