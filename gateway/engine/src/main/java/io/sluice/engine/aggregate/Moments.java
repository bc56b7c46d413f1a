package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Variance, covariance and what follows from them, from exact sums, so that large values with a small spread lose
 * nothing. A state is the count, the sum of each argument, and the sum of each product of two. It is empty once a value
 * was not finite.
 */
final class Moments implements FoldAccumulator.Fold<BigDecimal[]> {
    private static final int BYTES_PER_SUM = 120;

    private final String function;
    private final DataType type;
    private final MathContext digits;

    Moments(String function, DataType type) {
        this.function = function;
        this.type = type;
        this.digits = new MathContext(Math.max(40, type.precision() + 2));
    }

    @Override
    public BigDecimal @Nullable [] start(Batch arguments, int row) {
        Object first = arguments.column(0).get(row);
        Object second =
                arguments.columns().size() == 1 ? first : arguments.column(1).get(row);
        if (first == null || second == null) {
            return null;
        }
        if (!isFinite(first) || !isFinite(second)) {
            return new BigDecimal[] {BigDecimal.ONE};
        }
        BigDecimal x = exact(first);
        if (arguments.columns().size() == 1) {
            return new BigDecimal[] {BigDecimal.ONE, x, x.multiply(x)};
        }
        BigDecimal y = exact(second);
        return new BigDecimal[] {BigDecimal.ONE, x, x.multiply(x), y, y.multiply(y), x.multiply(y)};
    }

    private static boolean isFinite(Object number) {
        return !(number instanceof Double approximate) || Double.isFinite(approximate);
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Double approximate ? BigDecimal.valueOf(approximate) : Values.decimal(number);
    }

    @Override
    public BigDecimal[] combine(BigDecimal[] earlier, BigDecimal[] later) {
        BigDecimal[] sums = earlier.length <= later.length ? earlier : later;
        Arrays.setAll(sums, index -> earlier[index].add(later[index]));
        return sums;
    }

    @Override
    public @Nullable Object result(BigDecimal @Nullable [] sums) {
        boolean ofSample = !function.endsWith("_POP") && !function.equals("CORR");
        if (sums == null || (ofSample && sums[0].longValue() == 1)) {
            return null;
        }
        if (sums.length == 1) {
            return Numbers.convert(Double.NaN, type);
        }
        BigDecimal count = sums[0];
        BigDecimal spread = count.multiply(sums[2]).subtract(sums[1].pow(2));
        BigDecimal product = sums.length == 3 ? spread : count.multiply(sums[5]).subtract(sums[1].multiply(sums[3]));
        if (function.equals("CORR")) {
            BigDecimal both = spread.multiply(count.multiply(sums[4]).subtract(sums[3].pow(2)));
            return both.signum() == 0 ? null : Numbers.convert(product.divide(both.sqrt(digits), digits), type);
        }
        BigDecimal variance = product.divide(count.multiply(ofSample ? count.subtract(BigDecimal.ONE) : count), digits);
        return Numbers.convert(function.startsWith("STDDEV") ? variance.sqrt(digits) : variance, type);
    }

    @Override
    public DataType savedType() {
        return DataType.array(DataType.VARCHAR);
    }

    @Override
    public Object save(BigDecimal[] sums) {
        return Stream.of(sums).map(BigDecimal::toString).toList();
    }

    @Override
    public BigDecimal[] load(Object saved) {
        return ((List<?>) saved)
                .stream().map(sum -> new BigDecimal((String) sum)).toArray(BigDecimal[]::new);
    }

    @Override
    public long bytes(BigDecimal[] sums) {
        return (long) BYTES_PER_SUM * sums.length;
    }
}
