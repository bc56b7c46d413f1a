package io.sluice.engine.expression;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.UserFunction;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.function.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Calls the functions that an operator has added. */
final class UserCalls {
    private UserCalls() {}

    static Expression of(UserFunction function, List<RexNode> operands) {
        List<RexNode> converted = IntStream.range(0, operands.size())
                .mapToObj(index -> convert(
                        function, operands.get(index), function.parameters().get(index)))
                .toList();
        return Expressions.call(converted, evaluators -> row -> {
            List<@Nullable Object> arguments = new ArrayList<>(evaluators.length);
            for (Evaluator evaluator : evaluators) {
                arguments.add(evaluator.evaluate(row));
            }
            try {
                return result(function.code().apply(arguments), function.result());
            } catch (SluiceException e) {
                throw e;
            } catch (RuntimeException e) {
                throw new SluiceException(ErrorCode.INVALID_ARGUMENT, function.name() + " failed: " + e, e);
            }
        });
    }

    private static RexNode convert(UserFunction function, RexNode operand, DataType type) {
        DataType given = Types.of(operand.getType());
        if (type.isInteger() && (given.scale() > 0 || given.equals(DataType.DOUBLE) || given.equals(DataType.REAL))) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY, function.name() + " takes " + type + ", not " + given + ". Add a CAST");
        }
        return given.equals(type) || (type.equals(Types.ANY_DECIMAL) && given.kind() == DataType.Kind.DECIMAL)
                ? operand
                : SluiceRexBuilder.INSTANCE.makeAbstractCast(Types.toCalcite(type), operand, false);
    }

    private static @Nullable Object result(@Nullable Object value, DataType type) {
        if (!(value instanceof Number number) || !Numbers.isNumeric(type)) {
            return value;
        }
        if (number instanceof Float || number instanceof Double) {
            return Numbers.convert(number.doubleValue(), type);
        }
        return Numbers.convert(number instanceof Long ? number : new BigDecimal(number.toString()), type);
    }
}
