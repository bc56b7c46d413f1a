package io.sluice.engine.catalog;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.engine.dialect.NameMatcher;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Applies a source's table function to a table as one user has it. */
record TableFunctions(UserCatalog catalog, UserCatalog definer) {
    Relation apply(String name, Relation relation) {
        if (relation instanceof GuardedRelation guarded) {
            Relation other = apply(name, guarded.whole());
            // A grant's filter and masks are written for the table's own columns.
            if (!definer.allColumns(other).equals(catalog.wholeColumns(guarded))) {
                throw new SluiceException(
                        ErrorCode.ACCESS_DENIED,
                        name + " shows all of a table, and you may see only a part of " + relation.schema() + "."
                                + relation.name());
            }
            return new GuardedRelation(other, guarded.permits());
        }
        if (name.equals(FoundTarget.CHANGEABLE) && relation instanceof FoundTable found) {
            return new FoundTable(
                    found.schema(),
                    found.name(),
                    name,
                    catalog.source(found.schema()).writeTarget(found.name()).rows());
        }
        Map<String, UnaryOperator<Table>> functions =
                catalog.source(relation.schema()).tableFunctions();
        String function = NameMatcher.find(functions.keySet(), name)
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.UNKNOWN_FUNCTION,
                        relation.schema() + " has no table function '" + name + "'"
                                + NameMatcher.suggest(functions.keySet(), name)));
        if (!(relation instanceof FoundTable found)) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, function + " takes a table, and '" + relation.name() + "' is a view");
        }
        return new FoundTable(
                found.schema(),
                found.name(),
                function,
                Objects.requireNonNull(functions.get(function)).apply(found.table()));
    }
}
