package io.sluice.engine.window;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.expression.Expression;
import io.sluice.engine.function.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One end of a window's frame.
 *
 * @param sign -1 for PRECEDING, 0 for CURRENT ROW, 1 for FOLLOWING
 * @param offset none for UNBOUNDED and CURRENT ROW
 */
public record FrameBound(
        boolean countsRows, int sign, @Nullable Expression offset) {
    boolean isUnbounded() {
        return offset == null && sign != 0;
    }

    /** The first row of the frame or, for its end, the row after its last. */
    int position(WindowRows rows, int row, boolean isEnd, Execution execution) {
        if (isUnbounded()) {
            return sign < 0 ? rows.start : rows.end;
        }
        Object distance = offset == null ? (Object) 0L : offset.value(execution);
        if (distance == null || Values.compare(distance, 0L) < 0) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "The offset of a window frame cannot be NULL or negative");
        }
        if (countsRows) {
            long count = Math.min(((Number) distance).longValue(), rows.size());
            return (int) Math.max(rows.start, Math.min(rows.end, row + sign * count + (isEnd ? 1 : 0)));
        }
        Object key = offset == null
                ? null
                : rows.batch.column(rows.order.get(0).column()).get(row);
        if (key == null) {
            return isEnd ? rows.peerEnd(row) : rows.firstPeer(row);
        }
        return search(rows, key, distance, isEnd);
    }

    private int search(WindowRows rows, Object key, Object distance, boolean isEnd) {
        Ordering order = rows.order.get(0);
        int direction = order.descending() ? -1 : 1;
        Object target = key instanceof Double || distance instanceof Double
                ? (Object) (((Number) key).doubleValue() + sign * direction * ((Number) distance).doubleValue())
                : Values.decimal(key)
                        .add(Values.decimal(distance).multiply(BigDecimal.valueOf((long) sign * direction)));
        int low = rows.start;
        int high = rows.end;
        while (low < high) {
            int middle = (low + high) >>> 1;
            Object value = rows.batch.column(order.column()).get(middle);
            int side = value == null ? (order.nullsFirst() ? -1 : 1) : direction * Values.compare(value, target);
            if (side < 0 || (side == 0 && isEnd)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
