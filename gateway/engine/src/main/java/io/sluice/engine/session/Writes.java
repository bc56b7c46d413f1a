package io.sluice.engine.session;

import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.execution.Bindings;
import io.sluice.engine.plan.Plan;
import io.sluice.engine.write.BoundWrite;
import io.sluice.engine.write.WritePlan;
import io.sluice.engine.write.WriteRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs one session's writes, on the thread that asks for them, so that their outcome is known when it returns. */
final class Writes {

    private final UserCatalog catalog;
    private final SessionPlans plans;
    private final AtomicLong soFar = new AtomicLong();

    Writes(UserCatalog catalog, SessionPlans plans) {
        this.catalog = catalog;
        this.plans = plans;
    }

    long soFar() {
        return soFar.get();
    }

    void noteChange() {
        soFar.incrementAndGet();
    }

    /** Plans the entries, all of which write rows. */
    List<BoundWrite> bind(RunningQuery query, List<BatchEntry> entries, Bindings session) {
        List<BoundWrite> bound = new ArrayList<>(entries.size());
        Map<String, Plan> plain = new HashMap<>();
        for (BatchEntry entry : entries) {
            try {
                Map<Integer, DataType> types = new HashMap<>();
                Plan plan = plain.get(entry.sql());
                if (plan == null) {
                    plan = Parameters.plan(
                                    tried -> plans.plan(query, entry.sql(), tried, session.schema()),
                                    entry.parameters(),
                                    Map.of(),
                                    types)
                            .orElseThrow();
                }
                if (types.isEmpty()) {
                    plain.put(entry.sql(), plan);
                }
                bound.add(bind(query, entry, plan, types, session));
            } catch (SluiceException failure) {
                throw entries.size() == 1 ? failure : WriteRun.inEntry(bound.size(), failure);
            }
        }
        plain.values().forEach(query.trail()::planned);
        return bound;
    }

    /** @param types those that the plan was made with */
    BoundWrite bind(RunningQuery query, BatchEntry entry, Plan plan, Map<Integer, DataType> types, Bindings session) {
        WritePlan write = (WritePlan) Objects.requireNonNull(plan.effect());
        List<@Nullable Object> computed = new ArrayList<>(entry.parameters().size());
        for (Object value : entry.parameters()) {
            computed.add(write.computedParameters().contains(computed.size()) ? value : null);
        }
        Parameters parameters = Parameters.of(computed, write.parameters());
        if (!parameters.ownTypes().isEmpty()) {
            Map<Integer, DataType> all = new HashMap<>(types);
            all.putAll(parameters.ownTypes());
            write = (WritePlan) Objects.requireNonNull(plans.plan(query, entry.sql(), Map.copyOf(all), session.schema())
                    .orElseThrow()
                    .effect());
        }
        return new BoundWrite(write, entry.parameters(), session.with(parameters.values()));
    }

    /** The query must be {@link RunningQuery#holdOpen held open}. */
    BatchOutcome run(RunningQuery query, List<BoundWrite> writes) {
        WriteRun.Result result = WriteRun.run(query.state(), catalog.targets(), writes);
        if (result.mayHaveWritten()) {
            noteChange();
        }
        query.countWritten(result.rowsWritten());
        return result.outcome();
    }

    /** Plans and runs one write as a part of another statement. */
    void run(RunningQuery query, String sql, Bindings session) {
        run(query, bind(query, List.of(new BatchEntry(sql, List.of())), session))
                .requireSuccess();
    }
}
