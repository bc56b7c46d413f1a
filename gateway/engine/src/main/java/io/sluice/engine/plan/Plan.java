package io.sluice.engine.plan;

import io.sluice.engine.Description;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.operator.Operator;
import java.util.Map;
import java.util.Optional;

/**
 * A planned query. It fixes no moment in time and lends no rights: it serves again only while each of its names still
 * finds the same table for the user.
 */
public record Plan(Operator root, Description description, Map<TableName, Relation> tables) {
    public boolean isCurrent(UserCatalog catalog) {
        return tables.entrySet().stream()
                .allMatch(table -> catalog.findKnown(table.getKey()).equals(Optional.of(table.getValue())));
    }
}
