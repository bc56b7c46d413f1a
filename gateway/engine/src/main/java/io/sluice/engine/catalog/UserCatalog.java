package io.sluice.engine.catalog;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.Catalog;
import io.sluice.engine.FunctionLibrary;
import io.sluice.engine.ListedFunction;
import io.sluice.engine.Permit;
import io.sluice.engine.Principal;
import io.sluice.engine.UserFunction;
import io.sluice.engine.dialect.NameMatcher;
import io.sluice.engine.execution.Barrier;
import io.sluice.engine.execution.Planning;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One user's view of the sources. Queries, SHOW, information_schema and the drivers' catalog calls all go through it. */
public final class UserCatalog implements Catalog {
    private final Map<String, Source> sources;
    private final PostgresLookup postgresTables = new PostgresLookup(this);
    private final Rights rights;
    private final Registry registry;
    private final UserCatalog definer;
    private final BiFunction<UserCatalog, FoundView, List<Column>> viewColumns;

    /** Only planning can tell the columns of a view. */
    public UserCatalog(
            Map<String, Source> sources,
            Lineage lineage,
            AccessPolicy policy,
            Principal principal,
            BiFunction<UserCatalog, FoundView, List<Column>> viewColumns) {
        this(sources, new Rights(policy, principal, lineage, false), viewColumns);
    }

    private UserCatalog(
            Map<String, Source> sources, Rights rights, BiFunction<UserCatalog, FoundView, List<Column>> viewColumns) {
        this.sources = new LinkedHashMap<>(sources);
        this.rights = rights;
        this.registry = rights.lineage().registry();
        this.definer = rights.policy() == AccessPolicy.ALLOW_ALL
                ? this
                : new UserCatalog(
                        sources,
                        new Rights(AccessPolicy.ALLOW_ALL, rights.principal(), rights.lineage(), true),
                        viewColumns);
        this.viewColumns = viewColumns;
        this.sources.put(INFORMATION_SCHEMA, new EngineSource(InformationSchema.tables(this)));
    }

    Map<String, Source> visibleSources() {
        return Maps.filterKeys(sources, rights::maySeeSchema);
    }

    /** This schema if the user may see it, or else the first that they may. */
    public @Nullable String startingSchema(@Nullable String preferred) {
        return preferred == null || rights.maySeeSchema(preferred)
                ? preferred
                : visibleSources().keySet().iterator().next();
    }

    @Override
    public List<String> schemas() {
        return visibleSources().keySet().stream().sorted().toList();
    }

    @Override
    public List<String> tables(String schema) {
        registry.refresh();
        return visibleNames(schema(schema)).stream().sorted().toList();
    }

    @Override
    public List<Column> columns(String schema, String table) {
        return allColumns(schema, table).filter(Column::isVisible).toList();
    }

    @Override
    public List<Column> hiddenColumns(String schema, String table) {
        return allColumns(schema, table).filter(column -> !column.isVisible()).toList();
    }

    private Stream<Column> allColumns(String schema, String table) {
        String exact = schema(schema);
        return listed(exact, table, () -> relation(exact, table).map(this::allColumns)).orElse(List.of()).stream();
    }

