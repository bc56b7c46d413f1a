package io.sluice.hbase;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.write.Definer;
import io.sluice.api.write.WriteTarget;
import io.sluice.api.write.Writing;
import io.sluice.hbase.client.Cluster;
import io.sluice.hbase.write.HBaseWriting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;

/** The tables of one cluster: all that it has, by their own names, and those that are mapped. */
final class HBaseSource implements Source {
    private static final Duration NAMES_LIFE = Duration.ofSeconds(5);
    private static final int MAX_KNOWN_TABLES = 10_000;

    private final String schema;
    private final boolean writable;
    private final Map<String, TableMapping> configured;
    private final Cluster cluster;
    private final Cache<Cluster, Set<String>> names;
    private final LoadingCache<String, KnownTable> tables;
    private final Map<String, Table> systemTables;
    private final Definer<TableMapping> definer;

    /** Those of the configuration, and those that SQL has defined. */
    private volatile Map<String, TableMapping> mappings;

    HBaseSource(String schema, HBaseSettings settings) {
        this.schema = schema;
        this.writable = settings.writable();
        this.configured = settings.tables();
        this.mappings = configured;
        this.cluster = new Cluster(schema, new Connector(settings), settings.timeout(), settings.maxScanners());
        this.names = Caffeine.newBuilder().expireAfterWrite(NAMES_LIFE).build();
        this.tables = Caffeine.newBuilder().maximumSize(MAX_KNOWN_TABLES).build(this::newTable);
        this.systemTables = Map.of("regions", Regions.table(cluster));
        this.definer = new HBaseDefiner(cluster, this::checkWritable, this::refreshTableNames, this::define);
    }

    private Set<String> listNames() {
        return cluster.ask(AsyncAdmin::listTableNames).stream()
                .map(TableName::getNameAsString)
                .collect(ImmutableSortedSet.toImmutableSortedSet(Comparator.<String>naturalOrder()));
    }

    private KnownTable newTable(String name) {
        TableMapping mapping = mappings.getOrDefault(name, TableMapping.NONE);
        return new KnownTable(cluster, schema, name, mapping);
    }

    @Override
    public Set<String> tableNames() {
        // Not loaded by the cache, behind whose lock callers would each wait their turn for a cluster that is down.
        Set<String> known = names.getIfPresent(cluster);
        if (known == null) {
            known = listNames();
            names.put(cluster, known);
        }
        return Sets.union(mappings.keySet(), known);
    }

    @Override
    public Optional<Table> table(String name) {
        KnownTable known = tables.getIfPresent(name);
        if (known != null
                && (known.isDropped() || !known.mapping().equals(mappings.getOrDefault(name, TableMapping.NONE)))) {
            tables.invalidate(name);
            refreshTableNames();
            known = null;
        }
        if (known == null && !tableNames().contains(name)) {
            return Optional.empty();
        }
        return Optional.of((known == null ? tables.get(name) : known).table());
    }

    @Override
    public String remarks(String table) {
        String stored = mappings.getOrDefault(table, TableMapping.NONE).table();
        return "HBase table " + Objects.requireNonNullElse(stored, table);
    }

    @Override
    public Map<String, String> mappings() {
        return Maps.transformEntries(
                mappings,
                (name, mapping) ->
                        Objects.requireNonNullElse(mapping.table(), name).replaceFirst("^default:", ""));
    }

    @Override
    public void refreshTableNames() {
        names.invalidateAll();
    }

    @Override
    public void refreshTable(String name) {
        KnownTable known = tables.getIfPresent(name);
        if (known != null) {
            known.refresh();
        }
    }

    @Override
    public Map<String, UnaryOperator<Table>> tableFunctions() {
        return Map.of("cells", table -> table instanceof RowTable rows ? rows.cells() : table);
    }

    @Override
    public Map<String, Table> systemTables() {
        return systemTables;
    }

    @Override
    public WriteTarget writeTarget(String name) {
        checkWritable();
        RowTable rows = (RowTable) table(name)
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.UNKNOWN_TABLE, "The table " + schema + "." + name + " does not exist"));
        return rows.target();
    }

    @Override
    public Writing startWriting(QueryContext context) {
        checkWritable();
        return new HBaseWriting(context, this::onWritten);
    }

    private void checkWritable() {
        if (!writable) {
            throw new SluiceException(
                    ErrorCode.READ_ONLY,
                    "The schema " + schema
                            + " is read-only. To write to it, give it 'writable: true' in the configuration.");
        }
    }

    private void onWritten(TableName table, long rows, Collection<Cell> examples) {
        for (KnownTable known : tables.asMap().values()) {
            if (known.remote().name().equals(table)) {
                known.onWritten(rows, examples);
            }
        }
    }

    @Override
    public Optional<Definer<?>> definer() {
        return Optional.of(definer);
    }

    private void define(Map<String, TableMapping> defined) {
        mappings = ImmutableMap.<String, TableMapping>builder()
                .putAll(defined)
                .putAll(configured)
                .buildKeepingLast();
    }

    @Override
    public Optional<String> storeId() {
        return Optional.ofNullable(
                cluster.ask(admin -> admin.getClusterMetrics(EnumSet.of(ClusterMetrics.Option.CLUSTER_ID)))
                        .getClusterId());
    }

    @Override
    public List<String> check() {
        List<String> problems = new ArrayList<>();
        try {
            listNames();
        } catch (SluiceException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
        for (String name : mappings.keySet()) {
            try {
                newTable(name).check();
            } catch (SluiceException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        return problems;
    }

    @Override
    public Map<String, Integer> openResources() {
        return Map.of("scanners", cluster.openScanners());
    }

    @Override
    public void close() {
        cluster.close();
    }
}
