package io.sluice.engine.expression;

import static io.sluice.engine.expression.Expressions.strict;

import com.google.common.base.Utf8;
import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.ScalarFunction;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.dialect.UserOperator;
import io.sluice.engine.function.Arithmetic;
import io.sluice.engine.function.Casts;
import io.sluice.engine.function.LikePattern;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Texts;
import io.sluice.engine.function.Times;
import io.sluice.engine.function.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Chooses the code for each call. */
final class Calls {
    private Calls() {}

    static Expression of(RexCall call) {
        return Optional.ofNullable(Logic.of(call))
                .or(() -> Optional.ofNullable(SessionValues.of(call)))
                .or(() -> Optional.ofNullable(arithmetic(call)))
                .or(() -> Optional.ofNullable(text(call)))
                .or(() -> Optional.ofNullable(JsonCalls.of(call)))
                .or(() -> Optional.ofNullable(other(call)))
                .orElseGet(() -> CalciteCalls.of(call));
    }

    private static @Nullable Expression arithmetic(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (!isCount(call) || !operands.stream().allMatch(Calls::isCount)) {
            return null;
        }
        DataType type = Types.of(call.getType());
        if (call.getOperator().equals(SqlStdOperatorTable.ABS)) {
            return strict(
                    operands, x -> Values.compare(x[0], 0L) < 0 ? Arithmetic.SUBTRACT.apply(0L, x[0], type) : x[0]);
        }
        if (call.getKind() == SqlKind.MINUS_PREFIX) {
            return strict(operands, x -> Arithmetic.MULTIPLY.apply(-1L, x[0], type));
        }
        Arithmetic operation =
                switch (call.getKind()) {
                    case PLUS, CHECKED_PLUS -> Arithmetic.ADD;
                    case MINUS, CHECKED_MINUS -> Arithmetic.SUBTRACT;
                    case TIMES, CHECKED_TIMES -> Arithmetic.MULTIPLY;
                    case DIVIDE, CHECKED_DIVIDE -> Arithmetic.DIVIDE;
                    case MOD -> Arithmetic.REMAINDER;
                    default -> null;
                };
        return operation == null || call.getOperator().equals(SqlStdOperatorTable.DIVIDE_INTEGER)
                ? null
                : strict(operands, x -> operation.apply(x[0], x[1], type));
    }

    private static boolean isCount(RexNode node) {
        return SqlTypeUtil.isNumeric(node.getType()) || SqlTypeUtil.isInterval(node.getType());
    }

    private static @Nullable Expression text(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (call.getKind() == SqlKind.TRIM) {
            SqlTrimFunction.Flag side =
                    Objects.requireNonNull(((RexLiteral) operands.get(0)).getValueAs(SqlTrimFunction.Flag.class));
            return strict(
                    operands.subList(1, 3),
                    x -> Texts.trim((String) x[1], (String) x[0], side.getLeft() > 0, side.getRight() > 0));
        }
        if (operands.isEmpty() || !SqlTypeUtil.isCharacter(operands.get(0).getType())) {
            return null;
        }
        return switch (call.getOperator().getName()) {
            case "CHAR_LENGTH" -> strict(operands, x -> Texts.length((String) x[0]));
            case "OCTET_LENGTH" -> strict(operands, x -> (long) Utf8.encodedLength((String) x[0]));
            case "ASCII" ->
                strict(operands, x ->
                        (long) ((String) x[0]).codePoints().findFirst().orElse(0));
            case "SUBSTRING" -> strict(operands, Texts::substring);
            case "POSITION" -> strict(operands, Texts::position);
            case "OVERLAY" -> strict(operands, Texts::overlay);
            case "||" -> strict(operands, x -> (String) x[0] + x[1]);
            case "UPPER" -> strict(operands, x -> ((String) x[0]).toUpperCase(Locale.ROOT));
            case "LOWER" -> strict(operands, x -> ((String) x[0]).toLowerCase(Locale.ROOT));
            case "LIKE" -> like(operands, text -> text);
            case "ILIKE" -> like(operands, text -> text.toLowerCase(Locale.ROOT));
            default -> null;
        };
    }

