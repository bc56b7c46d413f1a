package io.sluice.engine.catalog;

import com.google.common.collect.Sets;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.Catalog;
import io.sluice.engine.Principal;
import io.sluice.engine.dialect.NameMatcher;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One user's view of the sources. Queries, SHOW and the drivers' catalog calls all go through it. */
public final class UserCatalog implements Catalog {
    private final Map<String, Source> sources;
    private final AccessPolicy policy;
    private final Principal principal;

    public UserCatalog(Map<String, Source> sources, AccessPolicy policy, Principal principal) {
        this.sources = sources;
        this.policy = policy;
        this.principal = principal;
    }

    @Override
    public List<String> schemas() {
        return sources.keySet().stream().sorted().toList();
    }

    @Override
    public List<String> tables(String schema) {
        return visibleTables(schema).stream().sorted().toList();
    }

    @Override
    public List<Column> columns(String schema, String table) {
        return table(schema, table).stream()
                .flatMap(found -> found.columns().stream())
                .filter(Column::isVisible)
                .toList();
    }

    /** The exact name of a schema. */
    public String schema(String name) {
        return NameMatcher.find(sources.keySet(), name)
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.UNKNOWN_SCHEMA, "There is no schema '" + name + "'. The schemas are " + schemas()));
    }

    /** Finds a table, and asks its source for new names unless the name is known exactly. */
    public FoundTable find(TableName name, @Nullable String defaultSchema) {
        String schema = schemaOf(name, defaultSchema);
        String table = tableOf(name);
        if (!visibleTables(schema).contains(table)) {
            source(schema).refreshTableNames();
        }
        return findKnown(name, defaultSchema)
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.UNKNOWN_TABLE,
                        "There is no table '" + table + "' in " + schema
                                + NameMatcher.suggest(visibleTables(schema), table)));
    }

    /** Finds a table among the names that its source last listed. */
    public Optional<FoundTable> findKnown(TableName name, @Nullable String defaultSchema) {
        String schema = schemaOf(name, defaultSchema);
        String function = name.function() == null ? null : function(schema, name.function());
        return NameMatcher.find(visibleTables(schema), tableOf(name))
                .flatMap(exact -> table(schema, exact)
                        .map(
                                function == null
                                        ? UnaryOperator.identity()
                                        : Objects.requireNonNull(
                                                source(schema).tableFunctions().get(function)))
                        .map(table -> new FoundTable(schema, exact, function, table)));
    }

    public void refresh(FoundTable table) {
        source(table.schema()).refreshTable(table.name());
    }

    private String function(String schema, String name) {
        Set<String> functions = source(schema).tableFunctions().keySet();
        return NameMatcher.find(functions, name)
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.UNKNOWN_FUNCTION,
                        schema + " has no table function '" + name + "'" + NameMatcher.suggest(functions, name)));
    }

    private String schemaOf(TableName name, @Nullable String defaultSchema) {
        List<String> parts = name.parts();
        boolean known = parts.size() > 1
                && NameMatcher.find(sources.keySet(), parts.get(0)).isPresent();
        if (parts.size() > 2 || (parts.size() == 2 && !known)) {
            String quoted = known
                    ? parts.get(0) + ".\"" + String.join(".", parts.subList(1, parts.size())) + '"'
                    : '"' + String.join(".", parts) + '"';
            throw new SluiceException(
                    known ? ErrorCode.UNKNOWN_TABLE : ErrorCode.UNKNOWN_SCHEMA,
                    (known
                                    ? "A table's name has at most two parts"
                                    : "There is no schema '" + parts.get(0) + "' among " + schemas())
                            + ". If the dots belong to the name, put it in double quotes: " + quoted);
        }
        if (!known && defaultSchema == null) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_TABLE, "There is no table '" + tableOf(name) + "': the gateway has no source");
        }
        return known ? schema(parts.get(0)) : Objects.requireNonNull(defaultSchema);
    }

    private static String tableOf(TableName name) {
        return name.parts().get(name.parts().size() - 1);
    }

    private Optional<Table> table(String schema, String name) {
        return policy.mayRead(principal, schema, name) ? source(schema).table(name) : Optional.empty();
    }

    private Set<String> visibleTables(String schema) {
        return Sets.filter(source(schema).tableNames(), name -> policy.mayRead(principal, schema, name));
    }

    private Source source(String schema) {
        return Objects.requireNonNull(sources.get(schema(schema)));
    }
}
