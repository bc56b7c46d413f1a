package io.sluice.engine.catalog;

import com.google.common.graph.Traverser;
import io.sluice.api.Source;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.AccessPolicy.Resource;
import io.sluice.engine.Catalog;
import io.sluice.engine.Permit;
import io.sluice.engine.Principal;
import io.sluice.engine.Restriction;
import io.sluice.engine.Right;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * What one user may see, by the policy of this moment.
 *
 * @param isDefiner whether these are the full rights of row filters, masks and configured views. They reach no name
 *     that SQL has made up, or a user could choose what those read.
 */
record Rights(AccessPolicy policy, Principal principal, Lineage lineage, boolean isDefiner) {
    boolean maySeeSchema(String schema) {
        return Catalog.isBuiltIn(schema) || policy.maySeeSchema(principal, schema);
    }

    boolean isAdministrator() {
        return policy.isAdministrator(principal);
    }

    /** The built-in schemas are open to all, since their rows follow the user's rights. */
    List<Permit> permits(String schema, String table) {
        if (Catalog.isBuiltIn(schema)) {
            return List.of(Permit.FULL);
        }
        Name name = new Name(schema, table);
        Registry.State state = lineage.registry().state();
        Defined defined = state.inForce().getOrDefault(schema, Map.of()).get(table);
        if (state.changing().contains(name) || (defined == null && isReserved(name))) {
            return List.of();
        }
        if (defined == null || isUnderStoredName(defined)) {
            return granted(name);
        }
        return !isDefiner && mayUse(defined) ? List.of(Permit.FULL) : List.of();
    }

    private boolean isReserved(Name name) {
        Registry registry = lineage.registry();
        return registry.isReserved(
                name.schema(), registry.configuredMappings(name.schema()).getOrDefault(name.table(), name.table()));
    }

    private List<Permit> granted(Name name) {
        List<Permit> permits = policy.permits(principal, lineage.resource(name));
        return permits.contains(Permit.FULL) ? List.of(Permit.FULL) : permits;
    }

    private static boolean isUnderStoredName(Defined defined) {
        return defined instanceof Defined.Table table
                && table.storedName().equals(table.name().table());
    }

    /** What SQL has defined lends no rights: its reader needs a grant on its name, and their own on all that is behind it. */
    private boolean mayUse(Defined start) {
        for (Name name : Traverser.<Name>forGraph(this::readsOf).breadthFirst(start.name())) {
            Defined defined = lineage.defined(name.schema(), name.table());
            boolean isOpen = (defined == null || isUnderStoredName(defined))
                    ? name.schema().equals(Catalog.POSTGRES_SCHEMA) || mayRead(name.schema(), name.table())
                    : opensDefinition(name)
                            && (!(defined instanceof Defined.Table table)
                                    || mayMap(new Name(name.schema(), table.storedName())));
            if (!isOpen) {
                return false;
            }
        }
        return true;
    }

    /** A view's fixed columns can include some that a grant hides, so for such a reader its * is expanded anew. */
    Optional<FoundView> view(String schema, String name) {
        if (lineage.defined(schema, name) instanceof Defined.View view && view.keepsNames()) {
            for (Name read : Traverser.<Name>forGraph(this::readsOf).breadthFirst(view.reads())) {
                if (!(lineage.defined(read.schema(), read.table()) instanceof Defined.View)
                        && permits(read.schema(), read.table()).stream()
                                .flatMap(permit -> permit.restrictions().stream())
                                .findAny()
                                .isPresent()) {
                    return Optional.of(new FoundView(schema, name, view.query(), view.searchSchema()));
                }
            }
        }
        return lineage.view(schema, name);
    }

    private List<Name> readsOf(Name name) {
        return lineage.defined(name.schema(), name.table()) instanceof Defined.View view ? view.reads() : List.of();
    }