    private static Expression like(List<RexNode> operands, UnaryOperator<String> fold) {
        Expression text = Expressions.of(operands.get(0));
        Expression pattern = likePattern(operands, fold);
        boolean fixed = operands.stream().skip(1).allMatch(Expressions::isSameForAllRows);
        Expression patterns = fixed ? Expressions.once(pattern) : pattern;
        return (batch, execution) -> {
            Evaluator texts = text.bind(batch, execution);
            Evaluator matchers = patterns.bind(batch, execution);
            return row ->
                    texts.evaluate(row) instanceof String value && matchers.evaluate(row) instanceof LikePattern like
                            ? like.matches(fold.apply(value))
                            : null;
        };
    }

    /** Gives a {@link LikePattern} from the operands of LIKE. */
    static Expression likePattern(List<RexNode> operands, UnaryOperator<String> fold) {
        return strict(
                operands.subList(1, operands.size()),
                x -> new LikePattern(
                        fold.apply((String) x[0]),
                        x.length > 1 ? fold.apply((String) x[1]) : LikePattern.DEFAULT_ESCAPE));
    }

    private static @Nullable Expression other(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (call.getOperator() instanceof UserOperator user) {
            return UserCalls.of(user.function(), operands);
        }
        if (call.getOperator() instanceof ScalarFunction function) {
            DataType type = Types.of(call.getType());
            return strict(operands, x -> {
                Object result = function.code().apply(x);
                return result instanceof Number && Numbers.isNumeric(type) ? Numbers.convert(result, type) : result;
            });
        }
        if (call.getOperator().equals(SqlStdOperatorTable.MINUS_DATE)
                && operands.stream().anyMatch(operand -> SqlTypeUtil.isDate(operand.getType()))
                && operands.stream().anyMatch(operand -> SqlTypeUtil.isTimestamp(operand.getType()))) {
            // Calcite would subtract days from milliseconds.
            RelDataType timestamp = Types.toCalcite(DataType.TIMESTAMP);
            return Expressions.of(call.clone(
                    call.getType(),
                    Lists.transform(
                            operands,
                            operand -> SluiceRexBuilder.INSTANCE.makeAbstractCast(timestamp, operand, false))));
        }
        return switch (call.getKind()) {
            case CAST, SAFE_CAST -> cast(call);
            case ITEM -> operands.get(0).getType().isStruct() ? null : strict(operands, x -> item(x[0], x[1]));
            case ROW, ARRAY_VALUE_CONSTRUCTOR -> list(call);
            default -> null;
        };
    }

    private static @Nullable Object item(Object collection, Object key) {
        if (collection instanceof Map<?, ?> map) {
            return map.get(key);
        }
        List<?> elements = (List<?>) collection;
        long position = ((Number) key).longValue();
        return position < 1 || position > elements.size() ? null : elements.get((int) position - 1);
    }

    private static Expression list(RexCall call) {
        DataType type = Types.of(call.getType());
        List<DataType> given = call.getOperands().stream()
                .map(part -> Types.of(part.getType()))
                .toList();
        return Expressions.call(call.getOperands(), parts -> row -> {
            List<@Nullable Object> values = new ArrayList<>(parts.length);
            for (int index = 0; index < parts.length; index++) {
                DataType wanted = type.fieldType(call.getKind() == SqlKind.ROW ? index : 0);
                values.add(Casts.cast(parts[index].evaluate(row), given.get(index), wanted));
            }
            return values;
        });
    }

    private static @Nullable Expression cast(RexCall call) {
        RexNode operand = call.getOperands().get(0);
        if (call.getOperands().size() > 1) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, "CAST with FORMAT is not supported");
        }
        boolean fromInterval = SqlTypeUtil.isInterval(operand.getType());
        if (fromInterval && SqlTypeUtil.isCharacter(call.getType())) {
            boolean months = operand.getType().getSqlTypeName().isYearMonth();
            return strict(
                    List.of(operand),
                    x -> months ? Times.formatMonths((Long) x[0]) : Times.formatDuration((Long) x[0]));
        }
        if (fromInterval != SqlTypeUtil.isInterval(call.getType())
                || operand.getType().getSqlTypeName() == SqlTypeName.ANY) {
            return null;
        }
        DataType from = Types.of(operand.getType());
        DataType to = Types.of(call.getType());
        if (from.equals(to)) {
            return Expressions.of(operand);
        }
        return strict(List.of(operand), x -> {
            try {
                return Casts.cast(x[0], from, to);
            } catch (SluiceException e) {
                if (call.getKind() == SqlKind.CAST || e.code() == ErrorCode.NOT_SUPPORTED) {
                    throw e;
                }
                return null;
            }
        });
    }
}
