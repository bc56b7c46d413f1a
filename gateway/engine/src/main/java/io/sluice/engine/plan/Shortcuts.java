package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.scan.SortKey;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.operator.JoinOperator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Where the gateway reads less than a plan's tables hold, and Spark would not. These are guesses, for choosing an engine. */
final class Shortcuts {
    private Shortcuts() {}

    /** Whether the source finds the first rows of a sort over one scan without reading the others. */
    static boolean findsFirstRows(Sort sort) {
        if (sort.getCollation().getFieldCollations().isEmpty()) {
            return true;
        }
        Ordering key = OperatorPlanner.ordering(
                0, sort.getCollation().getFieldCollations().get(0));
        RexNode value = RexInputRef.of(sort.getCollation().getKeys().get(0), sort.getRowType());
        RelNode step = sort.getInput();
        for (; !(step instanceof TableScan); step = step.getInput(0)) {
            value = step instanceof Project project ? OperatorPlanner.through(project, value) : value;
        }
        if (!(value instanceof RexInputRef place)) {
            return false;
        }
        PlannedTable planned = ((TableScan) step).getTable().unwrapOrThrow(PlannedTable.class);
        Column column = planned.columns().get(place.getIndex());
        return planned.table().isPosition(column)
                || planned.table().canOrderBy(List.of(new SortKey(column.name(), key.descending(), key.nullsFirst())));
    }

    /** The gateway looks the keys of one side up in the other, if it can. */
    static double rowsRead(Join join, double left, double right) {
        boolean holdsLeft = left < right;
        RelNode other = holdsLeft ? join.getRight() : join.getLeft();
        List<Integer> keys = holdsLeft ? join.analyzeCondition().rightKeys : join.analyzeCondition().leftKeys;
        boolean keepsUnmatched = holdsLeft
                ? join.getJoinType().generatesNullsOnLeft()
                        || !join.getJoinType().projectsRight()
                : join.getJoinType().generatesNullsOnRight() || join.getJoinType() == JoinRelType.ANTI;
        boolean looksUp = !keepsUnmatched
                && Math.min(left, right) <= JoinOperator.MAX_LOOKUP_KEYS
                && OperatorPlanner.plan(other, Lists.transform(keys, key -> RexInputRef.of(key, other.getRowType())))
                        .isKeyedBy(IntStream.range(0, keys.size()).boxed().toList());
        return looksUp ? 2 * Math.min(left, right) : left + right;
    }
}
