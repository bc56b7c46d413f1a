package io.sluice.engine.catalog;

/** A view. Names without a schema in its query are looked up in the view's own. */
public record FoundView(String schema, String name, String sql) implements Relation {}
