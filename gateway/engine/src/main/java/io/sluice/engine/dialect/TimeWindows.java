package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlGroupedWindowFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlBasicAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Spells TUMBLE, HOP and SESSION out as plain SQL: a computed column, an UNNEST, and two window functions. Columns are
 * then pruned, and conditions pushed down, as in any subquery.
 */
public final class TimeWindows {
    /** These take the start and the end of each row's own window, and give those of the windows that overlap it. */
    public static final SqlOperator SESSION_START = sessionBound("$SESSION_START");

    public static final SqlOperator SESSION_END = sessionBound("$SESSION_END");

    private static final String START = "window_start";

    private TimeWindows() {}

    private static SqlOperator sessionBound(String name) {
        return SqlBasicAggFunction.create(
                name,
                SqlKind.OTHER_FUNCTION,
                call -> Types.toCalcite(DataType.TIMESTAMP),
                OperandTypes.family(SqlTypeFamily.TIMESTAMP, SqlTypeFamily.TIMESTAMP));
    }

    /** What stands for this call, if it is a window of time. A SELECT is changed in place. */
    static Optional<SqlNode> expand(SqlCall call) {
        if (call.getKind() == SqlKind.COLLECTION_TABLE
                && call.operand(0) instanceof SqlCall function
                && WindowArguments.isWindow(nameOf(function))) {
            return Optional.of(table(function, WindowArguments.of(nameOf(function), function)));
        }
        if (call instanceof SqlSelect select) {
            addGroupedWindows(select);
        }
        return Optional.ofNullable(
                switch (nameOf(call)) {
                    case "TUMBLE", "TUMBLE_START" -> tumble(call);
                    case "TUMBLE_END" -> end(tumble(call), call.operand(1));
                    case "HOP", "HOP_START" -> hopStart(call);
                    case "HOP_END" -> end(hopStart(call), call.operand(2));
                    case "SESSION", "SESSION_START", "SESSION_END" ->
                        throw Syntax.error(
                                call,
                                ErrorCode.NOT_SUPPORTED,
                                "SESSION goes in FROM: write FROM TABLE(SESSION(TABLE t, DESCRIPTOR(time), DESCRIPTOR(key), INTERVAL '5' MINUTE)), and GROUP BY key, window_start, window_end");
                    default -> null;
                });
    }

    static String nameOf(SqlCall call) {
        SqlOperator operator = call.getOperator();
        return operator instanceof SqlGroupedWindowFunction
                ? operator.getKind().name()
                : operator instanceof SqlUnresolvedFunction
                                && operator.getNameAsId().isSimple()
                        ? operator.getName().toUpperCase(Locale.ROOT)
                        : "";
    }

    private static SqlNode table(SqlCall call, WindowArguments window) {
        SqlNode from = as(window.data(), window.alias());
        SqlNode start;
        SqlNode end;
        if (nameOf(call).equals("SESSION")) {
            start = overSession(SESSION_START, call, window);
            end = overSession(SESSION_END, call, window);
        } else if (nameOf(call).equals("HOP")) {
            from = withHops(from, call, window.timeAndIntervals(), START);
            start = new SqlIdentifier(List.of(aliasOfHops(START), START), call.getParserPosition());
            end = end(SqlNode.clone(start), window.size());
        } else {
            start = Syntax.call(call, "$TUMBLE", window.timeAndIntervals());
            end = end(Syntax.call(call, "$TUMBLE", window.timeAndIntervals()), window.size());
        }
        SqlParserPos position = call.getParserPosition();
        SqlNode all = SqlIdentifier.star(List.of(window.alias(), ""), position, List.of(position, position));
        SqlNodeList columns = SqlNodeList.of(all, as(start, START), as(end, "window_end"));
        return new SqlSelect(
                position, null, columns, from, hasTime(window.time()), null, null, null, null, null, null, null, null);
    }

