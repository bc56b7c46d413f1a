package io.sluice.engine.aggregate;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;

/** Chooses the code for each aggregate function. */
public final class Accumulators {
    private static final Set<String> MOMENTS = Set.of("COVAR_POP", "COVAR_SAMP", "CORR");

    private Accumulators() {}

    /**
     * The accumulators of one call.
     *
     * @param columns the types of the arguments, and after them those of the keys that are only ordered by
     * @param order on those columns
     */
    public static Function<Execution, Accumulator> of(
            SqlAggFunction function, List<DataType> columns, int argumentCount, DataType result, List<Ordering> order) {
        HoldingAccumulator.Summary summary = Summaries.of(function, argumentCount, result);
        if (summary != null) {
            // These are of the values in their own order, which is not written in the call.
            List<Ordering> sorted = order.isEmpty() && Summaries.OF_SORTED_VALUES.contains(function.getName())
                    ? List.of(new Ordering(0, false, false))
                    : order;
            return execution -> new HoldingAccumulator(columns, sorted, summary, execution);
        }
        List<DataType> arguments = columns.subList(0, argumentCount);
        Supplier<Accumulator> plain = plain(function, arguments, result);
        return order.isEmpty()
                ? execution -> plain.get()
                : execution -> new HoldingAccumulator(
                        columns, order, Summaries.inOrder(plain, argumentCount, result), execution);
    }

    private static Supplier<Accumulator> plain(SqlAggFunction function, List<DataType> arguments, DataType result) {
        SqlKind kind = function.getKind();
        if (MOMENTS.contains(function.getName())) {
            return folding(new Moments(function.getName(), result));
        }
        return switch (kind) {
            case COUNT, REGR_COUNT -> CountAccumulator::new;
            // A boolean is held as 0 or 1.
            case COUNTIF -> () -> new SumAccumulator(SqlKind.SUM0, DataType.BIGINT);
            case SUM, SUM0, AVG ->
                Numbers.isExact(arguments.get(0))
                        ? () -> new SumAccumulator(kind, arguments.get(0))
                        : () -> new DoubleSumAccumulator(kind);
            case MIN, MAX -> extreme(arguments.get(0), kind == SqlKind.MAX);
            case ANY_VALUE -> folding(Folds.reducing(arguments.get(0), (earlier, later) -> earlier));
            case BIT_AND, BIT_OR, BIT_XOR -> bits(function, arguments.get(0));
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> folding(new Moments(kind.name(), result));
            case ARG_MIN -> byExtreme(arguments, -1);
            case ARG_MAX -> byExtreme(arguments, 1);
            case SINGLE_VALUE ->
                folding(Folds.choosing(arguments, row -> true, (earlier, later) -> {
                    throw new SluiceException(
                            ErrorCode.TOO_MANY_ROWS, "A subquery that is used as a value returned more than one row");
                }));
            default -> throw unsupported(function);
        };
    }

    private static Supplier<Accumulator> extreme(DataType type, boolean greatest) {
        Comparator<Object> order = Values::compare;
        return ExtremeAccumulator.supports(type)
                ? () -> new ExtremeAccumulator(type, greatest)
                : folding(Folds.reducing(type, greatest ? BinaryOperator.maxBy(order) : BinaryOperator.minBy(order)));
    }

    private static Supplier<Accumulator> bits(SqlAggFunction function, DataType argument) {
        if (!argument.isInteger()) {
            throw unsupported(function);
        }
        return folding(Folds.reducing(argument, (earlier, later) -> switch (function.getKind()) {
            case BIT_AND -> (Long) earlier & (Long) later;
            case BIT_OR -> (Long) earlier | (Long) later;
            default -> (Long) earlier ^ (Long) later;
        }));
    }

    private static Supplier<Accumulator> byExtreme(List<DataType> arguments, int sign) {
        return folding(Folds.choosing(
                arguments,
                row -> row.get(1) != null,
                (earlier, later) -> sign * Values.compare(later.get(1), earlier.get(1)) > 0 ? later : earlier));
    }

    private static <S> Supplier<Accumulator> folding(FoldAccumulator.Fold<S> fold) {
        return () -> new FoldAccumulator<>(fold);
    }

    private static SluiceException unsupported(SqlAggFunction function) {
        return new SluiceException(
                ErrorCode.NOT_SUPPORTED, "The aggregate " + function.getName() + " is not supported");
    }
}
