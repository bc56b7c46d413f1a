package io.sluice.engine.session;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.Description;
import io.sluice.engine.Query;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.catalog.FoundView;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.operator.ValuesOperator;
import io.sluice.engine.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The results of SHOW and DESCRIBE, from the user's catalog. */
final class Listings {
    private Listings() {}

    static Plan schemas(UserCatalog catalog) {
        return plan(List.of("schema_name"), Lists.transform(catalog.schemas(), List::of));
    }

    static Plan tables(UserCatalog catalog, String schema) {
        return plan(List.of("table_name"), Lists.transform(catalog.tables(catalog.schema(schema)), List::of));
    }

    static Plan warnings(@Nullable Query query) {
        return plan(
                List.of("query_id", "warning"),
                query == null ? List.of() : Lists.transform(query.warnings(), warning -> List.of(query.id(), warning)));
    }

    /** A row for each line. */
    static Plan text(String column, String text) {
        return plan(List.of(column), text.lines().map(List::of).toList());
    }

    static Plan columns(UserCatalog catalog, Relation found) {
        return plan(
                List.of("column_name", "type", "kind", "remarks"),
                Lists.transform(
                        catalog.allColumns(found),
                        column -> List.of(
                                column.name(), column.type().toString(), kind(column, found), column.remarks())));
    }

    private static String kind(Column column, Relation relation) {
        if (relation instanceof FoundTable found && found.table().primaryKey().contains(column.name())) {
            return "key";
        }
        return column.isVisible() ? column.role().name().toLowerCase(Locale.ROOT) : "hidden";
    }

    /** The data columns as SQL, and as the configuration file's list. */
    static Plan definition(Relation relation) {
        if (relation instanceof FoundView view) {
            return definition(
                    "CREATE VIEW " + sqlName(view.schema()) + "." + sqlName(view.name()) + " AS " + view.sql(),
                    "views:\n  " + yamlText(view.name()) + ": " + yamlText(view.sql()));
        }
        FoundTable found = (FoundTable) relation;
        List<Column> columns = found.table().columns().stream()
                .filter(column -> column.role() == Column.Role.DATA)
                .toList();
        String statement = columns.stream()
                .map(column -> "  " + sqlName(column.name()) + " " + column.type())
                .collect(Collectors.joining(
                        ",\n",
                        "CREATE TABLE " + sqlName(found.schema()) + "." + sqlName(found.name()) + " (\n",
                        "\n)"));
        String yaml = columns.stream()
                .map(column -> "  - {name: " + yamlText(column.name()) + ", type: "
                        + yamlText(column.type().toString()) + "}")
                .collect(Collectors.joining("\n", "columns:\n", ""));
        return definition(statement, yaml);
    }

    private static Plan definition(String statement, String yaml) {
        return plan(List.of("create_table", "yaml"), List.of(List.of(statement, yaml)));
    }

    private static String sqlName(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String yamlText(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    private static Plan plan(List<String> names, List<? extends List<?>> rows) {
        List<DataType> types = Collections.nCopies(names.size(), DataType.VARCHAR);
        List<ResultColumn> columns = names.stream()
                .map(name -> new ResultColumn(name, DataType.VARCHAR, false))
                .toList();
        return new Plan(
                new ValuesOperator(types, Batch.ofRows(types, rows)), new Description(columns, List.of()), Map.of());
    }
}
