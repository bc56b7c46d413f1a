package io.sluice.engine.catalog;

import static io.sluice.engine.Catalog.POSTGRES_SCHEMA;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.dialect.NameMatcher;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Decides which of one user's names mean tables of pg_catalog. */
final class PostgresLookup {
    private final UserCatalog catalog;
    private final Map<String, Relation> tables = new ConcurrentHashMap<>();

    PostgresLookup(UserCatalog catalog) {
        this.catalog = catalog;
    }

    boolean has(Relation relation) {
        return tables.containsValue(relation);
    }

    /** A table of pg_catalog, unless the user has one that goes by this name. */
    Optional<Relation> find(TableName name) {
        boolean isQualified = name.parts().size() == 2 && name.parts().get(0).equalsIgnoreCase(POSTGRES_SCHEMA);
        if (name.function() != null || !(isQualified || name.parts().size() == 1)) {
            return Optional.empty();
        }
        String table = name.table().toLowerCase(Locale.ROOT);
        String written = isQualified ? POSTGRES_SCHEMA : name.defaultSchema();
        boolean isKnown = PostgresCatalog.NAMES.contains(table);
        if (!isKnown && !isQualified) {
            return Optional.empty();
        }
        Optional<String> own = Optional.ofNullable(written)
                .flatMap(schema -> NameMatcher.find(catalog.visibleSources().keySet(), schema));
        if (!isKnown && own.isEmpty()) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_TABLE,
                    "There is no table '" + name.table() + "' in " + POSTGRES_SCHEMA
                            + NameMatcher.suggest(PostgresCatalog.NAMES, table));
        }
        return !isKnown || own.filter(schema -> hasTable(schema, table)).isPresent()
                ? Optional.empty()
                : Optional.of(tables.computeIfAbsent(
                        table,
                        absent -> new FoundTable(POSTGRES_SCHEMA, table, null, PostgresCatalog.table(catalog, table))));
    }

    private boolean hasTable(String schema, String table) {
        try {
            return catalog.visibleNames(schema).stream().anyMatch(table::equalsIgnoreCase);
        } catch (SluiceException sourceIsDown) {
            // Clients read pg_catalog to connect, which must work then too.
            return false;
        }
    }
}
