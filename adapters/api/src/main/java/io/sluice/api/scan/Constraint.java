package io.sluice.api.scan;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** The values that each named column may have in a row that the query needs. Other columns may have any. */
public record Constraint(Map<String, ValueSet> columns) implements Serializable {
    public static final Constraint ALL = new Constraint(Map.of());

    public Constraint {
        columns = Map.copyOf(columns);
    }

    public ValueSet valuesOf(String column) {
        return columns.getOrDefault(column, ValueSet.ALL);
    }

    public Constraint and(String column, ValueSet values) {
        Map<String, ValueSet> narrowed = new HashMap<>(columns);
        narrowed.merge(column, values, ValueSet::intersect);
        return new Constraint(narrowed);
    }

    public boolean isAll() {
        return columns.values().stream().allMatch(ValueSet::isAll);
    }

    public boolean isNone() {
        return columns.values().stream().anyMatch(ValueSet::isNone);
    }
}
