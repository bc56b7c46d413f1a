package io.sluice.engine.definition;

import static io.sluice.engine.catalog.Namespace.label;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.write.Definer;
import io.sluice.api.write.TableSketch;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.Right;
import io.sluice.engine.catalog.Defined;
import io.sluice.engine.catalog.Namespace;
import io.sluice.engine.catalog.Registry;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.dialect.NameMatcher;
import io.sluice.engine.execution.Failures;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.execution.QueryState;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Carries out one CREATE or DROP. */
public final class Definitions {
    private final Registry registry;
    private final QueryState statement;

    public Definitions(Registry registry, QueryState statement) {
        this.statement = statement;
        this.registry = registry;
    }

    /**
     * Returns once the change is durable.
     *
     * @param insert runs an INSERT as the user
     */
    public void perform(
            Definition definition, UserCatalog catalog, @Nullable String inSchema, Consumer<String> insert) {
        Namespace names = catalog.namespace();
        Name name = names.nameOf(TableName.of(definition.name(), inSchema));
        String searchSchema = Objects.requireNonNullElse(inSchema, name.schema());
        if (definition instanceof Definition.Drop drop) {
            drop(name, drop, names);
            return;
        }
        names.requireDefinable(name);
        registry.reload();
        if (definition instanceof Definition.CreateView create) {
            createView(name, create, catalog, searchSchema);
            return;
        }
        Definer<?> definer = names.source(name)
                .definer()
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.NOT_SUPPORTED,
                        "SQL cannot define tables in " + name.schema() + ". It can define views there"));
        Definition.CreateTable create = (Definition.CreateTable) definition;
        try {
            createTable(name, create, definer, catalog, searchSchema, insert);
        } catch (SluiceException failure) {
            // Someone else was quicker.
            if (create.ifAbsent()
                    && failure.code() == ErrorCode.ALREADY_EXISTS
                    && registry.all().containsKey(name)) {
                return;
            }
            throw failure;
        }
    }

    private void createView(Name typed, Definition.CreateView create, UserCatalog catalog, String searchSchema) {
        Namespace names = catalog.namespace();
        Optional<Name> holder = names.holder(typed);
        Name name = holder.orElse(typed);
        if (holder.isPresent()
                && !(create.replaces()
                        && !names.isConfigured(name)
                        && registry.all().get(name) instanceof Defined.View)) {
            throw taken(name, names);
        }
        names.requireDefinable(name);
        Defined.View view = Planning.run(statement, () -> Views.define(name, create, catalog, searchSchema));
        Map<Name, Defined> seen = registry.all();
        registry.change(definitions -> {
            statement.checkCancelled();
            if (create.replaces() && definitions.get(name) instanceof Defined.View earlier && names.knows(name)) {
                checkReplacement(earlier, view, Views.dependents(name, definitions));
            } else {
                requireFree(name, definitions, names);
            }
            for (Name read : view.reads()) {
                if (seen.containsKey(read) && !definitions.containsKey(read)) {
                    throw new SluiceException(ErrorCode.UNKNOWN_TABLE, label(read) + " has just been dropped");
                }
            }
            definitions.put(name, view);
        });
    }

    private static void checkReplacement(Defined.View earlier, Defined.View view, Set<Name> dependents) {
        if (view.reads().stream().anyMatch(dependents::contains)) {
            throw Views.cycle(view.name());
        }
        if (!dependents.isEmpty() && !view.columns().containsAll(earlier.columns())) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "Other views read " + label(view.name()) + ", so it must keep its columns " + earlier.columns());
        }
    }

    private <E> void createTable(
            Name name,
            Definition.CreateTable create,
            Definer<E> definer,
            UserCatalog catalog,
            String searchSchema,
            Consumer<String> insert) {
        Namespace names = catalog.namespace();
        Optional<Name> holder = names.holder(name);
        if (holder.isPresent() && create.ifAbsent()) {
            return;
        }
        String query = create.query();
        TableSketch sketch = complete(
                create.sketch(),
                query == null
                        ? List.of()
                        : Planning.run(statement, () -> Views.columnsOf(query, catalog, searchSchema)));
        Name stored = new Name(name.schema(), definer.storedName(sketch));
        boolean redeclares =
                query == null && stored.equals(name) && holder.equals(Optional.of(name)) && names.mayRedeclare(name);
        if (holder.isPresent() && !redeclares) {
            throw taken(holder.get(), names);
        }
        names.requireMappable(stored);
        boolean isNew = !definer.exists(stored.table());
        if (isNew) {
            checkNewData(stored, sketch, names);
        }
        if (query != null) {
            if (!isNew) {
                throw new SluiceException(
                        ErrorCode.ALREADY_EXISTS,
                        "CREATE TABLE AS makes new data, and '" + stored.table() + "' exists in " + name.schema()
                                + ". INSERT adds to it");
            }
            names.require(Right.INSERT, name);
            names.require(Right.INSERT, stored);
        }
        Defined.Table table = new Defined.Table(
                name, names.user(), DefinitionText.table(name, sketch), stored.table(), definer.entryOf(sketch, isNew));
        E entry = registry.bind(table, definer);
        // The definition comes first: it picks the one winner, and no gateway sees new data without it.
        registry.change(definitions -> {
            statement.checkCancelled();
            requireFree(name, definitions, names);
            definitions.put(name, table);
        });
        String remains = "";
        try {
            if (isNew) {
                definer.create(sketch, entry);
                remains = " '" + stored.table()
                        + "' was made in the store, and remains there with any rows that were written.";
            }
            if (query != null) {
                insert.accept("INSERT INTO " + DefinitionText.quoted(name) + " "
                        + DefinitionText.names(sketch.columns().stream()
                                .map(TableSketch.Field::name)
                                .toList()) + " " + query.strip());
            }
        } catch (RuntimeException failure) {
            throw withdraw(table, Failures.translate(failure), remains);
        }
    }

    private void checkNewData(Name stored, TableSketch sketch, Namespace names) {
        if (sketch.columns().isEmpty() && !sketch.options().containsKey("columns")) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_TABLE,
                    stored.schema() + " has no stored data named '" + stored.table()
                            + "'. To make it, list the table's columns");
        }
        names.require(Right.DDL, stored);
        // Data that a definition has lost, or that the configuration declares, would come back as someone else's.
        Optional<Name> holder = names.holder(stored);
        if (holder.isPresent()) {
            throw taken(holder.get(), names);
        }
    }

    /** With the query's columns if it lists none, and with the key spelled as its columns are. */
    private static TableSketch complete(TableSketch sketch, List<ResultColumn> ofQuery) {
        List<TableSketch.Field> columns = !sketch.columns().isEmpty()
                ? sketch.columns()
                : ofQuery.stream()
                        .map(column -> new TableSketch.Field(column.name(), column.type(), Map.of()))
                        .toList();
        if (!ofQuery.isEmpty() && ofQuery.size() != columns.size()) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "The table lists " + columns.size() + " columns, and its query has " + ofQuery.size());
        }
        List<String> names = columns.stream().map(TableSketch.Field::name).toList();
        Views.requireDistinct(names);
        List<String> key = sketch.primaryKey().stream()
                .map(part -> NameMatcher.find(names, part)
                        .orElseThrow(() -> new SluiceException(
                                ErrorCode.UNKNOWN_COLUMN,
                                "The primary key names '" + part + "', which is no column"
                                        + NameMatcher.suggest(names, part))))
                .toList();
        Views.requireDistinct(key);
        return new TableSketch(sketch.name(), columns, key, sketch.options());
    }

    private SluiceException withdraw(Defined.Table table, SluiceException cause, String remains) {
        String outcome = "The table " + label(table.name()) + " is not defined.";
        // A cancel must not stop this too.
        boolean wasInterrupted = Thread.interrupted();
        try {
            registry.change(definitions -> definitions.computeIfPresent(
                    table.name(), (name, found) -> found.statement().equals(table.statement()) ? null : found));
        } catch (SluiceException failure) {
            outcome = "The definition of " + label(table.name()) + " could not be removed: drop it.";
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return new SluiceException(
                cause.code(),
                String.valueOf(cause.getMessage()).replaceFirst("\\.?$", ". ") + outcome + remains,
                cause);
    }

    private void requireFree(Name name, Map<Name, Defined> definitions, Namespace names) {
        for (Name other : definitions.keySet()) {
            if (other.schema().equals(name.schema()) && other.table().equalsIgnoreCase(name.table())) {
                throw taken(name, names);
            }
        }
    }

    private SluiceException taken(Name name, Namespace names) {
        Defined defined = registry.all().get(name);
        String reason = names.isConfigured(name)
                ? "is declared in the configuration file, which SQL cannot override. Choose another name"
                : defined == null
                        ? "is already the name of stored data. Choose another name. A table can map that data with the option topic or table"
                        : "already exists as a " + kind(defined instanceof Defined.View);
        return new SluiceException(ErrorCode.ALREADY_EXISTS, label(name) + " " + reason);
    }

    private static String kind(boolean isView) {
        return isView ? "view" : "table";
    }

    private void drop(Name typed, Definition.Drop drop, Namespace names) {
        registry.reload();
        List<String> known = registry.all().keySet().stream()
                .filter(name -> name.schema().equals(typed.schema())
                        && name.table().equalsIgnoreCase(typed.table())
                        && names.knows(name))
                .map(Name::table)
                .toList();
        Name name =
                new Name(typed.schema(), NameMatcher.find(known, typed.table()).orElse(typed.table()));
        names.require(Right.DDL, name);
        if (known.isEmpty()) {
            refuseOther(name, drop, names);
            return;
        }
        registry.change(definitions -> {
            statement.checkCancelled();
            Defined defined = definitions.get(name);
            if (defined == null) {
                requireOptional(name, drop);
                return;
            }
            if (defined instanceof Defined.View != drop.isView()) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        label(name) + " is a " + kind(!drop.isView()) + ". Use DROP "
                                + (drop.isView() ? "TABLE" : "VIEW"));
            }
            Set<Name> dependents = Views.dependents(name, definitions);
            if (!dependents.isEmpty()
                    && !(drop.cascades() && dependents.stream().allMatch(names::knows))) {
                throw new SluiceException(
                        ErrorCode.INVALID_QUERY,
                        label(name) + " is read by "
                                + dependents.stream()
                                        .map(view -> names.knows(view) ? label(view) : "a view that you cannot see")
                                        .distinct()
                                        .sorted()
                                        .collect(Collectors.joining(", "))
                                + ". Drop those first, or add CASCADE");
            }
            dependents.forEach(view -> names.require(Right.DDL, view));
            definitions.keySet().removeAll(dependents);
            definitions.remove(name);
        });
    }

    /** The user knows of no such definition. */
    private static void refuseOther(Name name, Definition.Drop drop, Namespace names) {
        Optional<Name> holder = names.visibleHolder(name);
        if (holder.isEmpty()) {
            requireOptional(name, drop);
        } else if (names.isConfigured(holder.get())) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    label(holder.get()) + " is declared in the configuration file. Remove it there");
        } else if (!drop.ifPresent()) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    label(holder.get())
                            + " is stored data with no definition. DROP removes definitions and never data, so use the store's own tools");
        }
    }

    private static void requireOptional(Name name, Definition.Drop drop) {
        if (!drop.ifPresent()) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no " + kind(drop.isView()) + " '" + name.table() + "' in " + name.schema());
        }
    }
}
