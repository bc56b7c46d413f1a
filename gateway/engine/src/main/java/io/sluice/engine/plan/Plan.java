package io.sluice.engine.plan;

import io.sluice.engine.Description;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.operator.Operator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A planned query. It fixes no moment in time and lends no rights: it serves again only while each of its names still
 * finds the same table for the user.
 */
public record Plan(
        Operator root,
        Description description,
        Map<TableName, Relation> tables,
        @Nullable Effect effect) {
    /** What a statement does with its rows, if it does not return them. */
    public interface Effect {
        boolean isCurrent(UserCatalog catalog);
    }

    public Plan(Operator root, Description description, Map<TableName, Relation> tables) {
        this(root, description, tables, null);
    }

    public boolean isCurrent(UserCatalog catalog) {
        return (effect == null || effect.isCurrent(catalog))
                && tables.entrySet().stream()
                        .allMatch(table -> catalog.findKnown(table.getKey()).equals(Optional.of(table.getValue())));
    }
}
