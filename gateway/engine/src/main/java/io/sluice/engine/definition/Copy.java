package io.sluice.engine.definition;

import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.write.Definer;
import io.sluice.api.write.TableSketch;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.catalog.GuardedRelation;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE TABLE AS makes and writes.
 *
 * @param query gives exactly the sketch's columns
 */
record Copy(TableSketch sketch, String query) {
    static Copy of(TableSketch typed, String query, Definer<?> definer, UserCatalog catalog, String searchSchema) {
        Plan plan = Views.planOf(query, catalog, searchSchema);
        List<TableSketch.Field> fields = fieldsOf(typed, plan, query, catalog, searchSchema);
        List<String> names = Lists.transform(fields, TableSketch.Field::name);
        Set<String> written = writtenNames(query);
        Set<String> starred = names.stream()
                .filter(name -> typed.columns().isEmpty() && !written.contains(name))
                .collect(Collectors.toSet());
        TableSketch whole = new TableSketch(typed.name(), fields, typed.primaryKey(), typed.options());
        List<Table> sources = new ArrayList<>();
        for (Relation relation : plan.tables().values()) {
            if ((relation instanceof GuardedRelation guarded ? guarded.whole() : relation)
                    instanceof FoundTable found) {
                sources.add(found.table());
                Optional<String> function = definer.copiesThrough(whole, found.table());
                if (function.isPresent()
                        && found.function() == null
                        && plan.tables().size() == 1
                        && isWholeTable(query)) {
                    String through = "SELECT * FROM TABLE(%s.%s('%s'))"
                            .formatted(
                                    DefinitionText.quoted(found.schema()),
                                    function.get(),
                                    found.name().replace("'", "''"));
                    return of(typed, through, definer, catalog, searchSchema);
                }
            }
        }
        TableSketch sketch = definer.forCopy(whole, starred, sources);
        if (sketch.columns().size() == fields.size()) {
            return new Copy(sketch, query.strip());
        }
        return new Copy(
                sketch,
                sketch.columns().stream()
                        .map(field -> "\"query\"." + DefinitionText.quoted(field.name()))
                        .collect(Collectors.joining(
                                ", ",
                                "SELECT ",
                                " FROM (" + query.strip() + "\n) AS \"query\" " + DefinitionText.names(names))));
    }

    String insertInto(Name table) {
        return "INSERT INTO " + DefinitionText.quoted(table) + " "
                + DefinitionText.names(Lists.transform(sketch.columns(), TableSketch.Field::name)) + " " + query;
    }

    private static List<TableSketch.Field> fieldsOf(
            TableSketch typed, Plan plan, String query, UserCatalog catalog, String searchSchema) {
        List<ResultColumn> columns = plan.description().columns();
        if (typed.columns().isEmpty()) {
            List<String> names = ColumnNames.of(
                    List.of(), Lists.transform(columns, ResultColumn::name), query, catalog, searchSchema);
            return IntStream.range(0, names.size())
                    .mapToObj(index -> new TableSketch.Field(
                            names.get(index), columns.get(index).type(), Map.of()))
                    .toList();
        }
        if (typed.columns().size() != columns.size()) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "The table lists " + typed.columns().size() + " columns, and its query has " + columns.size());
        }
        return typed.columns();
    }

    private static boolean isWholeTable(String query) {
        return Views.select(query).query() instanceof SqlSelect select
                && select.getSelectList().size() == 1
                && select.getSelectList().get(0) instanceof SqlIdentifier item
                && item.isStar()
                && select.getFrom() instanceof SqlIdentifier
                && !select.isDistinct()
                && Stream.of(
                                select.getWhere(),
                                select.getGroup(),
                                select.getHaving(),
                                select.getQualify(),
                                select.getFetch(),
                                select.getOffset())
                        .allMatch(Objects::isNull);
    }

    /** The names that the query's select lists spell out. */
    private static Set<String> writtenNames(String query) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Views.select(query).query().accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlCall call) {
                for (SqlNode item : call instanceof SqlSelect select ? select.getSelectList() : List.<SqlNode>of()) {
                    SqlNode name = item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(1) : item;
                    if (name instanceof SqlIdentifier identifier) {
                        names.add(identifier.names.get(identifier.names.size() - 1));
                    }
                }
                return super.visit(call);
            }
        });
        return names;
    }
}
