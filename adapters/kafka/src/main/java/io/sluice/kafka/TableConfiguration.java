package io.sluice.kafka;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.api.type.DataType;
import io.sluice.formats.csv.CsvDialect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is declared about one table. Whatever is left out is detected or inferred. */
public record TableConfiguration(
        @Nullable String topic,
        @Nullable String format,
        @Nullable Path schemaFile,
        @Nullable String message,
        @Nullable CsvDialect csv,
        @Nullable String mode,
        @Nullable String envelope,
        List<ColumnConfiguration> columns,
        @Nullable KeyConfiguration key,
        @Nullable Duration maxTimestampSkew,
        @Nullable String partitioner) {
    static final TableConfiguration DEFAULT =
            new TableConfiguration(null, null, null, null, null, null, null, List.of(), null, null, null);

    public record ColumnConfiguration(String name, DataType type) {
        public ColumnConfiguration {
            checkArgument(name != null && !name.isEmpty(), "a column needs a name");
            checkArgument(type != null, "the column %s needs a type", name);
        }
    }

    public record KeyConfiguration(
            @Nullable String format,
            @Nullable DataType type,
            @Nullable Path schemaFile,
            @Nullable String message) {
        public KeyConfiguration {
            checkOneOf("the key's format", format, TopicFormats.KEY_FORMATS);
            TopicFormats.checkKey(format, type);
            TopicFormats.checkFile(format, schemaFile, message);
        }
    }

    public TableConfiguration {
        checkOneOf("format", format, TopicFormats.VALUE_FORMATS);
        checkOneOf("mode", mode, List.of("log", "latest"));
        checkOneOf("envelope", envelope, List.of("none", "debezium"));
        checkOneOf("partitioner", partitioner, Partitioner.names());
        columns = requireNonNullElse(columns, List.of());
        checkArgument(columns.stream().allMatch(Objects::nonNull), "an entry of columns is empty");
        columns = List.copyOf(columns);
        checkArgument(
                columns.stream().map(ColumnConfiguration::name).distinct().count() == columns.size(),
                "two columns have the same name");
        TopicFormats.checkValue(format, !columns.isEmpty() || "debezium".equals(envelope));
        TopicFormats.checkFile(format, schemaFile, message);
        TopicFormats.checkCsv(format, csv, columns, "debezium".equals(envelope));
        checkArgument(
                maxTimestampSkew == null || !maxTimestampSkew.isNegative(), "max-timestamp-skew cannot be negative");
    }

    boolean isLatest() {
        return "latest".equals(mode);
    }

    boolean isDebezium() {
        return "debezium".equals(envelope);
    }

    private static void checkOneOf(String key, @Nullable String value, Collection<String> choices) {
        checkArgument(
                value == null || choices.contains(value),
                "%s is '%s', but must be one of %s",
                key,
                value,
                String.join(", ", choices));
    }
}
