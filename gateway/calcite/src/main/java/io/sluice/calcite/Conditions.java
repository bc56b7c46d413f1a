package io.sluice.calcite;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.DataContext;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.jspecify.annotations.Nullable;

/** Calcite's filters as SQL for the engine, with every value as a parameter. */
final class Conditions {
    /** These mean the same to both. */
    private static final Set<SqlKind> INFIX = EnumSet.of(
            SqlKind.AND,
            SqlKind.OR,
            SqlKind.EQUALS,
            SqlKind.NOT_EQUALS,
            SqlKind.LESS_THAN,
            SqlKind.LESS_THAN_OR_EQUAL,
            SqlKind.GREATER_THAN,
            SqlKind.GREATER_THAN_OR_EQUAL);

    private static final Set<SqlKind> POSTFIX = EnumSet.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL);

    private final List<String> names;
    private final DataContext root;
    private final RexBuilder builder;
    private final List<String> texts = new ArrayList<>();
    private final List<@Nullable Object> parameters = new ArrayList<>();

    Conditions(List<String> names, DataContext root) {
        this.names = names;
        this.root = root;
        builder = new RexBuilder(root.getTypeFactory());
    }

    List<String> texts() {
        return texts;
    }

    List<@Nullable Object> parameters() {
        return parameters;
    }

    /** Returns whether the engine will test the whole filter. Otherwise it tests those of its conjuncts that it can. */
    boolean add(RexNode filter) {
        boolean whole = true;
        for (RexNode conjunct : RelOptUtil.conjunctions(RexUtil.expandSearch(builder, null, filter))) {
            int known = parameters.size();
            String text = text(conjunct);
            if (text == null) {
                parameters.subList(known, parameters.size()).clear();
                whole = false;
            } else {
                texts.add(text);
            }
        }
        return whole;
    }

    private @Nullable String text(RexNode node) {
        if (node instanceof RexInputRef column) {
            return Sql.name(names.get(column.getIndex()));
        }
        if (!(node instanceof RexCall call)) {
            Object value = value(node);
            parameters.add(value);
            return value == null ? null : "?";
        }
        List<String> operands = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            String text = text(operand);
            if (text == null) {
                return null;
            }
            operands.add(text);
        }
        if (INFIX.contains(call.getKind())) {
            return "(" + String.join(" " + call.getOperator().getName() + " ", operands) + ")";
        }
        if (POSTFIX.contains(call.getKind())) {
            return "(" + operands.get(0) + " " + call.getOperator().getName() + ")";
        }
        if (call.isA(SqlKind.CAST) && RexUtil.isLosslessCast(call)) {
            RelDataType from = call.getOperands().get(0).getType();
            return from.getFamily().equals(call.getType().getFamily()) ? operands.get(0) : null;
        }
        return call.isA(SqlKind.NOT) ? "(NOT " + operands.get(0) + ")" : null;
    }

    /** A literal's or parameter's value as a session takes it, or null if it has none. */
    private @Nullable Object value(RexNode node) {
        SqlTypeFamily family = node.getType().getSqlTypeName().getFamily();
        if (family == null) {
            return null;
        }
        Object value = null;
        if (node instanceof RexDynamicParam parameter) {
            value = root.get(parameter.getName());
        } else if (node instanceof RexLiteral literal) {
            value = family == SqlTypeFamily.NUMERIC ? literal.getValue() : literal.getValue2();
        }
        return switch (family) {
            case BOOLEAN -> value instanceof Boolean ? value : null;
            case NUMERIC -> value instanceof Number ? value : null;
            case CHARACTER -> value instanceof String ? value : null;
            case BINARY -> value instanceof ByteString bytes ? bytes.getBytes() : null;
            case DATE -> value instanceof Integer day ? LocalDate.ofEpochDay(day) : null;
            case TIMESTAMP ->
                value instanceof Long millis
                        ? LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC)
                        : null;
            default -> null;
        };
    }
}
