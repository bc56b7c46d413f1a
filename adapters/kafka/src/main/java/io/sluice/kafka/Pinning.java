package io.sluice.kafka;

import io.sluice.api.Column;
import io.sluice.api.Declaration;
import io.sluice.api.type.DataType;
import io.sluice.formats.Format;
import io.sluice.formats.OpaqueFormat;
import io.sluice.formats.RowFormat;
import io.sluice.formats.ScalarFormat;
import io.sluice.formats.schema.SchemaFormat;
import io.sluice.kafka.TableConfiguration.ColumnConfiguration;
import io.sluice.kafka.TableConfiguration.KeyConfiguration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's declaration, with what was detected and inferred in place of what it leaves out. */
final class Pinning {
    private Pinning() {}

    static Map<String, Object> of(Topic topic, Layout layout) {
        TableConfiguration table = topic.configuration;
        Map<String, Object> declaration = Declaration.of(new TableConfiguration(
                topic.name,
                table.format() == null ? format(layout.value) : table.format(),
                table.schemaFile(),
                table.message(),
                table.csv(),
                table.mode(),
                table.envelope(),
                table.columns().isEmpty() ? columns(layout.value) : table.columns(),
                key(layout.key, table.key()),
                table.maxTimestampSkew(),
                table.partitioner()));
        declaration.remove("columns", List.of());
        return declaration;
    }

    /** Null where the records' schemas name the format, and where no record has shown it yet. */
    private static @Nullable String format(Format value) {
        if (value instanceof OpaqueFormat) {
            return value == OpaqueFormat.TEXT ? "text" : "bytes";
        }
        return value instanceof SchemaFormat || fields(value).isEmpty() ? null : "json";
    }

    /** None if a declaration cannot name every field, since it would then hide the others. */
    private static List<ColumnConfiguration> columns(Format value) {
        List<Column> fields = fields(value);
        return value.isComplete()
                        && fields.stream()
                                .map(Column::name)
                                .allMatch(name -> Layout.fieldNameOf(name).equals(name))
                ? fields.stream()
                        .map(field -> new ColumnConfiguration(field.name(), field.type()))
                        .toList()
                : List.of();
    }

    private static List<Column> fields(Format value) {
        return value.columns().stream()
                .filter(column -> column.role() == Column.Role.DATA)
                .toList();
    }

    private static @Nullable KeyConfiguration key(Format key, @Nullable KeyConfiguration declared) {
        if (declared != null && (declared.type() != null || declared.schemaFile() != null)) {
            return declared;
        }
        DataType type = key.columns().get(0).type();
        if (key instanceof ScalarFormat) {
            return new KeyConfiguration(type.equals(DataType.VARCHAR) ? "text" : "bytes", null, null, null);
        }
        return key instanceof RowFormat ? new KeyConfiguration("json", type, null, null) : declared;
    }
}
