package io.sluice.engine.plan;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.Accumulators;
import io.sluice.engine.dialect.TimeWindows;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.expression.Expressions;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.SessionOperator;
import io.sluice.engine.operator.WindowOperator;
import io.sluice.engine.window.FrameBound;
import io.sluice.engine.window.WindowCall;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Plans the window calls that share the first one's PARTITION BY and ORDER BY. The others are part of its input. */
final class WindowPlanner {
    private WindowPlanner() {}

    static Operator plan(RelNode step, List<RexNode> values) {
        List<RexOver> all = values.stream()
                .filter(RexOver.class::isInstance)
                .map(RexOver.class::cast)
                .toList();
        RexWindow window = all.get(0).getWindow();
        List<RexOver> shared = isSessionBound(all.get(0))
                ? List.of(all.get(0))
                : all.stream()
                        .filter(over -> !isSessionBound(over)
                                && over.getWindow().partitionKeys.equals(window.partitionKeys)
                                && over.getWindow().orderKeys.equals(window.orderKeys))
                        .toList();
        Needs needs = OperatorPlanner.needing(
                values.stream().filter(value -> !shared.contains(value)).toList());
        int width = needs.size();
        List<RexNode> outputs = values.stream()
                .<RexNode>map(value -> new RexInputRef(
                        shared.contains(value) ? width + shared.indexOf(value) : needs.column(value), value.getType()))
                .toList();
        List<Ordering> partitionBy = window.partitionKeys.stream()
                .map(key -> new Ordering(needs.column(key), false, false))
                .toList();
        if (isSessionBound(all.get(0))) {
            int start = needs.column(all.get(0).getOperands().get(0));
            int end = needs.column(all.get(0).getOperands().get(1));
            Operator bounds = new SessionOperator(
                    OperatorPlanner.plan(step, needs.values()),
                    width,
                    partitionBy,
                    start,
                    end,
                    all.get(0).getOperator().equals(TimeWindows.SESSION_START),
                    partitionBy.isEmpty() ? "" : " by " + PlanText.of(window.partitionKeys, step.getRowType()));
            return OperatorPlanner.project(bounds, outputs, "");
        }
        List<Ordering> orderBy = window.orderKeys.stream()
                .map(key -> OperatorPlanner.ordering(
                        needs.column(key.left), new RelFieldCollation(0, key.getDirection(), key.getNullDirection())))
                .toList();
        List<WindowCall> calls = shared.stream().map(over -> call(over, needs)).toList();
        Operator operator = new WindowOperator(
                OperatorPlanner.plan(step, needs.values()),
                width,
                partitionBy,
                orderBy,
                calls,
                PlanText.of(shared, step.getRowType()));
        return OperatorPlanner.project(operator, outputs, "");
    }

    private static boolean isSessionBound(RexOver over) {
        return over.getOperator().equals(TimeWindows.SESSION_START)
                || over.getOperator().equals(TimeWindows.SESSION_END);
    }

    private static WindowCall call(RexOver over, Needs needs) {
        RexWindow window = over.getWindow();
        if (window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, "EXCLUDE is not supported in a window");
        }
        DataType type = Types.of(over.getType());
        List<DataType> arguments = over.getOperands().stream()
                .map(operand -> Types.of(operand.getType()))
                .toList();
        return new WindowCall(
                over.getKind(),
                type,
                over.getOperands().stream().map(needs::column).toList(),
                over.isDistinct() || over.getOperator().equals(SqlStdOperatorTable.APPROX_COUNT_DISTINCT),
                over.ignoreNulls(),
                bound(window, window.getLowerBound()),
                bound(window, window.getUpperBound()),
                WindowCall.POSITIONAL.contains(over.getKind())
                        ? null
                        : Accumulators.of(over.getAggOperator(), arguments, arguments.size(), type, List.of()));
    }

    private static FrameBound bound(RexWindow window, RexWindowBound bound) {
        RexNode offset = bound.getOffset();
        if (offset != null && !isSupported(window, offset)) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "The offset of a window frame must be a constant: a number, or an interval of days or less on a timestamp");
        }
        return new FrameBound(
                window.isRows(),
                bound.isCurrentRow() ? 0 : bound.isPreceding() ? -1 : 1,
                offset == null ? null : Expressions.of(offset));
    }

    private static boolean isSupported(RexWindow window, RexNode offset) {
        boolean sameUnit = !SqlTypeUtil.isInterval(offset.getType())
                || (!offset.getType().getSqlTypeName().isYearMonth()
                        && !SqlTypeUtil.isDate(window.orderKeys.get(0).left.getType()));
        return sameUnit && Expressions.isSameForAllRows(offset);
    }
}
