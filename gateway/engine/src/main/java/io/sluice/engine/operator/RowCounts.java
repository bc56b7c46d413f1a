package io.sluice.engine.operator;

import com.google.common.math.LongMath;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.expression.Expression;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The operands of OFFSET and LIMIT, which can be parameters. NULL is the same as leaving one out. */
public record RowCounts(
        @Nullable Expression skipped, @Nullable Expression kept) {
    public static RowCounts first(long rows) {
        return new RowCounts(null, (batch, execution) -> row -> rows);
    }

    public long offset(Execution execution) {
        return count(skipped, execution).orElse(0);
    }

    /** The rows that are skipped or kept. */
    public OptionalLong end(Execution execution) {
        OptionalLong limit = count(kept, execution);
        return limit.isPresent() ? OptionalLong.of(LongMath.saturatedAdd(offset(execution), limit.getAsLong())) : limit;
    }

    private static OptionalLong count(@Nullable Expression expression, Execution execution) {
        Object value = expression == null ? null : expression.value(execution);
        if (value == null) {
            return OptionalLong.empty();
        }
        if (!(value instanceof Number) || Values.compare(value, 0L) < 0) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "LIMIT and OFFSET take a number from 0 up, not " + value);
        }
        return OptionalLong.of((Long) Numbers.convert(value, DataType.BIGINT));
    }
}
