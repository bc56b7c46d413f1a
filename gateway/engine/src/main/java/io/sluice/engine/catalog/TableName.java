package io.sluice.engine.catalog;

import io.sluice.engine.Catalog;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A table as a statement names it.
 *
 * @param function a source's other view of the table, as in {@code TABLE(kafka.latest('orders'))}
 * @param defaultSchema where the table is if the parts name no schema
 * @param asDefiner whether a view, a row filter or a mask names it, so that the user's grants do not count
 */
public record TableName(
        List<String> parts,
        @Nullable String function,
        @Nullable String defaultSchema,
        boolean asDefiner) {
    public TableName(List<String> parts, @Nullable String function, @Nullable String defaultSchema) {
        this(parts, function, defaultSchema, false);
    }

    /** Programs that browse through ODBC write the database before the schema. */
    public static TableName of(List<String> typed, @Nullable String defaultSchema) {
        boolean hasDatabase = typed.size() == 3 && typed.get(0).equalsIgnoreCase(PostgresCatalog.DATABASE);
        return new TableName(hasDatabase ? typed.subList(1, 3) : typed, null, defaultSchema);
    }

    public TableName in(String schema) {
        return new TableName(parts, function, schema, asDefiner);
    }

    public TableName byDefiner() {
        return new TableName(parts, function, defaultSchema, true);
    }

    /** Puts a bare name of pg_catalog there, so that no source is asked whether it has such a table. */
    public TableName inPostgresFirst() {
        return parts.size() == 1 && function == null && PostgresCatalog.NAMES.contains(table().toLowerCase(Locale.ROOT))
                ? new TableName(List.of(Catalog.POSTGRES_SCHEMA, table()), null, defaultSchema, asDefiner)
                : this;
    }

    String table() {
        return parts.get(parts.size() - 1);
    }
}
