package io.sluice.engine.dialect;

import io.sluice.api.type.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Rewrites that need no types, applied before validation. */
public final class SyntaxRewriter extends SqlShuttle {
    private static final Map<String, SqlTypeName> TYPE_ALIASES = Map.of(
            "text", SqlTypeName.VARCHAR,
            "bytea", SqlTypeName.VARBINARY,
            "bool", SqlTypeName.BOOLEAN,
            "int2", SqlTypeName.SMALLINT,
            "int4", SqlTypeName.INTEGER,
            "int8", SqlTypeName.BIGINT,
            "float4", SqlTypeName.REAL,
            "float8", SqlTypeName.DOUBLE);

    private final Map<Integer, DataType> parameterTypes;
    private final List<SqlNode> rowCounts = new ArrayList<>();

    private SyntaxRewriter(Map<Integer, DataType> parameterTypes) {
        this.parameterTypes = parameterTypes;
    }

    /** The types are for those parameters whose values do not fit the type of their place. */
    public static SqlNode rewrite(SqlNode query, Map<Integer, DataType> parameterTypes) {
        return Objects.requireNonNull(query.accept(new SyntaxRewriter(parameterTypes)));
    }

    @Override
    public SqlNode visit(SqlDynamicParam parameter) {
        DataType type = parameterTypes.get(parameter.getIndex());
        return type == null || rowCounts.contains(parameter)
                ? parameter
                : SqlStdOperatorTable.CAST.createCall(
                        parameter.getParserPosition(), parameter, SqlTypeUtil.convertTypeToSpec(Types.toCalcite(type)));
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        if (call.getKind() == SqlKind.AND || call.getKind() == SqlKind.OR) {
            return balance(call.getOperator(), terms(call));
        }
        if (call instanceof SqlOrderBy limit) {
            rowCounts.add(limit.fetch);
            rowCounts.add(limit.offset);
        }
        SqlNode rewritten = super.visit(call);
        if (rewritten instanceof SqlCall ordered && ordered.getKind() == SqlKind.WITHIN_GROUP) {
            return AggregateFunctions.rewriteWithinGroup(ordered);
        }
        if (rewritten instanceof SqlCall sum && (sum.getKind() == SqlKind.PLUS || sum.getKind() == SqlKind.MINUS)) {
            return keepTimeOfDay(sum);
        }
        return rewritten instanceof SqlCall cast
                        && (cast.getKind() == SqlKind.CAST || cast.getKind() == SqlKind.SAFE_CAST)
                ? rewriteCast(cast)
                : rewritten;
    }

    /** Calcite would add hours to a date and then drop them. */
    private static SqlNode keepTimeOfDay(SqlCall sum) {
        for (int index = 0; index < 2; index++) {
            if (hasTimeOfDay(sum.operand(1 - index)) && !hasTimeOfDay(sum.operand(index))) {
                sum.setOperand(
                        index, Operators.WITH_TIME.createCall(sum.getParserPosition(), sum.<SqlNode>operand(index)));
            }
        }
        return sum;
    }

    private static boolean hasTimeOfDay(SqlNode node) {
        if (node instanceof SqlIntervalLiteral literal) {
            return hasTimeOfDay(
                    literal.getValueAs(SqlIntervalLiteral.IntervalValue.class).getIntervalQualifier());
        }
        if (node instanceof SqlIntervalQualifier unit) {
            return !unit.isYearMonth() && unit.typeName() != SqlTypeName.INTERVAL_DAY;
        }
        return node.isA(EnumSet.of(SqlKind.INTERVAL, SqlKind.TIMES, SqlKind.DIVIDE, SqlKind.MINUS_PREFIX))
                && ((SqlCall) node).getOperandList().stream().anyMatch(SyntaxRewriter::hasTimeOfDay);
    }

    private List<SqlNode> terms(SqlCall chain) {
        List<SqlNode> terms = new ArrayList<>();
        Deque<SqlNode> pending = new ArrayDeque<>(List.of(chain));
        while (!pending.isEmpty()) {
            SqlNode node = pending.pop();
            if (node.getKind() == chain.getKind()) {
                pending.push(((SqlCall) node).operand(1));
                pending.push(((SqlCall) node).operand(0));
            } else {
                terms.add(Objects.requireNonNull(node.accept(this)));
            }
        }
        return terms;
    }

    /** Calcite recurses over the tree, so a long chain would overflow the stack. */
    private static SqlNode balance(SqlOperator operator, List<SqlNode> terms) {
        if (terms.size() == 1) {
            return terms.get(0);
        }
        int middle = terms.size() / 2;
        List<SqlNode> halves = List.of(
                balance(operator, terms.subList(0, middle)), balance(operator, terms.subList(middle, terms.size())));
        return operator.createCall(SqlParserPos.sum(halves), halves);
    }

    /** The types have no lengths, so a cast that states one becomes a function that applies it. */
    private static SqlNode rewriteCast(SqlCall cast) {
        if (cast.operandCount() != 2 || !(cast.operand(1) instanceof SqlDataTypeSpec target)) {
            return cast;
        }
        SqlParserPos position = cast.getParserPosition();
        SqlOperator operator = cast.getOperator().equals(SqlLibraryOperators.INFIX_CAST)
                ? SqlStdOperatorTable.CAST
                : cast.getOperator();
        SqlNode plain = operator.createCall(position, cast.operand(0), withoutAlias(target));
        if (!(target.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic)) {
            return plain;
        }
        String name = basic.getTypeName().getSimple();
        if (basic.getPrecision() < 0) {
            return name.equals("DECIMAL")
                    ? Operators.toDecimal(cast.getKind()).createCall(position, cast.<SqlNode>operand(0))
                    : plain;
        }
        SqlNode precision = SqlLiteral.createExactNumeric(Integer.toString(basic.getPrecision()), position);
        return switch (name) {
            case "CHAR", "VARCHAR", "BINARY", "VARBINARY" ->
                SqlStdOperatorTable.SUBSTRING.createCall(
                        position, plain, SqlLiteral.createExactNumeric("1", position), precision);
            case "TIME", "TIMESTAMP" ->
                basic.getPrecision() < 3 ? Operators.ROUND_SECONDS.createCall(position, plain, precision) : plain;
            default -> plain;
        };
    }

    private static SqlDataTypeSpec withoutAlias(SqlDataTypeSpec type) {
        SqlTypeName name = type.getTypeNameSpec() instanceof SqlUserDefinedTypeNameSpec
                ? TYPE_ALIASES.get(type.getTypeName().toString().toLowerCase(Locale.ROOT))
                : null;
        SqlParserPos position = type.getParserPosition();
        return name == null ? type : new SqlDataTypeSpec(new SqlBasicTypeNameSpec(name, position), position);
    }
}
