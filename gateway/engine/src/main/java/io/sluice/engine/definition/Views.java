package io.sluice.engine.definition;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimap;
import com.google.common.graph.Traverser;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.catalog.Defined;
import io.sluice.engine.catalog.FoundView;
import io.sluice.engine.catalog.Namespace;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.plan.Plan;
import io.sluice.engine.plan.Planner;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.StatementParser;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Checks the queries of definitions, and knows which views stand on which names. */
final class Views {
    private Views() {}

    static Defined.View define(Name name, Definition.CreateView create, UserCatalog catalog, String searchSchema) {
        List<String> own = planOf(create.query(), catalog, searchSchema).description().columns().stream()
                .map(ResultColumn::name)
                .toList();
        if (create.columns().size() > own.size()) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "The view names " + create.columns().size() + " columns, and its query has " + own.size());
        }
        List<String> columns = ColumnNames.of(create.columns(), own, create.query(), catalog, searchSchema);
        String query = create.query().strip();
        // Choosing by name keeps the columns as they are when * comes to stand for more.
        String planned = Set.copyOf(own).size() < own.size()
                ? "SELECT * FROM (" + query + "\n) AS \"query\" " + DefinitionText.names(columns)
                : IntStream.range(0, own.size())
                        .mapToObj(index -> "\"query\"." + DefinitionText.quoted(own.get(index)) + " AS "
                                + DefinitionText.quoted(columns.get(index)))
                        .collect(Collectors.joining(", ", "SELECT ", " FROM (" + query + "\n) AS \"query\""));
        FoundView view = new FoundView(name.schema(), name.table(), planned, searchSchema);
        List<Name> reads = Planner.namesIn(view).stream()
                .map(typed -> catalog.find(typed.in(searchSchema)))
                .map(found -> new Name(found.schema(), found.name()))
                .distinct()
                .toList();
        if (reads.contains(name)) {
            throw cycle(name);
        }
        var unused = Planner.columnsOf(catalog, view);
        return new Defined.View(
                name,
                catalog.namespace().user(),
                DefinitionText.view(name, create.columns(), query),
                query,
                planned,
                searchSchema,
                columns,
                reads);
    }

    static SluiceException cycle(Name name) {
        return new SluiceException(ErrorCode.INVALID_QUERY, "The view " + Namespace.label(name) + " would read itself");
    }

    static Plan planOf(String query, UserCatalog catalog, String searchSchema) {
        Plan plan = new Planner(catalog, searchSchema, false).plan(select(query), () -> select(query), Map.of());
        if (!plan.description().parameters().isEmpty()) {
            throw new SluiceException(ErrorCode.INVALID_QUERY, "The query of a definition cannot have parameters");
        }
        return plan;
    }

    static Statement.Select select(String query) {
        if (!(StatementParser.parse(query) instanceof Statement.Select select)) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, "AS must be followed by a query that ends, such as SELECT");
        }
        select.query().accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlCall call) {
                if (call instanceof SqlSelect inner && inner.isKeywordPresent(SqlSelectKeyword.STREAM)) {
                    throw new SluiceException(
                            ErrorCode.NOT_SUPPORTED, "A definition cannot hold SELECT STREAM, which never ends");
                }
                return super.visit(call);
            }
        });
        return select;
    }

    static void requireDistinct(List<String> columns) {
        Set<String> seen = new HashSet<>();
        for (String column : columns) {
            if (!seen.add(column)) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        "Two columns are named '" + column + "'. Give one another name with AS");
            }
        }
    }

    /** The views that read a name, themselves or through others. */
    static Set<Name> dependents(Name name, Map<Name, Defined> definitions) {
        Multimap<Name, Name> readers = ArrayListMultimap.create();
        for (Defined defined : definitions.values()) {
            if (defined instanceof Defined.View view) {
                view.reads().forEach(read -> readers.put(read, view.name()));
            }
        }
        return ImmutableSet.copyOf(Traverser.<Name>forGraph(readers::get).breadthFirst(readers.get(name)));
    }
}