    /** Its operator sorts by the time, so the window needs no ORDER BY. */
    private static SqlNode overSession(SqlOperator bound, SqlCall call, WindowArguments window) {
        Supplier<SqlNode> time = () -> Syntax.call(call, "$SESSION", window.timeAndIntervals());
        SqlParserPos position = call.getParserPosition();

        return Syntax.call(
                call,
                SqlStdOperatorTable.OVER,
                Syntax.call(call, bound, time.get(), end(time.get(), window.size())),
                SqlWindow.create(
                        null,
                        null,
                        new SqlNodeList(window.keys(), position),
                        new SqlNodeList(position),
                        SqlLiteral.createBoolean(false, position),
                        null,
                        null,
                        null,
                        position));
    }

    /** Gives a query that groups by HOP its rows, and leaves out those that have no time, as the table functions do. */
    private static void addGroupedWindows(SqlSelect select) {
        for (SqlNode key : Objects.requireNonNullElse(select.getGroup(), SqlNodeList.EMPTY)) {
            SqlNode from = select.getFrom();
            if (from != null && key instanceof SqlCall call && nameOf(call).equals("HOP")) {
                select.setFrom(
                        withHops(from, call, argumentsOf(call), hopColumn(call).getSimple()));
            } else if (key instanceof SqlCall call && nameOf(call).equals("TUMBLE")) {
                SqlNode timed = hasTime(SqlNode.clone(tumble(call).<SqlNode>operand(0)));
                SqlNode where = select.getWhere();
                select.setWhere(where == null ? timed : Syntax.call(call, SqlStdOperatorTable.AND, where, timed));
            }
        }
    }

    private static SqlCall tumble(SqlCall call) {
        requireArguments(call, 2, "TUMBLE(time, size [, offset])");
        return Syntax.call(call, "$TUMBLE", argumentsOf(call));
    }

    /** The cast keeps the column's name from becoming the result's. */
    private static SqlNode hopStart(SqlCall call) {
        return Syntax.call(call, SqlStdOperatorTable.CAST, hopColumn(call), Syntax.type(call, SqlTypeName.TIMESTAMP));
    }

    /** It is named after the arguments, so that HOP_START finds only a HOP that has the same. */
    private static SqlIdentifier hopColumn(SqlCall call) {
        requireArguments(call, 3, "HOP(time, slide, size [, offset])");
        if (!SluiceValidator.parametersOf(call).isEmpty()) {
            throw Syntax.error(
                    call,
                    ErrorCode.NOT_SUPPORTED,
                    "HOP takes parameters only in FROM: TABLE(HOP(TABLE t, DESCRIPTOR(time), ?, ?))");
        }
        String arguments = call.getOperandList().stream().map(SqlNode::toString).collect(Collectors.joining(", "));
        return new SqlIdentifier("HOP(" + arguments.replace("`", "") + ")", call.getParserPosition());
    }

    private static void requireArguments(SqlCall call, int count, String form) {
        if (call.operandCount() != count && call.operandCount() != count + 1) {
            throw Syntax.error(
                    call, ErrorCode.INVALID_QUERY, nameOf(call) + " takes the arguments of GROUP BY " + form);
        }
    }

    private static SqlNode withHops(SqlNode from, SqlCall call, SqlNode[] arguments, String column) {
        SqlParserPos position = call.getParserPosition();
        SqlNode starts = Syntax.call(
                call,
                SqlStdOperatorTable.AS,
                Syntax.call(call, SqlStdOperatorTable.UNNEST, Syntax.call(call, "$HOP", arguments)),
                new SqlIdentifier(aliasOfHops(column), position),
                new SqlIdentifier(column, position));
        return new SqlJoin(
                position,
                from,
                SqlLiteral.createBoolean(false, position),
                JoinType.COMMA.symbol(position),
                starts,
                JoinConditionType.NONE.symbol(position),
                null);
    }

    private static String aliasOfHops(String column) {
        return "$" + column;
    }

    private static SqlNode[] argumentsOf(SqlCall call) {
        return call.getOperandList().toArray(SqlNode[]::new);
    }

    private static SqlNode end(SqlNode start, SqlNode size) {
        return Syntax.call(start, "$WINDOW_END", start, size);
    }

    private static SqlNode hasTime(SqlNode time) {
        return Syntax.call(time, SqlStdOperatorTable.IS_NOT_NULL, time);
    }

    private static SqlNode as(SqlNode node, String name) {
        return Syntax.call(node, SqlStdOperatorTable.AS, node, new SqlIdentifier(name, node.getParserPosition()));
    }
}
