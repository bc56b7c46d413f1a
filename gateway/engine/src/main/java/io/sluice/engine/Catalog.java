package io.sluice.engine;

import io.sluice.api.Column;
import java.util.List;

/** The schemas, tables and columns that one user may see. Names are exact. */
public interface Catalog {
    String SYSTEM_SCHEMA = "system";

    /** Calls no source. */
    List<String> schemas();

    /** Sorted. Fails if the schema's source is down. */
    List<String> tables(String schema);

    /** The columns that {@code *} shows, or none if the table is gone. Can sample the table. */
    List<Column> columns(String schema, String table);
}
