package io.sluice.engine.session;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.Description;
import io.sluice.engine.Query;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.catalog.FoundView;
import io.sluice.engine.catalog.GuardedRelation;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.operator.ValuesOperator;
import io.sluice.engine.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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

    /** The statement for what SQL has defined, and for all else the entry of the configuration file. */
    static Plan definition(UserCatalog catalog, Relation relation) {
        Optional<String> statement = relation instanceof GuardedRelation
                ? Optional.empty()
                : catalog.namespace().statementOf(relation);
        return statement.map(sql -> text("sql", sql)).orElseGet(() -> definition(relation));
    }

    /** The entry for the configuration file's {@code tables} or {@code views}. */
    static Plan definition(Relation relation) {
        if (relation instanceof GuardedRelation) {
            throw new SluiceException(
                    ErrorCode.ACCESS_DENIED,
                    "The definition of " + relation.schema() + "." + relation.name()
                            + " names what you may not see. DESCRIBE lists your columns");
        }
        if (relation instanceof FoundView view) {
            return text("yaml", YamlText.entry(view.name(), view.sql().strip()));
        }
        FoundTable found = (FoundTable) relation;
        Map<String, Object> declaration = found.table().declaration();
        return text(
                "yaml",
                declaration.isEmpty()
                        ? "# This table takes no declaration. DESCRIBE lists its columns."
                        : YamlText.entry(found.name(), declaration));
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
