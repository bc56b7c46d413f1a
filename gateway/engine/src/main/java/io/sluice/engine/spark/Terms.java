package io.sluice.engine.spark;

import static io.sluice.api.type.DataType.BOOLEAN;

import com.google.common.collect.Lists;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.InList;
import io.sluice.engine.dialect.ScalarFunction;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.expression.Expressions;
import io.sluice.engine.function.Casts;
import io.sluice.engine.function.LikePattern;
import io.sluice.engine.function.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Translates the expressions for which Spark gives Sluice's value or an error, and finds all others {@link Unsuitable}. What
 * reads no column, such as a parameter or the time, is computed here.
 */
public record Terms(Execution execution) {
    /** Spark matches with a regular expression, whose time grows with the text's length to the power of this. */
    private static final int MAX_RUNS_OF_LIKE = 3;

    public Term of(RexNode node) {
        if (RexOver.containsOver(node)) {
            throw new Unsuitable("a window function");
        }
        DataType type = Types.of(node.getType());
        if (Expressions.isSameForAllRows(node)) {
            return SparkTypes.literal(constant(node), type);
        }
        if (SqlTypeUtil.isInterval(node.getType())) {
            throw new Unsuitable("an interval");
        }
        if (node instanceof RexInputRef column) {
            var unused = SparkTypes.of(type);
            return Term.column(column.getIndex(), type);
        }
        if (node instanceof RexCall call) {
            return call(call, type);
        }
        throw new Unsuitable("a field of a computed value");
    }

    /** The expression, cast. */
    public Term of(RexNode node, DataType type) {
        return Expressions.isSameForAllRows(node) && !RexOver.containsOver(node)
                ? SparkTypes.literal(computed(() -> Casts.cast(constant(node), Types.of(node.getType()), type)), type)
                : SparkTypes.cast(of(node), type);
    }

    public static Term all(List<Term> conditions) {
        return switch (conditions.size()) {
            case 0 -> SparkTypes.literal(true, BOOLEAN);
            case 1 -> conditions.get(0);
            default -> Term.of(BOOLEAN, "(" + Term.places(conditions.size(), " AND ") + ")", conditions);
        };
    }

    /** The value of an expression that reads no column. */
    @Nullable Object constant(RexNode node) {
        return computed(() -> Expressions.of(node).value(execution));
    }

    /** Whether such a failure fails the query depends on whether a row comes to it. */
    private static <T extends @Nullable Object> T computed(Supplier<T> value) {
        try {
            return value.get();
        } catch (SluiceException failure) {
            throw new Unsuitable("a constant that cannot be computed");
        }
    }

    private Term call(RexCall call, DataType type) {
        if (call.getOperator() instanceof ScalarFunction) {
            return new LibraryTerms(this, call, type).term();
        }
        List<RexNode> operands = call.getOperands();
        if (call.getOperator() instanceof InList) {
            return comparison("(# IN (" + Term.places(operands.size() - 1, ", ") + "))", operands);
        }
        String name = call.getOperator().getName();
        return switch (call.getKind()) {
            case AND, OR -> logic("(" + Term.places(operands.size(), " " + name + " ") + ")", operands);
            case NOT -> logic("(NOT #)", operands);
            case IS_TRUE, IS_FALSE, IS_NOT_TRUE, IS_NOT_FALSE -> logic("(# " + name + ")", operands);
            case IS_NULL -> comparison("(# IS NULL)", operands);
            case IS_NOT_NULL -> comparison("(# IS NOT NULL)", operands);
            case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                comparison("(# " + call.getKind().sql + " #)", operands);
            case IS_NOT_DISTINCT_FROM -> comparison("(# <=> #)", operands);
            case IS_DISTINCT_FROM -> comparison("(NOT # <=> #)", operands);
            case SEARCH -> of(RexUtil.expandSearch(SluiceRexBuilder.INSTANCE, null, call));
            case CASE -> choice(operands, type);
            case COALESCE ->
                Term.of(type, "coalesce(" + Term.places(operands.size(), ", ") + ")", each(operands, type));
            case CAST -> of(operands.get(0), type);
            case LIKE -> like(call);
            case PLUS, CHECKED_PLUS -> arithmetic("(# + #)", call, type);
            case MINUS, CHECKED_MINUS -> arithmetic("(# - #)", call, type);
            case TIMES, CHECKED_TIMES -> arithmetic("(# * #)", call, type);
            case MINUS_PREFIX -> arithmetic("(- #)", call, type);
            case DIVIDE, CHECKED_DIVIDE -> division("(# div #)", call, type);
            case MOD -> division("(# % #)", call, type);
            default -> throw new Unsuitable(name);
        };
    }

