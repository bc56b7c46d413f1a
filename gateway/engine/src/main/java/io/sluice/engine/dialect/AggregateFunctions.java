package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLeadLagAggFunction;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Optionality;

/** The aggregate functions that Calcite lacks, or types or expands in a way that loses digits. */
final class AggregateFunctions {
    private static final SqlOperator PERCENTILE_CONT = percentile(SqlKind.PERCENTILE_CONT, call -> {
        if (!SqlTypeUtil.isNumeric(call.getCollationType())) {
            throw new SluiceException(
                    ErrorCode.INVALID_QUERY,
                    "PERCENTILE_CONT orders by a number. For other values, use PERCENTILE_DISC");
        }
        return Types.toCalcite(DataType.DOUBLE);
    });

    private static final SqlOperator PERCENTILE_DISC = percentile(
            SqlKind.PERCENTILE_DISC,
            call -> call.getTypeFactory().createTypeWithNullability(call.getCollationType(), true));

    static final List<SqlOperator> ALL = List.of(
            PERCENTILE_CONT,
            PERCENTILE_DISC,
            TimeWindows.SESSION_START,
            TimeWindows.SESSION_END,
            neighbour(SqlKind.LAG),
            neighbour(SqlKind.LEAD),
            SqlLibraryOperators.COUNTIF,
            ((SqlBasicAggFunction) SqlLibraryOperators.COUNTIF).withName("COUNT_IF"),
            statistic("MEDIAN", OperandTypes.NUMERIC),
            statistic("CORR", OperandTypes.NUMERIC_NUMERIC),
            statistic("COVAR_POP", OperandTypes.NUMERIC_NUMERIC),
            statistic("COVAR_SAMP", OperandTypes.NUMERIC_NUMERIC));

    private static final Set<String> KEEP_NULLS =
            Set.of("ARRAY_AGG", "LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE", "NTILE", "GROUPING");

    /** These leave out the rows whose last argument is NULL. */
    private static final Set<String> BY_KEY = Set.of("MIN_BY", "MAX_BY", "ARG_MIN", "ARG_MAX");

    private AggregateFunctions() {}

    /** The parser binds the percentiles to Calcite's operators, and PostgreSQL's form of MODE has no argument. */
    static SqlNode rewriteWithinGroup(SqlCall withinGroup) {
        if (!(withinGroup.operand(0) instanceof SqlCall call)) {
            return withinGroup;
        }
        SqlNodeList order = withinGroup.operand(1);
        if (call.getOperator().getName().equalsIgnoreCase("MODE")
                && call.operandCount() == 0
                && order.size() == 1
                && !order.get(0).isA(EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
            return SqlStdOperatorTable.MODE.createCall(withinGroup.getParserPosition(), order.get(0));
        }
        for (SqlOperator own : List.of(PERCENTILE_CONT, PERCENTILE_DISC)) {
            if (call.getKind() == own.getKind() && call.operandCount() == 1) {
                withinGroup.setOperand(0, own.createCall(call.getParserPosition(), call.getOperandList()));
            }
        }
        return withinGroup;
    }

    /** Calcite has no FILTER before OVER. An aggregate leaves NULLs out, so it is given one for each row that fails. */
    static SqlCall rewriteFilter(SqlCall over) {
        if (!(over.operand(0) instanceof SqlCall filter)
                || filter.getKind() != SqlKind.FILTER
                || !(filter.operand(0) instanceof SqlCall call)) {
            return over;
        }
        String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
        if (!(call.getOperator() instanceof SqlFunction) || call.operandCount() == 0 || KEEP_NULLS.contains(name)) {
            throw Syntax.unsupported(filter, name + " with both FILTER and OVER");
        }
        List<SqlNode> arguments = new ArrayList<>(call.getOperandList());
        int index = BY_KEY.contains(name) ? arguments.size() - 1 : 0;
        SqlNode value = arguments.get(index);
        if (name.equals("COUNT") && value instanceof SqlIdentifier id && id.isStar()) {
            value = Syntax.number(value, 1);
        }
        SqlParserPos position = call.getParserPosition();
        arguments.set(
                index,
                new SqlCase(
                        position,
                        null,
                        SqlNodeList.of(filter.<SqlNode>operand(1)),
                        SqlNodeList.of(value),
                        SqlLiteral.createNull(position)));
        return Syntax.call(
                over,
                over.getOperator(),
                call.getOperator().createCall(call.getFunctionQuantifier(), position, arguments),
                over.operand(1));
    }

    private static SqlOperator percentile(SqlKind kind, SqlReturnTypeInference type) {
        // FILTER asks for the type again, with a binding that does not know the order.
        SqlReturnTypeInference known = call -> call instanceof SqlCallBinding written
                ? written.getValidator().getValidatedNodeTypeIfKnown(written.getCall())
                : null;
        return SqlBasicAggFunction.create(kind, known.orElse(type), OperandTypes.UNIT_INTERVAL_NUMERIC_LITERAL)
                .withFunctionType(SqlFunctionCategory.SYSTEM)
                .withGroupOrder(Optionality.MANDATORY)
                .withPercentile(true)
                .withAllowsFraming(false);
    }

    /** Calcite takes a default to mean that the result is never NULL, but the other row can hold one. */
    private static SqlOperator neighbour(SqlKind function) {
        return new SqlLeadLagAggFunction(function) {
            @Override
            public RelDataType inferReturnType(SqlOperatorBinding call) {
                return call.getTypeFactory().createTypeWithNullability(super.inferReturnType(call), true);
            }
        };
    }

    private static SqlOperator statistic(String name, SqlOperandTypeChecker operands) {
        return SqlBasicAggFunction.create(
                name, SqlKind.OTHER_FUNCTION, call -> Types.toCalcite(DataType.DOUBLE), operands);
    }
}
