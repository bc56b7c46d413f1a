package io.sluice.kafka;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.formats.Format;
import io.sluice.formats.OpaqueFormat;
import io.sluice.formats.RowFormat;
import io.sluice.formats.ScalarFormat;
import io.sluice.formats.ScalarFormat.Encoding;
import io.sluice.formats.TextValues;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.json.JsonFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides how a topic's keys and values are read: as configured, or else as samples suggest. A
 * key's format has the single column {@code _key}.
 */
final class TopicFormats {
    static final List<String> VALUE_FORMATS = List.of("json", "text", "bytes");
    static final List<String> KEY_FORMATS = List.of("text", "bytes", "binary", "json");

    private static final String KEY = Metadata.KEY.columnName();
    private static final ScalarFormat TEXT_KEY = new ScalarFormat(KEY, DataType.VARCHAR, Encoding.TEXT);
    private static final ScalarFormat BYTES_KEY = new ScalarFormat(KEY, DataType.VARBINARY, Encoding.BINARY);

    /** Values are JSON if one in this many is an object. The others are then bad records. */
    private static final int JSON_SHARE = 4;

    private final TableConfiguration table;

    TopicFormats(TableConfiguration table) {
        this.table = table;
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
        String name = table.format() != null ? table.format() : detect(samples);
        if (!name.equals("json")) {
            return name.equals("text") ? OpaqueFormat.TEXT : OpaqueFormat.BYTES;
        }
        Format json = table.columns().isEmpty() ? JsonFormat.inferred() : JsonFormat.declared(declaredColumns());
        return (table.isDebezium() ? new DebeziumJsonFormat(json) : json).learn(samples);
    }

    /** The format of the values after more of them were seen. A topic that had no fields so far may get some. */
    Format widenValue(Format current, List<byte[]> records) {
        if (records.isEmpty()) {
            return current;
        }
        Format wider = current.learn(records);
        if (!current.columns().isEmpty()) {
            return wider;
        }
        Format detected = value(records);
        return current instanceof OpaqueFormat && detected instanceof OpaqueFormat ? current : detected;
    }

    /** The format of the keys, given samples that are not empty. The encoding of a number is never guessed. */
    Format key(List<byte[]> samples) {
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
        if (declaredKey() != null || current.equals(BYTES_KEY)) {
            return current;
        }
        if (current instanceof RowFormat && (isKeyJson() || records.stream().allMatch(JsonFormat::isObject))) {
            return current.learn(records);
        }
        return records.stream().allMatch(TextValues::looksLikeText) ? TEXT_KEY : BYTES_KEY;
    }

    private String detect(List<byte[]> samples) {
        if (!table.columns().isEmpty()
                || table.isDebezium()
                || samples.stream().filter(JsonFormat::isObject).count() * JSON_SHARE >= samples.size()) {
            return "json";
        }
        return samples.stream().filter(TextValues::looksLikeText).count() * 2 > samples.size() ? "text" : "bytes";
    }

    private List<Column> declaredColumns() {
        return table.columns().stream()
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
        TableConfiguration.KeyConfiguration key = table.key();
        return key == null ? null : declaredKey(key.format(), key.type());
    }

    /** Null if the type is left to the samples. */
    private static @Nullable Format declaredKey(@Nullable String format, @Nullable DataType type) {
        if (type == null) {
            checkArgument(!"binary".equals(format), "a binary key needs a type, such as BIGINT");
            return "text".equals(format) ? TEXT_KEY : "bytes".equals(format) ? BYTES_KEY : null;
        }
        checkArgument(format != null, "a key with a type needs a format too: %s", String.join(", ", KEY_FORMATS));
        if ("json".equals(format)) {
            checkArgument(type.kind() == DataType.Kind.ROW, "the type of a JSON key is a ROW, not %s", type);
            return new RowFormat(KEY, JsonFormat.declared(RowFormat.columnsOf(type)));
        }
        checkArgument(!"bytes".equals(format) || type.equals(DataType.VARBINARY), "a key of bytes is VARBINARY");
        return new ScalarFormat(KEY, type, "text".equals(format) ? Encoding.TEXT : Encoding.BINARY);
    }
}