    /**
     * A restriction that is written for this one name closes it. That of a pattern holds where it matches the data
     * behind the name.
     */
    boolean opensDefinition(Name name) {
        return policy.permits(principal, new Resource(name, false, false, Set::of, Set::of)).stream()
                .anyMatch(permit -> permit.restrictions().stream().noneMatch(Restriction::isForOneTable));
    }

    /** Where a table or a view has taken the name of stored data, a grant on that name is not one on the data. */
    boolean mayMap(Name stored) {
        Registry registry = lineage.registry();
        Defined defined = lineage.defined(stored.schema(), stored.table());
        boolean isCovered = registry.isConfigured(stored.schema(), stored.table())
                || (defined != null && !isUnderStoredName(defined));
        return !registry.isReserved(stored.schema(), stored.table())
                && (!isCovered || isAdministrator())
                && granted(stored).contains(Permit.FULL);
    }

    /** A table that SQL has defined needs the right on its stored data too. */
    boolean allows(Right right, String schema, String table) {
        Name name = new Name(schema, table);
        Defined defined = lineage.defined(schema, table);
        if (Catalog.isBuiltIn(schema) || isReserved(name) || !isGranted(right, name)) {
            return false;
        }
        return defined == null
                || isUnderStoredName(defined)
                || (mayRead(schema, table)
                        && (!(defined instanceof Defined.Table mapping)
                                || isGranted(right, new Name(schema, mapping.storedName()))));
    }

    boolean isGranted(Right right, Name name) {
        return policy.allows(principal, right, lineage.resource(name));
    }

    /** The text of a definition can name columns that a grant hides. */
    boolean mayReadTextOf(Defined defined) {
        return defined.owner().equals(principal.name())
                || isAdministrator()
                || readsOf(defined.name()).stream().allMatch(read -> seesAllOf(read.schema(), read.table()));
    }

    boolean mayRead(String schema, String table) {
        return !permits(schema, table).isEmpty();
    }

    boolean seesAllOf(String schema, String table) {
        return permits(schema, table).contains(Permit.FULL);
    }

    /** Whether the view shows nothing that the user could not read without it. */
    boolean seesThrough(FoundView view) {
        return policy == AccessPolicy.ALLOW_ALL
                || lineage.defined(view.schema(), view.name()) != null
                || (seesAllOf(view.schema(), view.name())
                        && lineage.reads(view).stream()
                                .allMatch(read -> seesAllOf(read.schema(), read.table())
                                        && (isAdministrator() || !Catalog.isBuiltIn(read.schema()))));
    }

    /** The relation as the user has it. */
    Relation guard(Relation whole) {
        if (whole instanceof FoundTable found && found.table() instanceof SharedTable shared) {
            return isAdministrator() ? whole : new GuardedRelation(whole, List.of(rowsOfOwnTables(shared)));
        }
        boolean open = whole instanceof FoundView view ? seesThrough(view) : seesAllOf(whole.schema(), whole.name());
        return open ? whole : new GuardedRelation(whole, permits(whole.schema(), whole.name()));
    }

    /** Offsets, lag and region boundaries tell of every row, so they go with a right to all of a table. */
    private Permit rowsOfOwnTables(SharedTable shared) {
        StringJoiner condition = new StringJoiner(" OR ").add("FALSE");
        shared.subject()
                .ifPresent(subject -> shared.parts().keySet().stream()
                        .filter(this::maySeeSchema)
                        .forEach(schema -> {
                            Source source = lineage.source(schema);
                            String stored = source.tableNames().stream()
                                    .filter(table -> lineage.view(schema, table).isEmpty() && seesAllOf(schema, table))
                                    .map(table -> literal(source.mappings().getOrDefault(table, table)))
                                    .collect(Collectors.joining(", "));
                            if (!stored.isEmpty()) {
                                condition.add("schema_name = " + literal(schema) + " AND " + subject + " IN (" + stored
                                        + ")");
                            }
                        }));
        return new Permit(List.of(new Restriction(condition.toString(), null, Map.of(), true)));
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
