package io.sluice.engine.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.ListTable;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.scan.DataCache;
import io.sluice.api.type.DataType;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.ActivityListener;
import io.sluice.engine.Catalog;
import io.sluice.engine.DefinitionStorage;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.OtherReplicas;
import io.sluice.engine.Principal;
import io.sluice.engine.catalog.EngineSource;
import io.sluice.engine.catalog.Lineage;
import io.sluice.engine.catalog.Registry;
import io.sluice.engine.catalog.SharedTable;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.execution.Resources;
import io.sluice.engine.plan.Plan;
import io.sluice.engine.plan.Planner;
import io.sluice.engine.plan.PlanningTurns;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What all sessions of an engine share. */
public final class SharedState implements AutoCloseable {
    /** In characters of SQL, plus a fixed amount for each plan. The densest plans then take an eighth of the heap. */
    private static final long PLAN_CACHE_WEIGHT =
            Math.min(2_000_000, Runtime.getRuntime().maxMemory() / 8 / PlanningTurns.BYTES_PER_CHARACTER);

    private static final int WEIGHT_OF_A_PLAN = 200;

    private static final List<Column> CACHE_COLUMNS = List.of(
            Column.of("area", DataType.VARCHAR),
            Column.of("entries", DataType.BIGINT),
            Column.of("used_bytes", DataType.BIGINT),
            Column.of("capacity_bytes", DataType.BIGINT));

    record PlanKey(
            String sql,
            Map<Integer, DataType> parameterTypes,
            Principal principal,
            @Nullable String schema,
            boolean followsPostgres) {}

    final Map<String, Source> sources;
    final EngineOptions options;
    final @Nullable String defaultSchema;
    final QueryLog queries = new QueryLog();
    final Set<EngineSession> sessions = ConcurrentHashMap.newKeySet();
    final Cache<PlanKey, Plan> plans = Caffeine.newBuilder()
            .maximumWeight(PLAN_CACHE_WEIGHT)
            .<PlanKey, Plan>weigher((key, plan) -> key.sql.length() + WEIGHT_OF_A_PLAN)
            .build();

    final Resources resources;
    final Registry registry;
    final ActivityListener listener;
    final RunningCounts runningCounts = new RunningCounts();

    /** The text of planned statements without their literals, since lexing it would be a large part of a lookup. */
    final Cache<String, String> shapes = Caffeine.newBuilder()
            .maximumWeight(PLAN_CACHE_WEIGHT)
            .<String, String>weigher((sql, shape) -> sql.length() + WEIGHT_OF_A_PLAN)
            .build();

    private final Lineage lineage;
    private volatile OtherReplicas others = OtherReplicas.NONE;
    private final LoadingCache<Principal, UserCatalog> catalogs =
            CacheBuilder.newBuilder().softValues().build(CacheLoader.from(this::newCatalog));

    public SharedState(
            Map<String, Source> sources,
            Map<String, Map<String, String>> views,
            EngineOptions options,
            ActivityListener listener,
            DefinitionStorage storage) {
        if (sources.keySet().stream().anyMatch(Catalog::isBuiltIn)) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "The schema names system and information_schema are taken: choose another");
        }
        this.sources = new LinkedHashMap<>(sources);
        this.registry = new Registry(this.sources, views, storage);
        this.lineage = new Lineage(this.sources, views, registry, Planner::namesIn);
        this.options = options;
        this.listener = listener;
        this.defaultSchema = options.defaultSchema() == null
                ? sources.keySet().stream().findFirst().orElse(null)
                : newCatalog(Principal.ANONYMOUS, AccessPolicy.ALLOW_ALL).schema(options.defaultSchema());
        this.resources = Resources.start(options, this.sources);
    }

    public Registry registry() {
        return registry;
    }

    public void join(OtherReplicas replicas) {
        others = replicas;
    }

    OtherReplicas others() {
        return others;
    }

    public OtherReplicas.Kill killOwn(String queryId, Principal killer) {
        RunningQuery query = queries.find(queryId).orElse(null);
        if (query == null) {
            return OtherReplicas.Kill.UNKNOWN;
        }
        if (!options.accessPolicy().mayManageQueriesOf(killer, query.owner())) {
            return OtherReplicas.Kill.NOT_ALLOWED;
        }
        query.cancel("The query was killed by " + killer.name());
        return OtherReplicas.Kill.DONE;
    }

    public Resources resources() {
        return resources;
    }

    /** The same instance for a user's sessions, so that their plans on the system tables stay current. */
    UserCatalog catalog(Principal principal) {
        return catalogs.getUnchecked(principal);
    }

    private UserCatalog newCatalog(Principal principal) {
        return newCatalog(principal, options.accessPolicy());
    }

    public UserCatalog newCatalog(Principal principal, AccessPolicy policy) {
        Map<String, Table> own = Map.of(
                "cache",
                new ListTable(
                        CACHE_COLUMNS,
                        () -> !options.accessPolicy().isAdministrator(principal)
                                ? List.of()
                                : List.of(
                                        row("data", resources.cache().data()),
                                        row("summaries", resources.cache().summaries()))),
                "queries",
                new ActivityTable(this, OtherReplicas.Activity.QUERIES, principal),
                "sessions",
                new ActivityTable(this, OtherReplicas.Activity.SESSIONS, principal));
        Map<String, Source> all = new LinkedHashMap<>(sources);
        Map<String, Table> system = new HashMap<>(SharedTable.of(sources));
        system.putAll(own);
        all.put(Catalog.SYSTEM_SCHEMA, new EngineSource(system));
        return new UserCatalog(all, lineage, policy, principal, Planner::columnsOf);
    }

    private static List<Object> row(String name, DataCache.Area area) {
        return List.of(name, area.size(), area.usedBytes(), area.capacityBytes());
    }

    @Override
    public void close() {
        sessions.forEach(EngineSession::close);
        registry.close();
        resources.close();
        if (options.spark() != null) {
            options.spark().cluster().close();
        }
        sources.values().forEach(Source::close);
    }
}
