package io.sluice.engine.plan;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.dialect.SluiceRexBuilder;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Keeps a column that calls RANDOM at one value for each row. Calcite's rules would copy the call to each use. */
final class RandomValues {
    private RandomValues() {}

    /** Puts an OFFSET 0 above each step that draws a column, since no rule moves anything through that. */
    static RelNode fence(RelNode plan) {
        return plan.accept(new RelHomogeneousShuttle() {
            @Override
            public RelNode visit(RelNode other) {
                RelNode step = super.visit(other).accept(new RexShuttle() {
                    @Override
                    public RexNode visitSubQuery(RexSubQuery subquery) {
                        RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subquery);
                        return occurIn(visited.rel) ? visited.clone(fence(visited.rel)) : visited;
                    }
                });
                if (step instanceof Aggregate aggregate && !Aggregate.isSimple(aggregate) && occurIn(step)) {
                    throw readTwice("GROUPING SETS, ROLLUP and CUBE read their rows once for each set");
                }
                return step instanceof Project && isDrawnBy(step)
                        ? LogicalSort.create(
                                step,
                                RelCollations.EMPTY,
                                SluiceRexBuilder.INSTANCE.makeExactLiteral(BigDecimal.ZERO),
                                null)
                        : step;
            }
        });
    }

    /** Whether reading the plan twice could give other rows. */
    static boolean occurIn(RelNode plan) {
        return isDrawnBy(plan) || plan.getInputs().stream().anyMatch(RandomValues::occurIn);
    }

    static boolean occurIn(SqlNode node) {
        if (node instanceof SqlNodeList list) {
            return list.stream().filter(Objects::nonNull).anyMatch(RandomValues::occurIn);
        }
        return node instanceof SqlCall call
                && (Stream.of("RANDOM", "RAND").anyMatch(call.getOperator().getName()::equalsIgnoreCase)
                        || call.getOperandList().stream()
                                .filter(Objects::nonNull)
                                .anyMatch(RandomValues::occurIn));
    }

    static SluiceException readTwice(String reason) {
        return new SluiceException(ErrorCode.NOT_SUPPORTED, reason + ", so RANDOM would give other values each time");
    }

    private static boolean isDrawnBy(RelNode step) {
        AtomicBoolean found = new AtomicBoolean();
        step.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                found.compareAndSet(false, !RexUtil.isDeterministic(call));
                return call;
            }
        });
        return found.get();
    }
}
