package io.sluice.engine.dialect;

import static org.apache.calcite.sql.type.SqlTypeFamily.ARRAY;
import static org.apache.calcite.sql.type.SqlTypeFamily.CHARACTER;
import static org.apache.calcite.sql.type.SqlTypeFamily.DATETIME;
import static org.apache.calcite.sql.type.SqlTypeFamily.INTEGER;

import io.sluice.api.type.DataType;
import io.sluice.engine.function.Headers;
import io.sluice.engine.function.JsonText;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Scalar;
import io.sluice.engine.function.Texts;
import io.sluice.engine.function.Times;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.ChainedSqlOperatorTable;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/**
 * The functions that a query can call: the standard's, and a list of others. No library is taken whole, since some of
 * their functions parse XML or geometry from the user.
 */
public final class Operators {
    private static final SqlOperator NOW = SqlBasicFunction.create("NOW", ReturnTypes.TIMESTAMP, OperandTypes.NILADIC)
            .withDynamic(true);

    public static final SqlOperator JSON =
            text("JSON", a -> JsonText.field((String) a[0], (String) a[1]), CHARACTER, CHARACTER);

    static final SqlOperator ROUND_SECONDS = new ScalarFunction(
            "$ROUND_SECONDS",
            ReturnTypes.ARG0,
            OperandTypes.family(DATETIME, INTEGER),
            arguments -> Times.roundSeconds((Long) arguments[0], (Long) arguments[1]));

    private static final SqlOperator TO_DECIMAL =
            SqlBasicFunction.create("$DECIMAL", Operators::decimalOf, OperandTypes.ANY);
    private static final SqlOperator TRY_DECIMAL =
            SqlBasicFunction.create("$TRY_DECIMAL", Operators::decimalOf, OperandTypes.ANY);

    /** Makes a date a timestamp, and leaves any other value alone. */
    static final SqlOperator WITH_TIME = SqlBasicFunction.create("$WITH_TIME", Operators::withTime, OperandTypes.ANY);

    /** These are casts to a type that depends on their argument's. */
    private static final Set<SqlOperator> CASTS = Set.of(TO_DECIMAL, TRY_DECIMAL, WITH_TIME);

    /** A function here takes the place of Calcite's of the same name. */
    private static final List<SqlOperator> OWN = List.of(
            NOW,
            WITH_TIME,
            rounding("ROUND", RoundingMode.HALF_UP),
            rounding("TRUNCATE", RoundingMode.DOWN),
            rounding("TRUNC", RoundingMode.DOWN),
            ROUND_SECONDS,
            TO_DECIMAL,
            TRY_DECIMAL,
            text("HEADER", a -> Headers.last((List<?>) a[0], (String) a[1]), ARRAY, CHARACTER),
            JSON,
            text("JSONS", a -> JsonText.fieldOfEach((String) a[0], (String) a[1]), CHARACTER, CHARACTER),
            text("LEFT", a -> Texts.left((String) a[0], (Long) a[1]), CHARACTER, INTEGER),
            text("RIGHT", a -> Texts.right((String) a[0], (Long) a[1]), CHARACTER, INTEGER),
            new ScalarFunction("SUBSTR", ReturnTypes.ARG0_NULLABLE, substringOperands(), Texts::substring));

    private static final List<SqlOperator> FROM_LIBRARIES = List.of(
            SqlLibraryOperators.ARRAY_AGG,
            SqlLibraryOperators.BOOL_AND,
            SqlLibraryOperators.BOOL_OR,
            SqlLibraryOperators.CONCAT_FUNCTION_WITH_NULL,
            SqlLibraryOperators.ENDS_WITH,
            SqlLibraryOperators.GREATEST_PG,
            SqlLibraryOperators.IFNULL,
            SqlLibraryOperators.ILIKE,
            SqlLibraryOperators.LEAST_PG,
            SqlLibraryOperators.LENGTH,
            SqlLibraryOperators.LTRIM,
            SqlLibraryOperators.MAX_BY,
            SqlLibraryOperators.MD5,
            SqlLibraryOperators.MIN_BY,
            SqlLibraryOperators.NOT_ILIKE,
            SqlLibraryOperators.REVERSE,
            SqlLibraryOperators.RTRIM,
            SqlLibraryOperators.SPLIT_PART,
            SqlLibraryOperators.STARTS_WITH,
            SqlLibraryOperators.STRING_AGG,
            SqlLibraryOperators.TIMESTAMP_MILLIS,
            SqlLibraryOperators.TIMESTAMP_SECONDS,
            SqlLibraryOperators.TO_HEX,
            SqlLibraryOperators.TRY_CAST,
            SqlLibraryOperators.UNIX_MILLIS,
            SqlLibraryOperators.UNIX_SECONDS);

