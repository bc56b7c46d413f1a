package io.sluice.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.formats.Format;
import io.sluice.formats.OpaqueFormat;
import io.sluice.formats.RowFormat;
import io.sluice.formats.ScalarFormat;
import io.sluice.formats.ScalarFormat.Encoding;
import io.sluice.formats.TextValues;
import io.sluice.formats.csv.CsvDialect;
import io.sluice.formats.csv.CsvFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.registry.Detection;
import io.sluice.formats.registry.RegistryJsonFormat;
import io.sluice.formats.registry.SchemaFile;
import io.sluice.formats.registry.SchemaRegistry;
import io.sluice.formats.schema.OneColumnFormat;
import io.sluice.formats.schema.SchemaFormat;
import io.sluice.kafka.TableConfiguration.ColumnConfiguration;
import io.sluice.kafka.TableConfiguration.KeyConfiguration;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides how a topic's keys and values are read: as configured, or else as samples suggest. A
 * key's format has the single column {@code _key}.
 */
final class TopicFormats {
    static final List<String> VALUE_FORMATS = List.of("json", "avro", "protobuf", "csv", "text", "bytes");
    static final List<String> KEY_FORMATS = List.of("text", "bytes", "binary", "json", "avro", "protobuf");

    private static final String KEY = Metadata.KEY.columnName();
    private static final ScalarFormat TEXT_KEY = new ScalarFormat(KEY, DataType.VARCHAR, Encoding.TEXT);
    private static final ScalarFormat BYTES_KEY = new ScalarFormat(KEY, DataType.VARBINARY, Encoding.BINARY);

    /** Values are JSON if one in this many is an object. The others are then bad records. */
    private static final int JSON_SHARE = 4;

    final boolean usesRegistry;

    private final TableConfiguration table;
    private final SchemaFormats valueSchemas;
    private final SchemaFormats keySchemas;

    /** Whether the values' format was chosen with no value to go by. */
    private volatile boolean isGuess;

    TopicFormats(String topic, TableConfiguration table, @Nullable SchemaRegistry registry) {
        this.usesRegistry = registry != null;
        this.table = table;
        this.valueSchemas = new SchemaFormats(
                registry,
                "the values of topic '" + topic + "'",
                table.format(),
                fileOf(table.format(), table.schemaFile(), table.message()),
                declaredColumns(table.columns()),
                table.isDebezium());
        KeyConfiguration key = requireNonNullElse(table.key(), new KeyConfiguration(null, null, null, null));
        this.keySchemas = new SchemaFormats(
                registry,
                "the keys of topic '" + topic + "'",
                key.format(),
                fileOf(key.format(), key.schemaFile(), key.message()),
                key.type() == null ? List.of() : RowFormat.columnsOf(key.type()),
                false);
    }

    /** Whether the same columns are now read in another way: in another format, or with another schema's defaults. */
    static boolean isReplaced(Layout before, Layout after) {
        return before.value.getClass() != after.value.getClass()
                || (after.value instanceof SchemaFormat && !after.value.equals(before.value))
                || before.key.getClass() != after.key.getClass();
    }

    static void checkFile(@Nullable String format, @Nullable Path file, @Nullable String message) {
        checkArgument(file != null || message == null, "message names a type in a schema-file, which is missing");
        if (file != null) {
            var unused = new SchemaFile(file, format, message).read();
        }
    }

    static void checkCsv(
            @Nullable String format, @Nullable CsvDialect csv, List<ColumnConfiguration> columns, boolean isDebezium) {
        checkArgument(csv == null || "csv".equals(format), "the key csv needs format: csv");
        if ("csv".equals(format)) {
            checkArgument(!isDebezium, "the format csv takes no envelope");
            var unused = new CsvFormat(declaredColumns(columns), CsvDialect.DEFAULT);
        }
    }

    static void checkValue(@Nullable String format, boolean needsFields) {
        checkArgument(
                !needsFields || !("text".equals(format) || "bytes".equals(format)),
                "the format %s has no fields, so it takes no columns and no envelope",
                format);
    }

    static void checkKey(@Nullable String format, @Nullable DataType type) {
        var unused = declaredKey(format, type);
    }

    /** The format of the values, given samples that are not empty. There may be none. */
    Format value(List<byte[]> samples) {
        Format chosen = valueSchemas.choose(samples).orElseGet(() -> plainValue(samples));
        isGuess = samples.isEmpty();
        return chosen;
    }

    private Format plainValue(List<byte[]> samples) {
        valueSchemas.checkNeedsNoSchema(samples);
        String name = table.format() != null ? table.format() : detect(samples);
        if (name.equals("csv")) {
            return new CsvFormat(valueSchemas.declared(), requireNonNullElse(table.csv(), CsvDialect.DEFAULT));
        }
        if (!name.equals("json")) {
            return name.equals("text") ? OpaqueFormat.TEXT : OpaqueFormat.BYTES;
        }
        return valueSchemas.json().learn(samples);
    }

    /** The format of the values after more of them were seen. A topic that had no fields so far may get some. */
    Format widenValue(Format current, List<byte[]> records) {
        if (records.isEmpty()) {
            return current;
        }
        if (!current.columns().isEmpty() && !isGuess) {
            return current.learn(records);
        }
        Format detected = value(records);
        return current instanceof OpaqueFormat && detected instanceof OpaqueFormat ? current : detected;
    }

