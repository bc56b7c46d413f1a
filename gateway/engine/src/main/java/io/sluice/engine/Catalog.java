package io.sluice.engine;

import io.sluice.api.Column;
import java.util.List;
import java.util.Optional;

/** The schemas, tables and columns that one user may see. Names are exact. */
public interface Catalog {
    String SYSTEM_SCHEMA = "system";
    String INFORMATION_SCHEMA = "information_schema";

    /** PostgreSQL's catalog. A query can name its tables, but no listing has it, and the name is not reserved. */
    String POSTGRES_SCHEMA = "pg_catalog";

    /** Whether the engine itself has a schema of this name. */
    static boolean isBuiltIn(String schema) {
        return SYSTEM_SCHEMA.equalsIgnoreCase(schema) || INFORMATION_SCHEMA.equalsIgnoreCase(schema);
    }

    /** Calls no source. */
    List<String> schemas();

    /** With the views, sorted. Fails if the schema's source is down. */
    List<String> tables(String schema);

    /** The columns that {@code *} shows, or none if the table is gone. Can sample the table. */
    List<Column> columns(String schema, String table);

    /** The columns that a query can name although {@code *} leaves them out. Can sample the table. */
    default List<Column> hiddenColumns(String schema, String table) {
        return List.of();
    }

    /** Some of the {@link #columns}, in the key's order, in which no two rows are equal. Can sample the table. */
    default List<Column> key(String schema, String table) {
        return List.of();
    }

    /** The name of a table's key as a constraint. */
    static String keyName(String table) {
        return table + "_pkey";
    }

    /** What the table is, or the empty text. Reaches no store. */
    default String remarks(String schema, String table) {
        return "";
    }

    /** The store's own name for the table, as its system tables have it. None for a view, or a table that is partly hidden. */
    default Optional<String> storedName(String schema, String table) {
        return Optional.empty();
    }

    /** All that a query can call. Reaches no store. */
    default List<ListedFunction> listFunctions() {
        return List.of();
    }

    /** Calls no source. */
    default boolean isView(String schema, String name) {
        return false;
    }
}
