package io.sluice.engine.aggregate;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;

/** Chooses the code for each aggregate function. */
public final class Accumulators {
    private Accumulators() {}

    /**
     * The accumulators of one call.
     *
     * @param columns the types of the arguments, and after them those of the keys that are only ordered by
     * @param order on those columns
     */
    public static Function<Execution, Accumulator> of(
            SqlAggFunction function,
            List<DataType> columns,
            int argumentCount,
            DataType result,
            boolean distinct,
            List<Ordering> order) {
        Supplier<Accumulator> plain = plain(function, columns.subList(0, argumentCount), result);
        if (!distinct && order.isEmpty()) {
            return execution -> plain.get();
        }
        return execution -> new DeferredAccumulator(
                plain.get(),
                columns,
                argumentCount,
                distinct,
                rows -> order.isEmpty() ? rows : rows.select(Ordering.sort(rows, order, execution), rows.size()));
    }

    private static Supplier<Accumulator> plain(SqlAggFunction function, List<DataType> arguments, DataType result) {
        SqlKind kind = function.getKind();
        return switch (kind) {
            case COUNT -> CountAccumulator::new;
            case SUM, SUM0, AVG ->
                Numbers.isExact(arguments.get(0))
                        ? () -> new SumAccumulator(kind, arguments.get(0))
                        : folding(Folds.doubleSum(kind));
            case MIN -> folding(Folds.reducing(BinaryOperator.minBy(Values::compare)));
            case MAX -> folding(Folds.reducing(BinaryOperator.maxBy(Values::compare)));
            case ANY_VALUE -> folding(Folds.reducing((earlier, later) -> earlier));
            case BIT_AND, BIT_OR, BIT_XOR -> bits(function, arguments.get(0));
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> folding(Folds.spread(kind, result));
            case ARG_MIN -> byExtreme(-1);
            case ARG_MAX -> byExtreme(1);
            case SINGLE_VALUE ->
                folding(Folds.choosing(row -> true, (earlier, later) -> {
                    throw new SluiceException(
                            ErrorCode.TOO_MANY_ROWS, "A subquery that is used as a value returned more than one row");
                }));
            case ARRAY_AGG, COLLECT ->
                folding(Folds.collecting(
                        kind == SqlKind.ARRAY_AGG,
                        rows -> rows.stream().map(row -> row.get(0)).toList()));
            case LISTAGG, STRING_AGG -> folding(Folds.collecting(false, Accumulators::join));
            default -> throw unsupported(function);
        };
    }

    private static Supplier<Accumulator> bits(SqlAggFunction function, DataType argument) {
        if (!argument.isInteger()) {
            throw unsupported(function);
        }
        return folding(Folds.reducing((earlier, later) -> switch (function.getKind()) {
            case BIT_AND -> (Long) earlier & (Long) later;
            case BIT_OR -> (Long) earlier | (Long) later;
            default -> (Long) earlier ^ (Long) later;
        }));
    }

    private static Supplier<Accumulator> byExtreme(int sign) {
        return folding(Folds.choosing(
                row -> row.get(1) != null,
                (earlier, later) -> earlier.get(1) == null
                                || (later.get(1) != null && sign * Values.compare(later.get(1), earlier.get(1)) > 0)
                        ? later
                        : earlier));
    }

    private static String join(List<List<?>> rows) {
        StringBuilder text = new StringBuilder().append(rows.get(0).get(0));
        for (List<?> row : rows.subList(1, rows.size())) {
            text.append(row.size() > 1 ? Objects.requireNonNullElse(row.get(1), "") : ",")
                    .append(row.get(0));
        }
        return text.toString();
    }

    private static <S> Supplier<Accumulator> folding(FoldAccumulator.Fold<S> fold) {
        return () -> new FoldAccumulator<>(fold);
    }

    private static SluiceException unsupported(SqlAggFunction function) {
        return new SluiceException(
                ErrorCode.NOT_SUPPORTED, "The aggregate " + function.getName() + " is not supported");
    }
}
