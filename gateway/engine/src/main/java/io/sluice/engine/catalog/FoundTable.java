package io.sluice.engine.catalog;

import io.sluice.api.Table;
import org.jspecify.annotations.Nullable;

/** A table with the exact names that it was found under. */
public record FoundTable(
        String schema, String name, @Nullable String function, Table table) {
    /** Distinct for each view of each table of a schema. */
    public String label() {
        return function == null ? name : function + "('" + name + "')";
    }
}
