package io.sluice.engine.expression;

import io.sluice.engine.dialect.InList;
import io.sluice.engine.function.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A long IN list. The values that are the same for all rows are sorted once for each execution. */
final class Membership {
    private Membership() {}

    static @Nullable Expression of(RexCall call) {
        if (!(call.getOperator() instanceof InList)) {
            return null;
        }
        Map<Boolean, List<RexNode>> items =
                call.getOperands().stream().skip(1).collect(Collectors.partitioningBy(Expressions::isSameForAllRows));
        Expression subject = Expressions.of(call.getOperands().get(0));
        Expression fixed = Expressions.once(sorted(items.getOrDefault(true, List.of())));
        Expression varying = sorted(items.getOrDefault(false, List.of()));
        return (batch, execution) -> {
            Evaluator values = subject.bind(batch, execution);
            List<Evaluator> lists = List.of(fixed.bind(batch, execution), varying.bind(batch, execution));
            return row -> find(values.evaluate(row), lists, row);
        };
    }

    /** Gives an array of the values, with NULLs last. */
    static Expression sorted(List<RexNode> items) {
        return Expressions.call(
                items,
                evaluators -> row -> Arrays.stream(evaluators)
                        .map(item -> item.evaluate(row))
                        .sorted(Values::compare)
                        .toArray());
    }

    private static @Nullable Boolean find(@Nullable Object value, List<Evaluator> lists, int row) {
        if (value == null) {
            return null;
        }
        boolean hasNull = false;
        for (Evaluator list : lists) {
            Object[] items = (Object[]) Objects.requireNonNull(list.evaluate(row));
            if (Arrays.binarySearch(items, value, Values::compare) >= 0) {
                return true;
            }
            hasNull |= items.length > 0 && items[items.length - 1] == null;
        }
        return hasNull ? null : Boolean.FALSE;
    }
}