    /** One user's definition that no longer fits its data must not fail everyone's listings. */
    <T> Optional<T> listed(String schema, String table, Supplier<Optional<T>> lookup) {
        try {
            return lookup.get();
        } catch (SluiceException failure) {
            if (rights.lineage().defined(schema, table) == null
                    || failure.code().sqlState().startsWith("5")) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    @Override
    public List<Column> key(String schema, String table) {
        String exact = schema(schema);
        Relation relation = listed(exact, table, () -> relation(exact, table)).orElse(null);
        if (!((relation instanceof GuardedRelation guarded ? guarded.whole() : relation) instanceof FoundTable found)) {
            return List.of();
        }
        List<String> names = found.table().uniqueKey();
        List<Column> shown = found.table().columns().stream()
                .filter(column -> column.isVisible() && names.contains(column.name()))
                .filter(column -> !(relation instanceof GuardedRelation guarded)
                        || guarded.rules(found.table().columns()).isClear(column))
                .sorted(Comparator.comparingInt(column -> names.indexOf(column.name())))
                .toList();
        return shown.size() == names.size() ? shown : List.of();
    }

    @Override
    public String remarks(String schema, String table) {
        return showsItsStore(schema, table) ? source(schema(schema)).remarks(table) : "";
    }

    @Override
    public Optional<String> storedName(String schema, String table) {
        return showsItsStore(schema, table)
                ? Optional.of(source(schema(schema)).mappings().getOrDefault(table, table))
                : Optional.empty();
    }

    private boolean showsItsStore(String schema, String table) {
        return !isView(schema, table) && rights.seesAllOf(schema, table);
    }

    @Override
    public List<ListedFunction> listFunctions() {
        return FunctionList.of(visibleSources());
    }

    @Override
    public boolean isView(String schema, String name) {
        return view(schema, name).isPresent();
    }

    /** The hidden ones too. */
    public List<Column> allColumns(Relation relation) {
        if (relation instanceof GuardedRelation guarded) {
            return guarded.rules(wholeColumns(guarded)).columns();
        }
        return relation instanceof FoundTable found
                ? found.table().columns()
                : viewColumns.apply(this, (FoundView) relation);
    }

    /** Those that the user may not see too. */
    public List<Column> wholeColumns(GuardedRelation relation) {
        try {
            return definer.allColumns(relation.whole());
        } catch (SluiceException failure) {
            throw ColumnRules.conceal(relation, failure);
        }
    }

    /** The functions of the sources that have some, by schema. */
    public Map<String, List<UserFunction>> functions(boolean asDefiner) {
        return Maps.transformValues(
                Maps.filterValues(asDefiner ? sources : visibleSources(), FunctionLibrary.class::isInstance),
                source -> ((FunctionLibrary) source).functions());
    }

    /** The exact name of a schema. */
    public String schema(String name) {
        return NameMatcher.find(visibleSources().keySet(), name).orElseThrow(() -> {
            noteHiddenSchema(name, "");
            return new SluiceException(
                    ErrorCode.UNKNOWN_SCHEMA, "There is no schema '" + name + "'. The schemas are " + schemas());
        });
    }

    /** A hidden schema's source is not asked whether it has the table, since the wait would give it away. */
    private void noteHiddenSchema(String name, String table) {
        Planning.note(access -> sources.keySet().stream()
                .filter(name::equalsIgnoreCase)
                .forEach(schema -> access.withheld(schema + table)));
    }

    /** Finds a table or a view, and asks its source for new names unless the name is known exactly. */
    public Relation find(TableName name) {
        if (name.asDefiner() && !definer.equals(this)) {
            return definer.find(name);
        }
        Relation found = search(name);
        if (rights.lineage().defined(found.schema(), found.name()) instanceof Defined.View view) {
            namespace().requireSameNames(view);
        }
        return found;
    }

    Relation search(TableName name) {
        Optional<Relation> ofPostgres = postgresTables.find(name);
        if (ofPostgres.isPresent()) {
            Planning.note(
                    access -> access.found(POSTGRES_SCHEMA, ofPostgres.get().name()));
            return ofPostgres.get();
        }
        String schema = schemaOf(name);
        if (!isView(schema, name.table()) && !visibleNames(schema).contains(name.table())) {
            registry.refresh();
            source(schema).refreshTableNames();
        }
        Optional<Relation> found = findKnown(name);
        if (found.isEmpty() && !Catalog.isBuiltIn(schema)) {
            registry.requireCurrent();
            if (rights.mayRead(schema, name.table())) {
                registry.requireUsable(new Name(schema, name.table()));
            }
        }
        Planning.note(access -> found.ifPresentOrElse(
                relation -> access.found(schema, relation.name()),
                () -> definer.visibleNames(schema).stream()
                        .filter(name.table()::equalsIgnoreCase)
                        .forEach(table -> access.withheld(schema + "." + table))));
        return found.orElseThrow(() -> new SluiceException(
                ErrorCode.UNKNOWN_TABLE,
                "There is no table '" + name.table() + "' in " + schema
                        + elsewhere(name, schema)
                                .orElseGet(() -> NameMatcher.suggest(visibleNames(schema), name.table()))));
    }

    /** Offers the table of that name in another schema, if the name had no schema. */
    private Optional<String> elsewhere(TableName name, String searched) {
        for (String schema : name.parts().size() == 1 ? schemas() : List.<String>of()) {
            try {
                if (!schema.equals(searched)
                        && visibleNames(schema).stream().anyMatch(name.table()::equalsIgnoreCase)) {
                    return Optional.of(". Did you mean " + schema + "." + name.table() + "?");
                }
            } catch (SluiceException sourceIsDown) {
                // The user asked nothing of that source.
            }
        }
        return Optional.empty();
    }

    /** Finds a table among the names that its source last listed. */
    public Optional<Relation> findKnown(TableName name) {
        if (name.asDefiner() && !definer.equals(this)) {
            return definer.findKnown(name);
        }
        Optional<Relation> ofPostgres = postgresTables.find(name);
        if (ofPostgres.isPresent()) {
            return ofPostgres;
        }
        String schema = schemaOf(name);
        Optional<String> exact = isView(schema, name.table())
                ? Optional.of(name.table())
                : NameMatcher.find(visibleNames(schema), name.table());
        if (exact.isPresent() && registry.confirm(schema, exact.get())) {
            return findKnown(name);
        }
        Optional<Relation> found = exact.flatMap(table -> relation(schema, table));
        String function = name.function();
        return function == null
                ? found
                : found.map(relation -> new TableFunctions(this, definer).apply(function, relation));
    }

    /** Whether the user may still see all that a name once gave them. Unlike a lookup, this samples nothing. */
    public boolean stillShows(TableName name, Relation found) {
        Relation whole = found instanceof GuardedRelation guarded ? guarded.whole() : found;
        if (whole instanceof FoundView view
                && !rights.lineage().view(view.schema(), view.name()).equals(Optional.of(view))
                && !rights.view(view.schema(), view.name()).equals(Optional.of(view))) {
            return false;
        }
        if (name.asDefiner() || postgresTables.has(found)) {
            return true;
        }
        return rights.mayRead(whole.schema(), whole.name())
                && (!(rights.guard(whole) instanceof GuardedRelation now)
                        || (found instanceof GuardedRelation before
                                && (now.permits().contains(Permit.FULL)
                                        || now.permits().containsAll(before.permits()))));
    }

    /** The tables that pg_class lists in a schema. */
    Set<String> postgresNames(String schema) {
        return Sets.union(
                schema.equals(POSTGRES_SCHEMA) ? PostgresCatalog.NAMES : Set.of(),
                visibleSources().containsKey(schema) ? visibleNames(schema) : Set.of());
    }

    public Namespace namespace() {
        return new Namespace(this, rights);
    }

    public Targets targets() {
        return new Targets(this, rights);
    }

    /** With those that the user may not see. */
    Set<String> schemaNames() {
        return sources.keySet();
    }

    String userName() {
        return rights.principal().name();
    }

    public void refresh(Relation relation) {
        if (relation instanceof GuardedRelation guarded) {
            refresh(guarded.whole());
        } else if (relation instanceof FoundTable found && !(found.table() instanceof PostgresTable)) {
            source(relation.schema()).refreshTable(relation.name());
        }
    }

    Optional<Relation> relation(String schema, String name) {
        Registry.State before;
        Optional<Relation> found;
        // The rights that were checked must be those of the definition that the source then had.
        do {
            before = registry.state();
            found = permitted(schema, name);
        } while (!registry.isStill(before, new Name(schema, name)));
        return found;
    }

    private Optional<Relation> permitted(String schema, String name) {
        if (!rights.mayRead(schema, name)) {
            return Optional.empty();
        }
        return rights.view(schema, name)
                .<Relation>map(view -> view)
                .or(() -> table(schema, name))
                .map(rights::guard);
    }

    private Optional<Relation> table(String schema, String name) {
        try {
            return source(schema)
                    .table(name, Planning::checkCancelled)
                    .map(table -> new FoundTable(schema, name, null, table));
        } catch (SluiceException failure) {
            // Sampling can fail on a record, and say what is in it.
            throw rights.seesAllOf(schema, name) ? failure : Barrier.conceal(schema + "." + name, failure);
        }
    }

    private Optional<FoundView> view(String schema, String name) {
        return rights.lineage().view(schema, name).filter(view -> rights.mayRead(schema, name));
    }

    /** The text of a view can name what the user may not see. */
    Optional<String> definition(String schema, String name) {
        if (rights.lineage().defined(schema, name) instanceof Defined.View view) {
            return isView(schema, name) && rights.mayReadTextOf(view) ? Optional.of(view.query()) : Optional.empty();
        }
        return view(schema, name)
                .filter(view -> rights.seesThrough(view) || rights.isAdministrator())
                .map(FoundView::sql);
    }

    String schemaOf(TableName name) {
        List<String> parts = name.parts();
        boolean known = parts.size() > 1
                && NameMatcher.find(visibleSources().keySet(), parts.get(0)).isPresent();
        if (parts.size() > 2 || (parts.size() == 2 && !known)) {
            if (!known) {
                noteHiddenSchema(parts.get(0), "." + name.table());
            }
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
        String schema = known ? parts.get(0) : name.defaultSchema();
        if (schema == null) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_TABLE, "There is no table '" + name.table() + "': the gateway has no source");
        }
        return schema(schema);
    }

    Set<String> visibleNames(String schema) {
        return Sets.filter(
                Sets.union(viewsOf(schema), source(schema).tableNames()), name -> rights.mayRead(schema, name));
    }

    Set<String> viewsOf(String schema) {
        return rights.lineage().viewNames(schema);
    }

    Source source(String schema) {
        return Objects.requireNonNull(sources.get(schema));
    }
}
