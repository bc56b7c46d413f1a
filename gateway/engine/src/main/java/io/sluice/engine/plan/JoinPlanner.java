package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.SluiceTypeFactory;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.expression.Condition;
import io.sluice.engine.operator.JoinOperator;
import io.sluice.engine.operator.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Splits a join's condition into keys and the rest, and its needs into those of each side. */
final class JoinPlanner {
    private final Join join;
    private final JoinSides sides;

    private record Key(RexNode left, RexNode right, boolean nullsMatch) {}

    private JoinPlanner(Join join) {
        this.join = join;
        this.sides = new JoinSides(join);
    }

    static boolean supports(Join join) {
        return switch (join.getJoinType()) {
            case INNER, LEFT, RIGHT, FULL, SEMI, ANTI -> join.getVariablesSet().isEmpty();
            default -> false;
        };
    }

    static Operator plan(Join join, List<RexNode> values) {
        return new JoinPlanner(join).plan(values);
    }

    static List<RexNode> conjuncts(Join join) {
        return RelOptUtil.conjunctions(join.getCondition()).stream()
                .map(part -> part instanceof RexCall call
                        ? RelOptUtil.collapseExpandedIsNotDistinctFromExpr(call, SluiceRexBuilder.INSTANCE)
                        : part)
                .toList();
    }

    private Operator plan(List<RexNode> values) {
        List<RexNode> conjuncts = conjuncts(join);
        List<Key> keys = new ArrayList<>();
        List<RexNode> rest = new ArrayList<>();
        conjuncts.forEach(part -> key(part).ifPresentOrElse(keys::add, () -> rest.add(part)));

        // The first pass only counts the left side's columns, which those of the right side follow.
        Stream.concat(values.stream(), rest.stream()).forEach(sides::localize);
        List<RexNode> outputs = values.stream().map(sides::localize).toList();
        Condition residual = new Condition(rest.stream().map(sides::localize).toList());

        RelDataType both = SqlValidatorUtil.deriveJoinRowType(
                join.getLeft().getRowType(),
                join.getRight().getRowType(),
                JoinRelType.INNER,
                SluiceTypeFactory.INSTANCE,
                null,
                List.of());
        JoinOperator operator = new JoinOperator(
                join.getJoinType(),
                side(join.getLeft(), sides.left, Lists.transform(keys, Key::left)),
                side(join.getRight(), sides.right, Lists.transform(keys, Key::right)),
                keys.stream().map(Key::nullsMatch).toList(),
                residual,
                CatalogPlans.readsOnlyCatalog(join),
                conjuncts.isEmpty() ? "true" : PlanText.of(conjuncts, both));
        return OperatorPlanner.project(Streams.join(join, operator), outputs, "");
    }

    private static JoinOperator.Side side(RelNode input, Needs needs, List<RexNode> keys) {
        int width = needs.size();
        List<Integer> columns = keys.stream().map(needs::column).toList();
        return new JoinOperator.Side(OperatorPlanner.plan(input, needs.values()), columns, width);
    }

    private Optional<Key> key(RexNode conjunct) {
        if (!conjunct.isA(SqlKind.EQUALS) && !conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
            return Optional.empty();
        }
        List<RexNode> operands = ((RexCall) conjunct).getOperands();
        RexNode first = operands.get(sides.isLeft(operands.get(0)) ? 0 : 1);
        RexNode second = operands.get(sides.isLeft(operands.get(0)) ? 1 : 0);
        if (!sides.isLeft(first) || !sides.isRight(second)) {
            return Optional.empty();
        }
        // Keys are compared as they are stored, so both need one form.
        DataType firstType = Types.of(first.getType());
        DataType secondType = Types.of(second.getType());
        boolean nullsMatch = conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM);
        if (firstType.isInteger() && secondType.isInteger()) {
            return Optional.of(new Key(first, sides.onRight(second), nullsMatch));
        }
        return Optional.ofNullable(SluiceTypeFactory.INSTANCE.leastRestrictive(RexUtil.types(operands)))
                .map(common -> new Key(
                        OperatorPlanner.cast(first, common),
                        OperatorPlanner.cast(sides.onRight(second), common),
                        nullsMatch));
    }
}
