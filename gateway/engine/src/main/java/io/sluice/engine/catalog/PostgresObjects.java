package io.sluice.engine.catalog;

import com.google.common.hash.Hashing;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Catalog;
import io.sluice.engine.dialect.NameMatcher;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user's schemas, tables and keys by their OIDs, for one execution. An OID is made of hashes of the schema's name and
 * the table's, so it outlives the gateway and tells which source to ask. Its last bit marks the table's key.
 */
public final class PostgresObjects {
    /** The role that owns every object. */
    public static final long OWNER = 10;

    /** The role of the session's user. */
    public static final long USER = 11;

    private static final int SCHEMA_SHIFT = 23;
    public static final long OIDS_PER_SCHEMA = 1L << SCHEMA_SHIFT;
    private static final int MAX_SCHEMAS = 255;
    private static final int MAX_TABLES = (1 << (SCHEMA_SHIFT - 1)) - 1;

    /** A table or a view. */
    public record Entry(long oid, String schema, String name) {
        public long keyOid() {
            return oid + 1;
        }

        public long schemaOid() {
            return schemaOf(oid);
        }
    }

    private final UserCatalog catalog;
    private final Map<Long, Map<Long, String>> tables = new ConcurrentHashMap<>();
    private volatile @Nullable Map<Long, String> schemas;

    public PostgresObjects(UserCatalog catalog) {
        this.catalog = catalog;
    }

    public static long schemaOf(long oid) {
        return oid >> SCHEMA_SHIFT << SCHEMA_SHIFT;
    }

    public static boolean isKey(long oid) {
        return (oid & 1) == 1;
    }

    /** Calls no source. */
    public Map<Long, String> schemas() {
        Map<Long, String> known = schemas;
        if (known == null) {
            List<String> names = Stream.concat(Stream.of(Catalog.POSTGRES_SCHEMA), catalog.schemas().stream())
                    .toList();
            known = number(names, MAX_SCHEMAS, 0, SCHEMA_SHIFT);
            schemas = known;
        }
        return known;
    }

    /** A name whose number is taken gets the next free one. Only names that the user sees count, so it tells nothing. */
    private static Map<Long, String> number(Collection<String> names, int most, long base, int shift) {
        TreeSet<String> sorted = new TreeSet<>(names);
        if (sorted.size() > most) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "pg_catalog can list at most " + MAX_SCHEMAS + " schemas of " + MAX_TABLES + " tables");
        }
        Map<Long, String> numbered = new LinkedHashMap<>();
        for (String name : sorted) {
            long slot = Math.floorMod(
                    Hashing.murmur3_32_fixed()
                            .hashString(name, StandardCharsets.UTF_8)
                            .asInt(),
                    most);
            while (numbered.putIfAbsent(base + ((slot + 1) << shift), name) != null) {
                slot = (slot + 1) % most;
            }
        }
        return numbered;
    }

    public Optional<Long> schemaOid(String name) {
        return oidOf(schemas(), name);
    }

    private static Optional<Long> oidOf(Map<Long, String> numbered, String name) {
        return NameMatcher.find(new TreeSet<>(numbered.values()), name)
                .flatMap(exact -> numbered.entrySet().stream()
                        .filter(entry -> entry.getValue().equals(exact))
                        .map(Map.Entry::getKey)
                        .findFirst());
    }

    /** Fails if the schema's source is down. */
    List<Entry> tablesOf(long schemaOid) {
        return names(schemaOid).keySet().stream()
                .flatMap(oid -> find(oid).stream())
                .toList();
    }

    private Map<Long, String> names(long schemaOid) {
        String schema = schemas().get(schemaOid);
        return schema == null
                ? Map.of()
                : tables.computeIfAbsent(
                        schemaOid, absent -> number(catalog.postgresNames(schema), MAX_TABLES, schemaOid, 1));
    }

    /** The table that has this OID, or whose key would have it. Asks only that table's source, and only for names. */
    public Optional<Entry> find(long oid) {
        long table = oid & ~1L;
        String schema = schemas().get(schemaOf(oid));
        String name = names(schemaOf(oid)).get(table);
        return schema == null || name == null ? Optional.empty() : Optional.of(new Entry(table, schema, name));
    }

    /** Takes a name as a query does. */
    public Optional<Long> tableOid(List<String> parts, @Nullable String defaultSchema) {
        String name = parts.get(parts.size() - 1);
        String schema = parts.size() > 1
                ? parts.get(parts.size() - 2)
                : PostgresCatalog.NAMES.contains(name) ? Catalog.POSTGRES_SCHEMA : defaultSchema;
        return Optional.ofNullable(schema).flatMap(this::schemaOid).flatMap(oid -> oidOf(names(oid), name));
    }

    long classesOid() {
        return tableOid(List.of("pg_class"), null).orElseThrow();
    }

    /** Can sample the table. */
    public List<Column> columns(Entry table) {
        return catalog
                .listed(
                        table.schema,
                        table.name,
                        () -> catalog.findKnown(new TableName(List.of(table.schema, table.name), null, null))
                                .map(catalog::allColumns))
                .stream()
                .flatMap(List::stream)
                .filter(Column::isVisible)
                .toList();
    }

    /** Can sample the table. */
    public List<Column> key(Entry table) {
        return isListed(table) && !isView(table) ? catalog.key(table.schema, table.name) : List.of();
    }

    public String remarks(Entry table) {
        return isListed(table) ? catalog.remarks(table.schema, table.name) : "";
    }

    public boolean isView(Entry table) {
        return isListed(table) && catalog.isView(table.schema, table.name);
    }

    public Optional<String> definition(Entry table) {
        return isView(table) ? catalog.definition(table.schema, table.name) : Optional.empty();
    }

    private boolean isListed(Entry table) {
        return !table.schema.equals(Catalog.POSTGRES_SCHEMA)
                || catalog.schemas().contains(table.schema);
    }

    String userName() {
        return catalog.userName();
    }
}
