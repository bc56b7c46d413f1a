package io.sluice.engine.session;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.Catalog;
import io.sluice.engine.Description;
import io.sluice.engine.OtherReplicas;
import io.sluice.engine.PostgresSettings;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.engine.StatementKind;
import io.sluice.engine.catalog.PostgresObjects;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.execution.Bindings;
import io.sluice.engine.execution.Failures;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.execution.QueryState;
import io.sluice.engine.execution.Settings;
import io.sluice.engine.plan.Plan;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.StatementParser;
import io.sluice.engine.write.BoundWrite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one user's statements. */
public final class EngineSession implements Session {
    static final List<Column> COLUMNS = List.of(
            Column.of("user_name", DataType.VARCHAR),
            Column.of("default_schema", DataType.VARCHAR),
            Column.of("opened", DataType.TIMESTAMP),
            Column.of("running_queries", DataType.INTEGER));

    private static final Description NO_RESULT = new Description(List.of(), List.of());

    private final SharedState shared;
    private final Principal principal;
    private final UserCatalog catalog;
    private final SessionPlans plans;
    private final Writes writes;
    private final Instant opened = Instant.now();
    private final Settings defaults;
    private final Map<String, String> chosen = new HashMap<>();
    private final Set<RunningQuery> running = ConcurrentHashMap.newKeySet();
    private volatile Settings settings;
    private volatile @Nullable String schema;
    private volatile @Nullable RunningQuery latest;
    private volatile boolean closed;

    public EngineSession(SharedState shared, Principal principal) {
        this.shared = shared;
        this.principal = principal;
        this.catalog = shared.catalog(principal);
        this.defaults = Settings.defaults(shared.options.queryTimeout());
        this.settings = defaults;
        this.plans = new SessionPlans(shared, principal, catalog, () -> latest);
        this.writes = new Writes(catalog, plans);
        this.schema = catalog.startingSchema(shared.defaultSchema);
        shared.sessions.add(this);
    }

