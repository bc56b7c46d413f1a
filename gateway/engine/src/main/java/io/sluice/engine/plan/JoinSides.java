package io.sluice.engine.plan;

import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** What a join needs of each of its inputs. */
final class JoinSides {
    final Needs left = new Needs();
    final Needs right = new Needs();
    private final int leftFields;

    JoinSides(Join join) {
        this.leftFields = join.getLeft().getRowType().getFieldCount();
    }

    /** The result holds only once the left side has been asked for all its columns, which those of the right follow. */
    RexNode localize(RexNode expression) {
        return localize(expression, left.size());
    }

    RexNode localize(RexNode expression, int leftWidth) {
        return Needs.replaceLeaves(
                expression,
                leaf -> new RexInputRef(
                        isLeft(leaf) ? left.column(leaf) : leftWidth + right.column(onRight(leaf)), leaf.getType()));
    }

    boolean isLeft(RexNode expression) {
        int end = RelOptUtil.InputFinder.bits(expression).length();
        return end > 0 && end <= leftFields;
    }

    boolean isRight(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression).nextSetBit(0) >= leftFields;
    }

    RexNode onRight(RexNode expression) {
        return Needs.moveColumns(expression, field -> field - leftFields);
    }
}
