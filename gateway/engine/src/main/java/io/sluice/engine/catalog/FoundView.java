package io.sluice.engine.catalog;

/**
 * A view.
 *
 * @param searchSchema where the names without a schema in its query are looked up
 */
public record FoundView(String schema, String name, String sql, String searchSchema) implements Relation {
    public FoundView(String schema, String name, String sql) {
        this(schema, name, sql, schema);
    }
}
