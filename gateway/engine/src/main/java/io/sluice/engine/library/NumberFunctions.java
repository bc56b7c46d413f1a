package io.sluice.engine.library;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Arithmetic;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Mathematics that fails where Java's would give NaN or an infinity. */
final class NumberFunctions {
    private NumberFunctions() {}

    static void addTo(Library library) {
        library.addByType(
                "ABS(number) computed",
                types -> x -> x[0] instanceof Double value
                        ? (Object) Math.abs(value)
                        : Values.compare(x[0], 0L) < 0 ? Arithmetic.SUBTRACT.apply(0L, x[0], types.get(0)) : x[0]);
        library.addComputed(
                "SIGN(number) computed",
                NumberFunctions::rounded,
                x -> x[0] instanceof Double value
                        ? (Object) Math.signum(value)
                        : (Object) Values.decimal(x[0]).signum());
        rounding(library, "ROUND(number, integer?)", RoundingMode.HALF_UP);
        rounding(library, "TRUNC(number, integer?)", RoundingMode.DOWN);
        rounding(library, "FLOOR(number)", RoundingMode.FLOOR);
        rounding(library, "CEIL(number)", RoundingMode.CEILING);
        library.alias("TRUNC", "TRUNCATE");
        library.alias("CEIL", "CEILING");

        real(library, "SQRT", Math::sqrt);
        real(library, "EXP", Math::exp);
        real(library, "LN", Math::log);
        real(library, "LOG10", Math::log10);
        real(library, "LOG", Math::log10);
        real(library, "LOG2", value -> logarithm(2, value));
        real(library, "ASIN", Math::asin);
        real(library, "ACOS", Math::acos);
        real(library, "COT", value -> 1 / Math.tan(value));
        library.add(
                "LOG(double, double) double",
                (Double base, Double value) ->
                        defined("LOG", base > 0 ? logarithm(base, value) : Double.NaN, base, value));
        library.add(
                "POWER(double, double) double",
                (Double base, Double exponent) -> defined("POWER", Math.pow(base, exponent), base, exponent));
        library.alias("POWER", "POW", "^");
        library.addAny("PI() double", x -> Math.PI);
        library.addAny("RANDOM() double", x -> ThreadLocalRandom.current().nextDouble());
        library.alias("RANDOM", "RAND");
        library.addAny("WIDTH_BUCKET(double, double, double, integer) integer", NumberFunctions::bucket);

        library.add("BITAND(integer, integer) bigint", (Long left, Long right) -> left & right);
        library.add("BITOR(integer, integer) bigint", (Long left, Long right) -> left | right);
        library.add("BITXOR(integer, integer) bigint", (Long left, Long right) -> left ^ right);
        library.add("BITNOT(integer) bigint", (Long bits) -> ~bits);
        library.add("$BIT(boolean) integer", (Boolean truth) -> truth ? 1 : 0);
        library.alias("BITAND", "&");
    }

    private static void rounding(Library library, String call, RoundingMode mode) {
        library.addComputed(call + " computed", NumberFunctions::rounded, x -> {
            // PostgreSQL rounds a double that is halfway to the even neighbour.
            if (x.length == 1 && mode == RoundingMode.HALF_UP && x[0] instanceof Double value) {
                return Math.rint(value);
            }
            return Numbers.round(x[0], Library.optional(x, 1, 0L), mode);
        });
    }

    /** A decimal keeps the digits that it is rounded to, and gains one for a carry. */
    private static DataType rounded(List<DataType> arguments, List<@Nullable Object> constants) {
        DataType type = arguments.get(0);
        if (type.kind() != DataType.Kind.DECIMAL) {
            return type.isInteger() ? type : DataType.DOUBLE;
        }
        Object digits = arguments.size() == 1 ? (Object) 0L : constants.get(1);
        int scale = digits instanceof Number given
                ? (int) Math.max(0, Math.min(type.scale(), given.doubleValue()))
                : type.scale();
        return DataType.decimal(
                Math.min(DataType.MAX_DECIMAL_PRECISION, type.precision() - type.scale() + 1 + scale), scale);
    }

    private static void real(Library library, String name, DoubleUnaryOperator function) {
        library.add(name + "(double) double", (Double value) -> defined(name, function.applyAsDouble(value), value));
    }

    /** Exact for the powers of the base, where the quotient alone can fall just short. */
    private static double logarithm(double base, double value) {
        double quotient = Math.log(value) / Math.log(base);
        return Double.isFinite(quotient) && Math.pow(base, Math.rint(quotient)) == value
                ? Math.rint(quotient)
                : quotient;
    }

    private static double defined(String name, double result, double... arguments) {
        if (Double.isFinite(result) || !Arrays.stream(arguments).allMatch(Double::isFinite)) {
            return result;
        }
        String call = Arrays.stream(arguments)
                .mapToObj(argument -> Numbers.format(argument, DataType.DOUBLE))
                .collect(Collectors.joining(", ", name + "(", ")"));
        throw Double.isNaN(result)
                ? new SluiceException(ErrorCode.INVALID_ARGUMENT, call + " is not defined")
                : new SluiceException(ErrorCode.OUT_OF_RANGE, call + " is out of range");
    }

    private static long bucket(Object[] arguments) {
        double value = (Double) arguments[0];
        double first = (Double) arguments[1];
        double last = (Double) arguments[2];
        long count = (Long) arguments[3];
        if (count < 1 || first == last || Double.isNaN(value) || !Double.isFinite(last - first)) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT,
                    "WIDTH_BUCKET needs a number, two different finite bounds and a count above zero");
        }
        return (long) Math.max(0, Math.min(count + 1.0, Math.floor(count * (value - first) / (last - first)) + 1));
    }
}
