package io.sluice.engine.catalog;

import io.sluice.api.Source;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.Catalog;
import io.sluice.engine.Permit;
import io.sluice.engine.Principal;
import io.sluice.engine.Restriction;
import io.sluice.engine.Right;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** What one user may see, by the policy of this moment. */
record Rights(AccessPolicy policy, Principal principal, Lineage lineage) {
    boolean maySeeSchema(String schema) {
        return Catalog.isBuiltIn(schema) || policy.maySeeSchema(principal, schema);
    }

    boolean isAdministrator() {
        return policy.isAdministrator(principal);
    }

    /** The built-in schemas are open to all, since their rows follow the user's rights. */
    List<Permit> permits(String schema, String table) {
        List<Permit> permits = Catalog.isBuiltIn(schema)
                ? List.of(Permit.FULL)
                : policy.permits(principal, lineage.resource(new Name(schema, table)));
        return permits.contains(Permit.FULL) ? List.of(Permit.FULL) : permits;
    }

    boolean allows(Right right, String schema, String table) {
        return !Catalog.isBuiltIn(schema) && policy.allows(principal, right, lineage.resource(new Name(schema, table)));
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
