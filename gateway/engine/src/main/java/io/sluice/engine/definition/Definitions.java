package io.sluice.engine.definition;

import static io.sluice.engine.catalog.Namespace.label;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.write.Definer;
import io.sluice.api.write.TableSketch;
import io.sluice.engine.AccessPolicy.Name;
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
        try {
            if (isOptional(definition) && names.holder(name).isPresent()) {
                warnOfSkipping(name, definition);
            } else if (definition instanceof Definition.CreateView create) {
                createView(name, create, catalog, searchSchema);
            } else {
                Definer<?> definer = names.source(name)
                        .definer()
                        .orElseThrow(() -> new SluiceException(
                                ErrorCode.NOT_SUPPORTED,
                                "SQL cannot define tables in " + name.schema() + ". It can define views there"));
                createTable(name, (Definition.CreateTable) definition, definer, catalog, searchSchema, insert);
            }
        } catch (SluiceException failure) {
            // Someone else may have been quicker.
            if (!isOptional(definition)
                    || failure.code() != ErrorCode.ALREADY_EXISTS
                    || !registry.all().containsKey(name)) {
                throw failure;
            }
            warnOfSkipping(name, definition);
        }
    }

    private static boolean isOptional(Definition definition) {
        return (definition instanceof Definition.CreateTable table && table.ifAbsent())
                || (definition instanceof Definition.CreateView view && view.ifAbsent());
    }

    private void warnOfSkipping(Name name, Definition definition) {
        if (definition instanceof Definition.CreateTable table && table.query() != null) {
            statement.warn(label(name) + " already exists, so the query was not run and no rows were written");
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
        String query = create.query();
        Copy copy = query == null
                ? null
                : Planning.run(statement, () -> Copy.of(create.sketch(), query, definer, catalog, searchSchema));
        TableSketch sketch = withExactKey(copy == null ? create.sketch() : copy.sketch());
        Name stored = new Name(name.schema(), definer.storedName(sketch));
        boolean redeclares =
                query == null && stored.equals(name) && holder.equals(Optional.of(name)) && names.mayRedeclare(name);
        if (holder.isPresent() && !redeclares) {
            throw taken(holder.get(), names);
        }
        names.requireMappable(stored);
        boolean isNew = !definer.exists(stored.table());
        if (isNew) {
            checkNewData(stored, definer.describesData(sketch), names);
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
        TableSketch stated = definer.complete(sketch, isNew);
        Defined.Table table = new Defined.Table(
                name, names.user(), DefinitionText.table(name, stated), stored.table(), definer.entryOf(stated, isNew));
        E entry = registry.bind(table, definer);
        // The definition comes first: it picks the one winner, and no gateway sees new data without it.
        registry.change(definitions -> {
            statement.checkCancelled();
            requireFree(name, definitions, names);
            definitions.put(name, table);
        });
        boolean isMade = false;
        try {
            if (isNew) {
                definer.create(stated, entry);
                isMade = true;
            }
            if (copy != null) {
                insert.accept(copy.insertInto(name));
            }
        } catch (RuntimeException failure) {
            SluiceException cause = Failures.translate(failure);
            throw withdraw(table, cause, isMade ? unmake(stored.table(), definer, cause) : "");
        }
    }

    /** Clears the way for the corrected statement, and says what remains. */
    private static String unmake(String storedName, Definer<?> definer, SluiceException cause) {
        String remains =
                " '" + storedName + "' was made in the store, and remains there with any rows that were written.";
        boolean wasInterrupted = Thread.interrupted();
        try {
            // Rows that are in doubt can still arrive.
            return !cause.code().sqlState().equals("08007") && definer.removeIfEmpty(storedName) ? "" : remains;
        } catch (RuntimeException failure) {
            cause.addSuppressed(failure);
            return remains;
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void checkNewData(Name stored, boolean isDescribed, Namespace names) {
        if (!isDescribed) {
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

    /** With the key spelled as its columns are. */
    private static TableSketch withExactKey(TableSketch sketch) {
        List<TableSketch.Field> columns = sketch.columns();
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
                        ? "is already the name of stored data, which DROP never removes. To use that data, create a table of another name WITH (topic = '%1$s'), or in HBase WITH (table = '%1$s'). Only an administrator can declare it under its own name. For new data, choose another name"
                                .formatted(name.table())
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
