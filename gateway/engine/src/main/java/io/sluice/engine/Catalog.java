package io.sluice.engine;

import io.sluice.api.Column;
import java.util.List;

/** The schemas, tables and columns that one user may see. Names are exact. */
public interface Catalog {
    String SYSTEM_SCHEMA = "system";
    String INFORMATION_SCHEMA = "information_schema";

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

    /** Calls no source. */
    default boolean isView(String schema, String name) {
        return false;
    }
}