    private List<Term> each(List<RexNode> operands, DataType type) {
        return operands.stream().map(operand -> of(operand, type)).toList();
    }

    private Term logic(String form, List<RexNode> operands) {
        return Term.of(BOOLEAN, form, each(operands, BOOLEAN));
    }

    private Term comparison(String form, List<RexNode> operands) {
        return Term.of(BOOLEAN, form, each(operands, SparkTypes.common(typesOf(operands))));
    }

    private static List<DataType> typesOf(List<RexNode> operands) {
        return Lists.transform(operands, operand -> Types.of(operand.getType()));
    }

    private Term choice(List<RexNode> operands, DataType type) {
        List<Term> parts = new ArrayList<>();
        for (RexNode operand : operands) {
            parts.add(of(operand, parts.size() % 2 == 0 && parts.size() < operands.size() - 1 ? BOOLEAN : type));
        }
        return Term.of(type, "CASE" + " WHEN # THEN #".repeat(operands.size() / 2) + " ELSE # END", parts);
    }

    /** Sluice fails where a DOUBLE overflows, and Spark goes on with an infinity. */
    private Term arithmetic(String form, RexCall call, DataType type) {
        List<DataType> types = typesOf(call.getOperands());
        if (!Numbers.isExact(type) || !types.stream().allMatch(Numbers::isExact)) {
            throw new Unsuitable("arithmetic on " + type.kind());
        }
        if (type.isInteger() && types.stream().allMatch(DataType::isInteger)) {
            return SparkTypes.narrowed(Term.of(type, form, each(call.getOperands(), DataType.BIGINT)), type);
        }
        if (type.isInteger() || types.stream().mapToInt(DataType::scale).sum() > SparkTypes.MAX_DIGITS) {
            throw new Unsuitable("arithmetic on " + types);
        }
        List<Term> decimals = call.getOperands().stream()
                .map(operand -> of(operand, SparkTypes.asDecimal(Types.of(operand.getType()))))
                .toList();
        return SparkTypes.castTo(Term.of(type, form, decimals), type);
    }

    /** Spark gives a quotient of decimals another scale. */
    private Term division(String form, RexCall call, DataType type) {
        if (!type.isInteger()
                || !typesOf(call.getOperands()).stream().allMatch(DataType::isInteger)
                || call.getOperator().equals(SqlStdOperatorTable.DIVIDE_INTEGER)) {
            throw new Unsuitable((call.isA(SqlKind.MOD) ? "MOD of " : "division of ") + type.kind());
        }
        return arithmetic(form, call, type);
    }

    private Term like(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (!call.getOperator().equals(SqlStdOperatorTable.LIKE)) {
            throw new Unsuitable(call.getOperator().getName());
        }
        if (!operands.stream().skip(1).allMatch(Expressions::isSameForAllRows)
                || !(constant(operands.get(1)) instanceof String pattern)
                || !((operands.size() > 2 ? constant(operands.get(2)) : LikePattern.DEFAULT_ESCAPE)
                        instanceof String escape)) {
            throw new Unsuitable("LIKE with no fixed pattern");
        }
        String plain = computed(() -> new LikePattern(pattern, escape).withDefaultEscape());
        if (plain.chars().filter(character -> character == '%').count() > MAX_RUNS_OF_LIKE) {
            throw new Unsuitable("LIKE with more than " + MAX_RUNS_OF_LIKE + " percent signs");
        }
        return Term.of(
                BOOLEAN,
                "(# LIKE #)",
                of(operands.get(0), DataType.VARCHAR),
                SparkTypes.literal(plain, DataType.VARCHAR));
    }
}
