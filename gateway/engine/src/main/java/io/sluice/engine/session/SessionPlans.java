package io.sluice.engine.session;

import io.sluice.api.type.DataType;
import io.sluice.engine.Catalog;
import io.sluice.engine.Description;
import io.sluice.engine.Principal;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.operator.ExplainOperator;
import io.sluice.engine.operator.WriteOperator;
import io.sluice.engine.plan.Plan;
import io.sluice.engine.plan.Planner;
import io.sluice.engine.plan.PlanningTurns;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.StatementParser;
import io.sluice.engine.write.WritePlanner;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one session's statements into plans, or finds them in the cache. */
final class SessionPlans {
    private final SharedState shared;
    private final Principal principal;
    private final UserCatalog catalog;
    private final Supplier<@Nullable RunningQuery> latest;
    private volatile boolean followsPostgres;

    /** @param latest the statement whose warnings SHOW WARNINGS gives */
    SessionPlans(
            SharedState shared, Principal principal, UserCatalog catalog, Supplier<@Nullable RunningQuery> latest) {
        this.shared = shared;
        this.principal = principal;
        this.catalog = catalog;
        this.latest = latest;
    }

    void followPostgres() {
        followsPostgres = true;
    }

    /** None for a statement such as SET, which needs none. */
    Optional<Plan> plan(
            RunningQuery query, String sql, Map<Integer, DataType> parameterTypes, @Nullable String inSchema) {
        SharedState.PlanKey key = new SharedState.PlanKey(sql, parameterTypes, principal, inSchema, followsPostgres);
        Plan cached = shared.plans.getIfPresent(key);
        if (cached != null && Planning.runHere(query.state(), () -> cached.isCurrent(catalog))) {
            return Optional.of(cached);
        }
        return Planning.run(query.state(), () -> PlanningTurns.inTurn(sql, () -> planAnew(query, key)));
    }

    private Optional<Plan> planAnew(RunningQuery query, SharedState.PlanKey key) {
        String sql = key.sql();
        String inSchema = key.schema();
        Map<Integer, DataType> parameterTypes = key.parameterTypes();
        Statement statement = StatementParser.parse(sql);
        query.trail().parsed(statement);
        Planner planner = new Planner(catalog, inSchema, key.followsPostgres(), shared.options.spark() != null);
        if (statement instanceof Statement.Select select) {
            Plan plan = planner.plan(select, () -> (Statement.Select) StatementParser.parse(sql), parameterTypes);
            shared.plans.put(key, plan);
            return Optional.of(plan);
        }
        if (statement instanceof Statement.Write write) {
            Plan plan = WritePlanner.plan(
                            planner, write, () -> (Statement.Write) StatementParser.parse(sql), parameterTypes)
                    .asPlan();
            if (write.isExplained()) {
                return Optional.of(explained(plan, false));
            }
            // Statements with their values in the text seldom come twice.
            if (!plan.description().parameters().isEmpty()) {
                shared.plans.put(key, plan);
            }
            return Optional.of(plan);
        }
        if (statement instanceof Statement.Define define) {
            return Optional.of(new Plan(
                    new WriteOperator("Define", List.of()),
                    new Description(List.of(), List.of(), define.definition().kind()),
                    Map.of()));
        }
        if (statement instanceof Statement.Explain explain) {
            boolean analyze = explain.form() == Statement.Explain.Form.ANALYZE;
            if (!analyze && explain.form() != Statement.Explain.Form.STAGES) {
                return Optional.of(Listings.text("plan", planner.explain(explain)));
            }
            Plan plan = planner.plan(
                    explain.select(), () -> ((Statement.Explain) StatementParser.parse(sql)).select(), parameterTypes);
            return Optional.of(explained(plan, analyze));
        }
        return listing(query, statement, inSchema);
    }

    private Optional<Plan> listing(RunningQuery query, Statement statement, @Nullable String inSchema) {
        if (statement instanceof Statement.ShowQueries) {
            return plan(query, "SELECT * FROM \"system\".queries", Map.of(), inSchema);
        }
        if (statement instanceof Statement.ShowWarnings) {
            // Clients ask after every statement, which would fill system.queries and hide what they ask about.
            shared.queries.forget(query);
            return Optional.of(Listings.warnings(latest.get()));
        }
        if (statement instanceof Statement.ShowSchemas) {
            return Optional.of(Listings.schemas(catalog));
        }
        if (statement instanceof Statement.ShowTables show) {
            String named = show.schema() != null ? show.schema() : inSchema;
            return Optional.of(Listings.tables(catalog, Objects.requireNonNullElse(named, Catalog.SYSTEM_SCHEMA)));
        }
        if (statement instanceof Statement.Describe describe) {
            return Optional.of(Listings.columns(catalog, sampled(describe.table(), inSchema)));
        }
        if (statement instanceof Statement.ShowCreateTable show) {
            return Optional.of(Listings.definition(catalog, sampled(show.table(), inSchema)));
        }
        return Optional.empty();
    }

    /** Someone who asks for a table's columns wants those of this moment. */
    private Relation sampled(List<String> parts, @Nullable String inSchema) {
        TableName name = new TableName(parts, null, inSchema);
        catalog.refresh(catalog.find(name));
        return catalog.find(name);
    }

    private static Plan explained(Plan plan, boolean analyze) {
        List<ResultColumn> columns = List.of(new ResultColumn("plan", DataType.VARCHAR, false));
        return new Plan(
                new ExplainOperator(plan.root(), analyze),
                new Description(columns, plan.description().parameters()),
                plan.tables());
    }
}
