package io.sluice.engine.catalog;

import io.sluice.api.Table;
import org.jspecify.annotations.Nullable;

/** A table or, with a function, a source's other view of it. */
public record FoundTable(
        String schema, String name, @Nullable String function, Table table) implements Relation {
    @Override
    public String label() {
        return function == null ? name : function + "('" + name + "')";
    }
}
