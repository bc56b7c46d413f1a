package io.sluice.engine.dialect;

import com.google.common.collect.Sets;
import io.sluice.api.ErrorCode;
import io.sluice.api.type.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Rewrites that need no types, applied before validation. */
public final class SyntaxRewriter extends SqlShuttle {
    private final List<Integer> parameterIndexes;
    private final Map<Integer, DataType> parameterTypes;
    private final Set<SqlNode> rowCounts = Sets.newIdentityHashSet();

    private SyntaxRewriter(List<Integer> parameterIndexes, Map<Integer, DataType> parameterTypes) {
        this.parameterIndexes = parameterIndexes;
        this.parameterTypes = parameterTypes;
    }

    /** The types are for those parameters whose values do not fit the type of their place. */
    public static SqlNode rewrite(
            SqlNode query, List<Integer> parameterIndexes, Map<Integer, DataType> parameterTypes) {
        return Objects.requireNonNull(query.accept(new SyntaxRewriter(parameterIndexes, parameterTypes)));
    }

    @Override
    public SqlNode visit(SqlDynamicParam written) {
        SqlDynamicParam parameter = parameterIndexes.isEmpty()
                ? written
                : new SqlDynamicParam(parameterIndexes.get(written.getIndex()), written.getParserPosition());
        DataType type = parameterTypes.get(parameter.getIndex());
        return type == null || rowCounts.contains(written)
                ? parameter
                : SqlStdOperatorTable.CAST.createCall(
                        parameter.getParserPosition(), parameter, SqlTypeUtil.convertTypeToSpec(Types.toCalcite(type)));
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
        if (call.getKind() == SqlKind.AND || call.getKind() == SqlKind.OR) {
            return balance(call.getOperator(), withLists(terms(call), call.getKind() == SqlKind.AND));
        }
        Optional<SqlNode> window = TimeWindows.expand(call);
        if (window.isPresent()) {
            return window.get().accept(this);
        }
        if (call instanceof SqlOrderBy limit) {
            rowCounts.add(limit.fetch);
            rowCounts.add(limit.offset);
        }
        SqlCall rewritten = PostgresSyntax.rewrite((SqlCall) Objects.requireNonNull(super.visit(call)), call);
        if (rewritten.getOperator().getName().equals(":")) { // The subscript around it makes it a slice.
            return rewritten;
        }
        return switch (rewritten.getKind()) {
            case CAST, SAFE_CAST ->
                rewritten.getOperator().getName().contains("CONVERT")
                        ? CallSyntax.rewrite(rewritten)
                        : CastSyntax.rewrite(rewritten);
            case PLUS, MINUS ->
                rewritten.operandCount() == 2 ? TimeSyntax.sum(rewritten) : CallSyntax.rewrite(rewritten);
            case ARRAY_VALUE_CONSTRUCTOR ->
                rewritten.operandCount() == 0
                        ? PostgresSyntax.asArray(Syntax.text(rewritten, "{}"))
                        : CallSyntax.rewrite(rewritten);
            case OVER -> CallSyntax.rewrite(AggregateFunctions.rewriteFilter(rewritten));
            case WITHIN_GROUP -> AggregateFunctions.rewriteWithinGroup(rewritten);
            case IN, NOT_IN, SOME, ALL -> membership(rewritten);
            default -> rewritten.getOperator() instanceof Overloads ? rewritten : CallSyntax.rewrite(rewritten);
        };
    }

    @Override
    public SqlNode visit(SqlLiteral literal) {
        if (literal instanceof SqlUnknownLiteral typed) {
            return TimeSyntax.literal(typed, typed.tag, typed.getValue());
        }
        return literal instanceof SqlIntervalLiteral interval ? TimeSyntax.standardInterval(interval) : literal;
    }

    /** IN with a list, and ANY or ALL with an array. Subqueries and rows are left to Calcite. */
    private static SqlNode membership(SqlCall call) {
        if (!(call.operand(1) instanceof SqlNodeList items)) {
            return call;
        }
        if (call.operand(0).getKind() == SqlKind.ROW) {
            // As a table, a long list is joined.
            return items.size() > InList.SHORT && items.stream().allMatch(item -> item.getKind() == SqlKind.ROW)
                    ? Syntax.call(
                            call, call.getOperator(), call.operand(0), SqlStdOperatorTable.VALUES.createCall(items))
                    : call;
        }
        if (call.getOperator() instanceof SqlQuantifyOperator quantifier) {
            boolean all = call.getKind() == SqlKind.ALL;
            if (items.size() > 1 || quantifier.comparisonKind != (all ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)) {
                throw Syntax.error(
                        call,
                        ErrorCode.NOT_SUPPORTED,
                        "ANY and ALL take a subquery, or an array after = ANY or <> ALL");
            }
            return CallSyntax.negated(
                    all, Syntax.call(call, "$ANY", call.operand(0), PostgresSyntax.asArray(items.get(0))));
        }
        List<SqlNode> operands = Stream.concat(Stream.of(call.<SqlNode>operand(0)), items.stream())
                .toList();
        return CallSyntax.negated(
                call.getKind() == SqlKind.NOT_IN, InList.OPERATOR.createCall(call.getParserPosition(), operands));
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

    /** Makes an IN of a column's many equalities, or a NOT IN of its inequalities, each of which Calcite would weigh. */
    private static List<SqlNode> withLists(List<SqlNode> terms, boolean negated) {
        Map<Object, List<SqlNode>> groups = new LinkedHashMap<>();
        for (SqlNode term : terms) {
            Object key = term;
            if (term.getKind() == (negated ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)
                    && ((SqlCall) term).operand(0) instanceof SqlIdentifier column
                    && ((SqlCall) term).operand(1) instanceof SqlLiteral value) {
                key = List.of(column.names, value.getClass());
            }
            groups.computeIfAbsent(terms.size() > InList.SHORT ? key : term, absent -> new ArrayList<>())
                    .add(term);
        }
        return groups.values().stream()
                .flatMap(group -> group.size() > InList.SHORT ? Stream.of(list(group, negated)) : group.stream())
                .toList();
    }

    private static SqlNode list(List<SqlNode> comparisons, boolean negated) {
        List<SqlNode> operands = new ArrayList<>();
        operands.add(((SqlCall) comparisons.get(0)).operand(0));
        comparisons.forEach(comparison -> operands.add(((SqlCall) comparison).operand(1)));
        return CallSyntax.negated(negated, InList.OPERATOR.createCall(SqlParserPos.sum(comparisons), operands));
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
}