    /** The format of the keys, given samples that are not empty. The encoding of a number is never guessed. */
    Format key(List<byte[]> samples) {
        Format described = keySchemas.choose(samples).orElse(null);
        boolean isConfigured = keySchemas.isBinary() || keySchemas.file() != null;
        // A binary number can start like a schema id.
        if (described != null
                && !described.columns().isEmpty()
                && (isConfigured || Detection.reads(described, samples))) {
            return new OneColumnFormat(KEY, described);
        }
        if (isConfigured && described == null) {
            keySchemas.checkNeedsNoSchema(samples);
        }
        Format declared = declaredKey();
        if (declared != null) {
            return declared;
        }
        JsonFormat fields = JsonFormat.inferred().learn(samples);
        if (fields.isComplete() && (isKeyJson() || samples.stream().allMatch(JsonFormat::isObject))) {
            return new RowFormat(KEY, fields);
        }
        return samples.stream().allMatch(TextValues::looksLikeText) ? TEXT_KEY : BYTES_KEY;
    }

    /** The format of the keys after more of them were seen. A detected one gives way from fields to text to bytes. */
    Format widenKey(Format current, List<byte[]> records) {
        if (current instanceof OneColumnFormat) {
            return current.learn(records);
        }
        if (declaredKey() != null || current.equals(BYTES_KEY)) {
            return current;
        }
        if (current instanceof RowFormat && (isKeyJson() || records.stream().allMatch(JsonFormat::isObject))) {
            RowFormat wider = (RowFormat) current.learn(records);
            if (wider.fields().isComplete()) {
                return wider;
            }
        }
        return records.stream().allMatch(TextValues::looksLikeText) ? TEXT_KEY : BYTES_KEY;
    }

    /** The layout with the registry's schemas in place of the formats that were chosen with no record to go by. */
    Layout withRegistered(String topic, Layout layout, Samples seen) {
        Format value = seen.values().isEmpty()
                ? valueSchemas.registered(topic + "-value").orElse(layout.value)
                : layout.value;
        boolean mayHaveSchema =
                seen.values().isEmpty() || value instanceof SchemaFormat || value instanceof RegistryJsonFormat;
        Format key = seen.keys().isEmpty() && mayHaveSchema
                ? keySchemas
                        .registered(topic + "-key")
                        .filter(described -> !described.columns().isEmpty())
                        .<Format>map(described -> new OneColumnFormat(KEY, described))
                        .orElse(layout.key)
                : layout.key;
        return new Layout(key, value);
    }

    Layout layoutOf(Lessons lessons) {
        return new Layout(lessons.key().make(keySchemas), lessons.value().make(valueSchemas));
    }

    private String detect(List<byte[]> samples) {
        if (!table.columns().isEmpty()
                || table.isDebezium()
                || samples.stream().filter(JsonFormat::isObject).count() * JSON_SHARE >= samples.size()) {
            return "json";
        }
        return samples.stream().filter(TextValues::looksLikeText).count() * 2 > samples.size() ? "text" : "bytes";
    }

    private static @Nullable SchemaFile fileOf(@Nullable String format, @Nullable Path file, @Nullable String message) {
        return file == null ? null : new SchemaFile(file, format, message);
    }

    private static List<Column> declaredColumns(List<ColumnConfiguration> columns) {
        return columns.stream()
                .map(column -> new Column(
                        Layout.fieldNameOf(column.name()),
                        column.type(),
                        Column.Role.DATA,
                        column.type().equals(DataType.TIMESTAMP)
                                        || column.type().equals(DataType.TIME)
                                ? "To the millisecond. Declare it as VARCHAR or BIGINT to keep finer digits"
                                : ""))
                .toList();
    }

    private boolean isKeyJson() {
        return table.key() != null && "json".equals(table.key().format());
    }

    private @Nullable Format declaredKey() {
        KeyConfiguration key = table.key();
        return key == null ? null : declaredKey(key.format(), key.type());
    }

    /** Null if the type is left to the samples. */
    private static @Nullable Format declaredKey(@Nullable String format, @Nullable DataType type) {
        if (type == null) {
            checkArgument(!"binary".equals(format), "a binary key needs a type, such as BIGINT");
            return "text".equals(format) ? TEXT_KEY : "bytes".equals(format) ? BYTES_KEY : null;
        }
        checkArgument(format != null, "a key with a type needs a format too: %s", String.join(", ", KEY_FORMATS));
        if (SchemaFormats.FORMATS.contains(format)) {
            String name = "json".equals(format) ? "JSON" : format;
            checkArgument(type.kind() == DataType.Kind.ROW, "the type of a %s key is a ROW, not %s", name, type);
            return "json".equals(format) ? new RowFormat(KEY, JsonFormat.declared(RowFormat.columnsOf(type))) : null;
        }
        checkArgument(!"bytes".equals(format) || type.equals(DataType.VARBINARY), "a key of bytes is VARBINARY");
        return new ScalarFormat(KEY, type, "text".equals(format) ? Encoding.TEXT : Encoding.BINARY);
    }
}
