package io.sluice.engine.plan;

import io.sluice.api.SluiceException;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.expression.Condition;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.operator.EngineChoice;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.SparkOperator;
import io.sluice.engine.spark.Terms;
import io.sluice.engine.spark.Unsuitable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Stands above a step that Spark may take. If it cannot take all of it, the step is planned as usual, and its inputs are
 * offered in turn. Offers are made for one execution, since they depend on its parameters and on the tables' sizes.
 */
final class SparkOffer extends SingleRel {
    /** What the offers of one execution share. */
    private static final class Round {
        final Execution execution;
        final Set<String> kept = new LinkedHashSet<>();
        int views;
        int parts;

        Round(Execution execution) {
            this.execution = execution;
        }
    }

    private final Round round;

    private SparkOffer(RelNode step, Round round) {
        super(step.getCluster(), step.getTraitSet(), step);
        this.round = round;
    }

    static EngineChoice.Division divide(RelNode query, List<RexNode> outputs, Execution execution) {
        Round round = new Round(execution);
        Operator root = OperatorPlanner.plan(new SparkOffer(query, round), outputs);
        return new EngineChoice.Division(root, round.parts, List.copyOf(round.kept));
    }

    Operator produce(List<RexNode> values) {
        RelNode step = getInput();
        // Spark gains nothing on rows that it would only pass on.
        if (!(step instanceof Filter || step instanceof Aggregate || step instanceof Join || step instanceof Sort)) {
            return OperatorPlanner.plan(withOffers(step), values);
        }
        try {
            SparkOperator.Statement statement = SparkPlanner.plan(
                    step,
                    values,
                    round.execution,
                    () -> "scan_" + round.execution.state().id() + "_" + ++round.views);
            Operator local = OperatorPlanner.plan(step, values);
            if (!EngineChoice.wantsSpark(round.execution, statement.rowsRead())) {
                return local;
            }
            round.parts++;
            return new SparkOperator(local, statement);
        } catch (Unsuitable reason) {
            round.kept.add(String.valueOf(reason.getMessage()));
        } catch (SluiceException failure) {
            // The gateway's own operators report it, if it matters.
            round.execution.state().checkCancelled();
        }
        return OperatorPlanner.plan(divided(step), values);
    }

    private RelNode divided(RelNode step) {
        if (step instanceof Filter filter) {
            return divided(filter);
        }
        return step instanceof Aggregate aggregate
                        && aggregate.getAggCallList().stream().anyMatch(SparkOffer::isExactAverage)
                ? withoutAverages(aggregate)
                : withOffers(step);
    }

    private RelNode withOffers(RelNode step) {
        // The right input of a correlation runs once for each row.
        int offered = step instanceof Correlate
                ? 1
                : step instanceof Project
                                || step instanceof Filter
                                || step instanceof Aggregate
                                || step instanceof Join
                                || step instanceof Sort
                                || step instanceof Union
                        ? step.getInputs().size()
                        : 0;
        List<RelNode> inputs = new ArrayList<>(step.getInputs());
        inputs.subList(0, offered).replaceAll(input -> new SparkOffer(input, round));
        return offered == 0 ? step : step.copy(step.getTraitSet(), inputs);
    }

    /** Offers the conditions that Spark can test, but none that could fail ahead of one that may be its guard. */
    private RelNode divided(Filter filter) {
        List<RexNode> offered = new ArrayList<>();
        List<RexNode> kept = new ArrayList<>();
        for (RexNode part : OperatorPlanner.conjuncts(filter.getCondition())) {
            RexNode local = new Needs().localize(part);
            (isSuitable(local) && (kept.isEmpty() || new Condition(List.of(local)).isExact()) ? offered : kept)
                    .add(part);
        }
        if (offered.isEmpty() || kept.isEmpty()) {
            return withOffers(filter);
        }
        return filtered(filter, new SparkOffer(filtered(filter, filter.getInput(), offered), round), kept);
    }

    private static Filter filtered(Filter model, RelNode input, List<RexNode> conjuncts) {
        return model.copy(model.getTraitSet(), input, RexUtil.composeConjunction(SluiceRexBuilder.INSTANCE, conjuncts));
    }

    private boolean isSuitable(RexNode condition) {
        try {
            var unused = new Terms(round.execution).of(condition);
            return true;
        } catch (Unsuitable | SluiceException refusal) {
            return false;
        }
    }

    private static boolean isExactAverage(AggregateCall call) {
        return call.getAggregation().getKind() == SqlKind.AVG && Numbers.isExact(Types.of(call.getType()));
    }

    /** Spark sums and counts, and the gateway divides. A sum of no rows is NULL, so nothing is divided by zero. */
    private RelNode withoutAverages(Aggregate aggregate) {
        round.kept.remove("AVG");
        round.kept.add("the division of AVG");
        List<AggregateCall> calls = new ArrayList<>();
        List<RexNode> results = new ArrayList<>(SluiceRexBuilder.INSTANCE
                .identityProjects(aggregate.getRowType())
                .subList(0, aggregate.getGroupCount()));
        for (AggregateCall call : aggregate.getAggCallList()) {
            results.add(
                    isExactAverage(call)
                            ? SluiceRexBuilder.INSTANCE.makeCall(
                                    call.getType(),
                                    SqlStdOperatorTable.DIVIDE,
                                    List.of(
                                            add(calls, like(call, SqlStdOperatorTable.SUM, aggregate), aggregate),
                                            add(calls, like(call, SqlStdOperatorTable.COUNT, aggregate), aggregate)))
                            : add(calls, call, aggregate));
        }
        RelNode sums = aggregate.copy(
                aggregate.getTraitSet(),
                aggregate.getInput(),
                aggregate.getGroupSet(),
                aggregate.getGroupSets(),
                calls);
        return new LogicalProject(
                getCluster(),
                aggregate.getTraitSet(),
                List.of(),
                new SparkOffer(sums, round),
                results,
                aggregate.getRowType(),
                Set.of());
    }

    private static RexNode add(List<AggregateCall> calls, AggregateCall call, Aggregate aggregate) {
        calls.add(call);
        return new RexInputRef(aggregate.getGroupCount() + calls.size() - 1, call.getType());
    }

    private static AggregateCall like(AggregateCall call, SqlAggFunction function, Aggregate aggregate) {
        return AggregateCall.create(
                function,
                call.isDistinct(),
                false,
                false,
                List.of(),
                call.getArgList(),
                call.filterArg,
                call.distinctKeys,
                call.getCollation(),
                aggregate.hasEmptyGroup(),
                aggregate.getInput(),
                null,
                null);
    }
}