    @Override
    public Principal principal() {
        return principal;
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public @Nullable String defaultSchema() {
        return schema;
    }

    @Override
    public void useSchema(String name) {
        schema = catalog.schema(name);
    }

    @Override
    public void followPostgres() {
        plans.followPostgres();
    }

    @Override
    public synchronized void set(String name, @Nullable String value) {
        if (!PostgresSettings.has(name)) {
            Settings changed = settings.with(name, value, defaults);
            if (changed.engine() == Settings.Engine.SPARK && shared.options.spark() == null) {
                throw new SluiceException(
                        ErrorCode.NOT_SUPPORTED,
                        "This gateway has no Spark cluster. Its operator can name one under engine.spark");
            }
            settings = changed;
        } else if (value != null) {
            PostgresSettings.check(name, value);
        }
        chosen.compute(name.toLowerCase(Locale.ROOT), (setting, earlier) -> value);
    }

    @Override
    public synchronized Map<String, String> settings() {
        return Map.copyOf(chosen);
    }

    @Override
    public Map<String, String> allSettings() {
        return settingsOfNow().get();
    }

    /** Few queries ask for them. */
    private synchronized Supplier<Map<String, String>> settingsOfNow() {
        Map<String, String> set = settings();
        Settings own = settings;
        String inSchema = schema;
        return Suppliers.memoize(() -> PostgresSettings.all(set, own.shown(), principal.name(), inSchema));
    }

    @Override
    public Description describe(String sql) {
        return describe(sql, Map.of(), query -> {});
    }

    @Override
    public Description describe(String sql, Map<Integer, DataType> statedTypes, Consumer<Query> beforePlanning) {
        // It is listed only while it is planned, so that it can be killed.
        RunningQuery query = register(sql, true, shared.queries::forget);
        try {
            beforePlanning.accept(query);
            String inSchema = schema;
            return Parameters.plan(
                            types -> plans.plan(query, sql, types, inSchema), List.of(), statedTypes, new HashMap<>())
                    .map(Plan::description)
                    .orElse(NO_RESULT);
        } catch (RuntimeException | StackOverflowError | AssertionError e) {
            SluiceException failure = Failures.translate(e);
            query.end(failure);
            throw failure;
        } finally {
            query.end(null);
        }
    }

    private RunningQuery register(String sql, boolean isOnlyDescribed, Consumer<RunningQuery> onEnd) {
        QueryState state = shared.resources.newQuery(settings, principal.name());
        RunningQuery query =
                new RunningQuery(shared, principal, sql, isOnlyDescribed, state, onEnd.andThen(running::remove));
        running.add(query);
        shared.queries.started(query);
        state.whenStopped(query::end);
        return query;
    }

    @Override
    public Query execute(
            String sql, List<@Nullable Object> parameters, OptionalLong maxRows, Consumer<Query> beforePlanning) {
        return execute(sql, parameters, Map.of(), maxRows, beforePlanning);
    }

    @Override
    public Query execute(
            String sql,
            List<@Nullable Object> parameters,
            Map<Integer, DataType> statedTypes,
            OptionalLong maxRows,
            Consumer<Query> beforePlanning) {
        return attempt(sql, beforePlanning, query -> {
            Optional<Slots> slots = parameters.isEmpty() && settings.pushdown()
                    ? Slots.of(sql).filter(found -> suit(query, found))
                    : Optional.empty();
            start(
                    query,
                    slots.map(Slots::sql).orElse(sql),
                    slots.isPresent() ? slots.get().values() : parameters,
                    statedTypes,
                    maxRows);
        });
    }

    private Query attempt(String sql, Consumer<Query> beforePlanning, Consumer<RunningQuery> start) {
        RunningQuery query = register(sql, false, shared.queries::ended);
        try {
            if (closed) {
                throw new SluiceException(ErrorCode.NO_SUCH_SESSION, "The session is closed");
            }
            beforePlanning.accept(query);
            start.accept(query);
            query.trail().requireTold();
            return query;
        } catch (RuntimeException | Error e) {
            SluiceException failure = Failures.translate(e);
            query.finish(failure);
            throw failure;
        } finally {
            shared.queries.find(query.id()).ifPresent(listed -> latest = listed);
        }
    }

    private boolean suit(RunningQuery query, Slots slots) {
        try {
            return plans.plan(query, slots.sql(), Map.of(), schema)
                    .filter(slots::suit)
                    .isPresent();
        } catch (SluiceException failure) {
            // A fault in the text is reported from the user's own, whose positions are right.
            if (failure.code().sqlState().matches("(42|3F|0A|22).*") && failure.code() != ErrorCode.SOURCE_REFUSED) {
                return false;
            }
            throw failure;
        }
    }

    private void start(
            RunningQuery query,
            String sql,
            List<@Nullable Object> given,
            Map<Integer, DataType> stated,
            OptionalLong maxRows) {
        String inSchema = schema;
        Map<Integer, DataType> types = new HashMap<>();
        Optional<Plan> described =
                Parameters.plan(tried -> plans.plan(query, sql, tried, inSchema), given, stated, types);
        if (described.isEmpty()) {
            query.trail().planned(null);
            query.trail().requireTold();
            perform(query, StatementParser.parse(sql));
            query.end(null);
            return;
        }
        query.trail().planned(described.get());
        StatementKind kind = described.get().description().kind();
        if (kind.writes()) {
            write(query, new BatchEntry(sql, given), described.get(), types, inSchema);
            return;
        }
        Parameters parameters =
                Parameters.of(given, described.get().description().parameters());
        types.putAll(parameters.ownTypes());
        Plan plan = parameters.ownTypes().isEmpty()
                ? described.get()
                : plans.plan(query, sql, Map.copyOf(types), inSchema).orElseThrow();
        if (!parameters.ownTypes().isEmpty()) {
            query.trail().planned(plan);
        }
        if (!query.trail().isListing()) {
            query.count(shared.runningCounts, shared.options.accessPolicy().limitsOf(principal));
        }
        query.start(plan, bindings(query, parameters.values(), inSchema), maxRows);
    }

    private Bindings bindings(RunningQuery query, List<@Nullable Object> parameters, @Nullable String inSchema) {
        return new Bindings(
                parameters, query.started(), principal, inSchema, new PostgresObjects(catalog), settingsOfNow());
    }

    private void write(
            RunningQuery query, BatchEntry entry, Plan plan, Map<Integer, DataType> types, @Nullable String inSchema) {
        if (plan.effect() != null) {
            BoundWrite bound = writes.bind(query, entry, plan, types, bindings(query, List.of(), inSchema));
            beginWriting(query, plan.description().kind());
            writes.run(query, List.of(bound)).requireSuccess();
        } else {
            beginWriting(query, plan.description().kind());
            Statement.Define define =
                    (Statement.Define) Planning.run(query.state(), () -> StatementParser.parse(entry.sql()));
            new Defining(shared, catalog, plans, writes)
                    .perform(query, define.definition(), entry.sql(), bindings(query, List.of(), inSchema));
        }
        query.finish(null);
    }

    private void beginWriting(RunningQuery query, StatementKind kind) {
        Map<String, String> set = settings();
        String readOnly =
                set.getOrDefault("transaction_read_only", set.getOrDefault("default_transaction_read_only", "off"));
        if (readOnly.equalsIgnoreCase("on") || readOnly.equalsIgnoreCase("true")) {
            throw new SluiceException(
                    ErrorCode.READ_ONLY, "The connection or its transaction is read-only, so it cannot write");
        }
        query.count(shared.runningCounts, shared.options.accessPolicy().limitsOf(principal));
        query.trail().requireTold();
        query.holdOpen(kind);
        query.state().checkCancelled();
    }

    @Override
    public BatchOutcome executeBatch(List<BatchEntry> entries, Consumer<Query> beforePlanning) {
        List<Long> counts = new ArrayList<>();
        try {
            for (List<BatchEntry> run : BatchRuns.of(entries)) {
                BatchEntry first = run.get(0);
                if (StatementParser.writesRows(first.sql())) {
                    writeBatch(run, beforePlanning, counts);
                } else {
                    counts.add(execute(first.sql(), first.parameters(), OptionalLong.empty(), beforePlanning)
                            .updateCount());
                }
            }
            return new BatchOutcome(counts, null);
        } catch (SluiceException failure) {
            return new BatchOutcome(counts, failure);
        }
    }

    private void writeBatch(List<BatchEntry> run, Consumer<Query> beforePlanning, List<Long> counts) {
        var unused = attempt(BatchRuns.text(run), beforePlanning, query -> {
            List<BoundWrite> bound = writes.bind(query, run, bindings(query, List.of(), schema));
            beginWriting(
                    query,
                    StatementKind.valueOf(bound.get(0).plan().request().kind().name()));
            BatchOutcome outcome = writes.run(query, bound);
            counts.addAll(outcome.counts());
            outcome.requireSuccess();
            query.finish(null);
        });
    }

    @Override
    public long writesSoFar() {
        return writes.soFar();
    }

    private void perform(RunningQuery own, Statement statement) {
        if (statement instanceof Statement.Set set) {
            set(set.name(), set.value());
        } else if (statement instanceof Statement.Use use) {
            // Only planning notes a hidden name.
            schema = Planning.run(own.state(), () -> catalog.schema(use.schema()));
        } else {
            kill(own, ((Statement.Kill) statement).queryId());
        }
    }

    private void kill(RunningQuery own, String id) {
        OtherReplicas.Kill outcome = shared.killOwn(id, principal);
        StringBuilder unheard = new StringBuilder();
        // Also for a query that is withheld here, whose error must read as if it were nowhere.
        if (outcome != OtherReplicas.Kill.DONE) {
            outcome = Comparators.min(
                    outcome,
                    shared.others()
                            .kill(id, principal, warning -> unheard.append(". ").append(warning)));
        }
        if (outcome == OtherReplicas.Kill.NOT_ALLOWED) {
            own.state().access().withheld("query " + id);
        }
        if (outcome != OtherReplicas.Kill.DONE) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_OBJECT, "There is no query '" + id + "'. SHOW QUERIES lists them" + unheard);
        }
    }

    List<@Nullable Object> row() {
        return Arrays.asList(principal.name(), schema, opened.toEpochMilli(), (long) running.size());
    }

    @Override
    public void close() {
        closed = true;
        shared.sessions.remove(this);
        running.forEach(query -> query.cancel("The query's session was closed"));
    }
}
