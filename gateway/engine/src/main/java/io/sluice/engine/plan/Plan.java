package io.sluice.engine.plan;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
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

    /** Fails once the user may see less of a table than this plan shows, or a view has changed. It asks no source. */
    public void requireGrants(UserCatalog catalog) {
        tables.forEach((name, relation) -> {
            if (!catalog.stillShows(name, relation)) {
                throw new SluiceException(
                        ErrorCode.ACCESS_DENIED,
                        "The stream has stopped, because a grant or a view that it relies on has changed. Run it again");
            }
        });
    }

    public boolean isCurrent(UserCatalog catalog) {
        return (effect == null || effect.isCurrent(catalog))
                && tables.entrySet().stream()
                        .allMatch(table -> catalog.findKnown(table.getKey()).equals(Optional.of(table.getValue())));
    }
}
