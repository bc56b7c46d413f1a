package io.sluice.engine.plan;

import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.expression.Literals;
import io.sluice.engine.operator.Demand;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.TopDownGeneralDecorrelator;

/** Rewrites that are always worth making: subqueries become joins, and filters move towards the scans. */
final class Optimizer {
    private static final List<RelOptRule> SUBQUERIES = List.of(
            CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
            CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
            CoreRules.JOIN_SUB_QUERY_TO_CORRELATE);

    private static final List<RelOptRule> TO_BASIC_OPERATORS = List.of(
            CoreRules.UNION_TO_DISTINCT,
            CoreRules.INTERSECT_TO_DISTINCT_NO_AGGREGATE_PUSHDOWN,
            CoreRules.MINUS_TO_DISTINCT,
            CoreRules.AGGREGATE_GROUPING_SETS_TO_UNION,
            CoreRules.SAMPLE_TO_FILTER);

    private static final List<RelOptRule> FILTERS_DOWN = List.of(
            CoreRules.FILTER_MERGE,
            CoreRules.FILTER_INTO_JOIN,
            CoreRules.JOIN_CONDITION_PUSH,
            CoreRules.FILTER_PROJECT_TRANSPOSE,
            CoreRules.FILTER_AGGREGATE_TRANSPOSE,
            CoreRules.FILTER_SET_OP_TRANSPOSE,
            CoreRules.FILTER_CORRELATE);

    /** Constants are computed when the query runs, by the code that computes all else, and never while it is planned. */
    static final RexExecutor NO_FOLDING = (builder, constants, reduced) -> reduced.addAll(constants);

    private Optimizer() {}

    static RelOptCluster newCluster() {
        HepPlanner planner = new HepPlanner(HepProgram.builder().build());
        planner.setExecutor(NO_FOLDING);
        return RelOptCluster.create(planner, SluiceRexBuilder.INSTANCE);
    }

    /** All but the order of joins. */
    static RelNode rewrite(RelNode query) {
        // Filters move first too, so that a subquery is answered only for the outer rows that pass them.
        RelNode plan =
                decorrelate(apply(FILTERS_DOWN, pullFactors(apply(SUBQUERIES, RandomValues.fence(pruneProbe(query))))));
        plan = apply(FILTERS_DOWN, apply(TO_BASIC_OPERATORS, plan.accept(new CountedSetOperations())));
        if (CatalogPlans.readsOnlyCatalog(plan)) {
            // What an OR across tables implies for each of them spares sampling.
            plan = apply(FILTERS_DOWN, apply(List.of(CoreRules.EXPAND_JOIN_DISJUNCTION_LOCAL), plan));
        }
        return plan;
    }

    static RelNode optimize(RelNode query, int parameterCount) {
        RelNode plan = rewrite(query);
        // A NULL matches no row, so a condition on a parameter counts as very selective, as it nearly always is.
        Execution estimating = Execution.forEstimates(parameterCount);
        return CatalogPlans.checkKeys(JoinOrder.reorder(
                plan, step -> OperatorPlanner.plan(step, List.of()).estimateRows(estimating, Demand.ALL)));
    }

    /** Tools describe a query by putting WHERE 1=0 around it. Moved down, that would stop only one side of a join. */
    private static RelNode pruneProbe(RelNode step) {
        if (step instanceof Filter filter && isFalse(filter.getCondition())) {
            return filter.copy(
                    filter.getTraitSet(), List.of(LogicalValues.createEmpty(filter.getCluster(), filter.getRowType())));
        }
        return step instanceof Project ? step.copy(step.getTraitSet(), List.of(pruneProbe(step.getInput(0)))) : step;
    }

    private static boolean isFalse(RexNode condition) {
        return condition.isAlwaysFalse()
                || (condition instanceof RexCall call
                        && call.isA(SqlKind.EQUALS)
                        && call.getOperands().stream()
                                .allMatch(side -> side instanceof RexLiteral && SqlTypeUtil.isIntType(side.getType()))
                        && !Objects.equals(
                                Literals.value((RexLiteral) call.getOperands().get(0)),
                                Literals.value((RexLiteral) call.getOperands().get(1))));
    }

    /**
     * Calcite's older decorrelator loses rows whose correlated value is NULL. This one mixes up subqueries that stand
     * side by side, so it is given one at a time.
     */
    private static RelNode decorrelate(RelNode step) {
        List<RelNode> inputs = new ArrayList<>(step.getInputs());
        if (step instanceof Correlate) {
            inputs.set(0, decorrelate(inputs.get(0)));
            RelNode correlate = step.copy(step.getTraitSet(), inputs);
            if (RandomValues.occurIn(correlate)) {
                // As a join, it would read the outer rows twice, and the subquery's only once.
                return correlate;
            }
            try {
                return TopDownGeneralDecorrelator.decorrelateQuery(
                        correlate, RelFactories.LOGICAL_BUILDER.create(step.getCluster(), null));
            } catch (NullPointerException sideBySideWithin) {
                // The subquery then runs for each row, which is slow but right.
                return correlate;
            }
        }
        inputs.replaceAll(Optimizer::decorrelate);
        return inputs.equals(step.getInputs()) ? step : step.copy(step.getTraitSet(), inputs);
    }

    /** Turns {@code (a AND b) OR (a AND c)} into {@code a AND (b OR c)}, where {@code a} can be a join's key. */
    private static RelNode pullFactors(RelNode plan) {
        return plan.accept(new RelHomogeneousShuttle() {
            @Override
            public RelNode visit(RelNode other) {
                RelNode step = super.visit(other);
                return step instanceof Filter || step instanceof Join
                        ? step.accept(new RexShuttle() {
                            @Override
                            public RexNode visitCall(RexCall condition) {
                                return RexUtil.pullFactors(SluiceRexBuilder.INSTANCE, condition);
                            }
                        })
                        : step;
            }
        });
    }

    private static RelNode apply(List<RelOptRule> rules, RelNode plan) {
        HepPlanner planner =
                new HepPlanner(HepProgram.builder().addRuleCollection(rules).build()) {
                    @Override
                    public void checkCancel() {
                        Planning.checkCancelled();
                    }
                };
        planner.setExecutor(NO_FOLDING);
        planner.setRoot(plan);
        return planner.findBestExp();
    }
}
