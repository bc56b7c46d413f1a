package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.FoldAccumulator.Fold;
import io.sluice.engine.function.Arithmetic;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The aggregate functions that work on values as objects. */
final class Folds {
    private Folds() {}

    /** Keeps one value, which two values are reduced to. */
    static Fold<Object> reducing(BinaryOperator<Object> reduce) {
        return new Fold<>() {
            @Override
            public Object start(Batch arguments, int row) {
                return Objects.requireNonNull(arguments.column(0).get(row));
            }

            @Override
            public Object combine(Object earlier, Object later) {
                return reduce.apply(earlier, later);
            }

            @Override
            public @Nullable Object result(@Nullable Object state) {
                return state;
            }
        };
    }

    /** Keeps one whole row of the arguments, NULL or not, and gives its first value if the row counts. */
    static Fold<List<?>> choosing(Predicate<List<?>> counts, BinaryOperator<List<?>> choose) {
        return new Fold<>() {
            @Override
            public List<?> start(Batch arguments, int row) {
                return arguments.row(row);
            }

            @Override
            public List<?> combine(List<?> earlier, List<?> later) {
                return choose.apply(earlier, later);
            }

            @Override
            public @Nullable Object result(@Nullable List<?> state) {
                return state == null || !counts.test(state) ? null : state.get(0);
            }

            @Override
            public boolean takesNull() {
                return true;
            }
        };
    }

    /** Keeps every row of the arguments. The result is NULL for none. */
    static Fold<List<List<?>>> collecting(boolean takesNull, Function<List<List<?>>, Object> result) {
        return new Fold<>() {
            @Override
            public List<List<?>> start(Batch arguments, int row) {
                return new ArrayList<>(List.of(arguments.row(row)));
            }

            @Override
            public List<List<?>> combine(List<List<?>> earlier, List<List<?>> later) {
                earlier.addAll(later);
                return earlier;
            }

            @Override
            public @Nullable Object result(@Nullable List<List<?>> state) {
                return state == null ? null : result.apply(state);
            }

            @Override
            public boolean takesNull() {
                return takesNull;
            }

            @Override
            public boolean collects() {
                return true;
            }
        };
    }

    record DoubleSum(double sum, long count) {}

    static Fold<DoubleSum> doubleSum(SqlKind function) {
        return new Fold<>() {
            @Override
            public DoubleSum start(Batch arguments, int row) {
                return new DoubleSum(((DoubleVector) arguments.column(0)).getDouble(row), 1);
            }

            @Override
            public DoubleSum combine(DoubleSum earlier, DoubleSum later) {
                double sum = earlier.sum + later.sum;
                return new DoubleSum(
                        Double.isFinite(sum)
                                ? sum
                                : (Double) Arithmetic.ADD.apply(earlier.sum, later.sum, DataType.DOUBLE),
                        earlier.count + later.count);
            }

            @Override
            public @Nullable Object result(@Nullable DoubleSum state) {
                if (state == null) {
                    return function == SqlKind.SUM0 ? 0.0 : null;
                }
                return function == SqlKind.AVG ? state.sum / state.count : state.sum;
            }
        };
    }

    record Moments(long count, BigDecimal sum, BigDecimal squares, boolean finite) {}

    /** Variance and standard deviation from exact sums, so that large values with a small spread lose nothing. */
    static Fold<Moments> spread(SqlKind function, DataType type) {
        boolean ofSample = function == SqlKind.VAR_SAMP || function == SqlKind.STDDEV_SAMP;
        MathContext digits = new MathContext(Math.max(40, type.precision() + 2));
        return new Fold<>() {
            @Override
            public Moments start(Batch arguments, int row) {
                Object value = Objects.requireNonNull(arguments.column(0).get(row));
                if (value instanceof Double approximate && !Double.isFinite(approximate)) {
                    return new Moments(1, BigDecimal.ZERO, BigDecimal.ZERO, false);
                }
                BigDecimal exact =
                        value instanceof Double approximate ? BigDecimal.valueOf(approximate) : Values.decimal(value);
                return new Moments(1, exact, exact.multiply(exact), true);
            }

            @Override
            public Moments combine(Moments earlier, Moments later) {
                return new Moments(
                        earlier.count + later.count,
                        earlier.sum.add(later.sum),
                        earlier.squares.add(later.squares),
                        earlier.finite && later.finite);
            }

            @Override
            public @Nullable Object result(@Nullable Moments state) {
                if (state == null || (ofSample && state.count == 1)) {
                    return null;
                }
                BigDecimal count = BigDecimal.valueOf(state.count);
                BigDecimal variance = state.squares
                        .multiply(count)
                        .subtract(state.sum.pow(2))
                        .divide(count.multiply(ofSample ? count.subtract(BigDecimal.ONE) : count), digits);
                boolean isVariance = function == SqlKind.VAR_POP || function == SqlKind.VAR_SAMP;
                return Numbers.convert(
                        !state.finite ? Double.NaN : isVariance ? variance : variance.sqrt(digits), type);
            }
        };
    }
}