    static final SqlOperatorTable TABLE =
            new ChainedSqlOperatorTable(List.of(
                    SqlOperatorTables.of(OWN),
                    SqlOperatorTables.of(AggregateFunctions.ALL),
                    SqlStdOperatorTable.instance(),
                    SqlOperatorTables.of(FROM_LIBRARIES))) {
                @Override
                public void lookupOperatorOverloads(
                        SqlIdentifier name,
                        @Nullable SqlFunctionCategory category,
                        SqlSyntax syntax,
                        List<SqlOperator> found,
                        SqlNameMatcher matcher) {
                    int before = found.size();
                    for (int table = 0; table < tableList.size() && found.size() == before; table++) {
                        tableList
                                .get(table)
                                .lookupOperatorOverloads(
                                        name, category, syntax, found, SqlNameMatchers.withCaseSensitive(false));
                    }
                }
            };

    /** Turns calls into expressions. */
    public static final SqlRexConvertletTable CONVERTLETS = node -> CASTS.contains(node.getOperator())
            ? (context, call) -> context.getRexBuilder()
                    .makeAbstractCast(
                            context.getValidator().getValidatedNodeType(call),
                            context.convertExpression(call.operand(0)),
                            call.getOperator().equals(TRY_DECIMAL))
            : StandardConvertletTable.INSTANCE.get(node);

    private Operators() {}

    /** The cast to a DECIMAL with no stated digits, which keeps those of its argument. */
    static SqlOperator toDecimal(SqlKind cast) {
        return cast == SqlKind.SAFE_CAST ? TRY_DECIMAL : TO_DECIMAL;
    }

    private static RelDataType decimalOf(SqlOperatorBinding call) {
        RelDataType argument = call.getOperandType(0);
        return Types.toCalcite(
                SqlTypeUtil.isExactNumeric(argument)
                        ? DataType.decimal(argument.getPrecision(), argument.getScale())
                        : Types.ANY_DECIMAL);
    }

    private static RelDataType withTime(SqlOperatorBinding call) {
        RelDataType argument = call.getOperandType(0);
        return SqlTypeUtil.isDate(argument) ? Types.toCalcite(DataType.TIMESTAMP) : argument;
    }

    private static SqlOperator rounding(String name, RoundingMode mode) {
        return new ScalarFunction(
                name,
                Operators::rounded,
                OperandTypes.NUMERIC.or(OperandTypes.NUMERIC_INTEGER),
                arguments -> Numbers.round(arguments[0], arguments.length > 1 ? (Long) arguments[1] : 0, mode));
    }

    /** A decimal keeps the digits that it is rounded to, and gains one for a carry. */
    private static RelDataType rounded(SqlOperatorBinding call) {
        DataType type = Types.of(call.getOperandType(0));
        if (type.kind() != DataType.Kind.DECIMAL) {
            return Types.toCalcite(type.isInteger() ? type : DataType.DOUBLE);
        }
        Integer digits = call.getOperandCount() == 1
                ? Integer.valueOf(0)
                : call.isOperandLiteral(1, false) ? call.getOperandLiteralValue(1, Integer.class) : null;
        int scale = digits == null ? type.scale() : Math.max(0, Math.min(type.scale(), digits));
        return Types.toCalcite(DataType.decimal(
                Math.min(DataType.MAX_DECIMAL_PRECISION, type.precision() - type.scale() + 1 + scale), scale));
    }

    private static SqlOperandTypeChecker substringOperands() {
        return OperandTypes.family(List.of(CHARACTER, INTEGER, INTEGER), index -> index == 2);
    }

    private static SqlOperator text(String name, Scalar code, SqlTypeFamily... operands) {
        return new ScalarFunction(name, ReturnTypes.VARCHAR_FORCE_NULLABLE, OperandTypes.family(operands), code);
    }
}
