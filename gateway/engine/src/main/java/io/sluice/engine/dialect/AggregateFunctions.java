package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.util.EnumSet;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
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
            SqlLibraryOperators.COUNTIF,
            ((SqlBasicAggFunction) SqlLibraryOperators.COUNTIF).withName("COUNT_IF"),
            statistic("MEDIAN", OperandTypes.NUMERIC),
            statistic("CORR", OperandTypes.NUMERIC_NUMERIC),
            statistic("COVAR_POP", OperandTypes.NUMERIC_NUMERIC),
            statistic("COVAR_SAMP", OperandTypes.NUMERIC_NUMERIC));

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

    private static SqlOperator statistic(String name, SqlOperandTypeChecker operands) {
        return SqlBasicAggFunction.create(
                name, SqlKind.OTHER_FUNCTION, call -> Types.toCalcite(DataType.DOUBLE), operands);
    }
}
