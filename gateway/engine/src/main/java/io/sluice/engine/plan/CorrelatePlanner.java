package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.expression.ColumnValue;
import io.sluice.engine.expression.Condition;
import io.sluice.engine.operator.CorrelateOperator;
import io.sluice.engine.operator.FilterOperator;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.UnnestOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Plans UNNEST, which Calcite writes as a subquery on each row, and the subqueries that did not become joins. */
final class CorrelatePlanner {
    private CorrelatePlanner() {}

    static Operator plan(Correlate correlate, List<RexNode> values) {
        return unnest(correlate, values).orElseGet(() -> forEachRow(correlate, values));
    }

    static Operator plan(Uncollect uncollect, List<RexNode> values) {
        List<RexNode> lists = List.copyOf(
                SluiceRexBuilder.INSTANCE.identityProjects(uncollect.getInput().getRowType()));
        List<RexNode> fields = unnestedFields(uncollect, 0);
        return OperatorPlanner.project(
                new UnnestOperator(OperatorPlanner.plan(uncollect.getInput(), lists), 0, false),
                Lists.transform(values, value -> Needs.replaceColumns(value, field -> fields.get(field.getIndex()))),
                "");
    }

    private static Optional<Operator> unnest(Correlate correlate, List<RexNode> values) {
        // What lies between the correlation and the UNNEST itself is applied afterwards.
        RelNode step = correlate.getRight();
        List<RexNode> fields = new ArrayList<>(SluiceRexBuilder.INSTANCE.identityProjects(step.getRowType()));
        List<RexNode> conditions = new ArrayList<>();
        boolean inner = correlate.getJoinType() == JoinRelType.INNER;
        while (!(step instanceof Uncollect)) {
            if (step instanceof Project project
                    && !project.containsOver()
                    && (inner
                            || project.getProjects().stream()
                                    .allMatch(field -> ColumnValue.of(field).isPresent()))) {
                fields.replaceAll(field -> OperatorPlanner.through(project, field));
                conditions.replaceAll(condition -> OperatorPlanner.through(project, condition));
            } else if (step instanceof Filter filter && inner) {
                conditions.addAll(RelOptUtil.conjunctions(filter.getCondition()));
            } else {
                return Optional.empty();
            }
            step = step.getInput(0);
        }
        if (!correlate.getJoinType().projectsRight()
                || !(step.getInput(0) instanceof Project lists)
                || !(lists.getInput() instanceof org.apache.calcite.rel.core.Values source)
                || source.getTuples().size() != 1
                || !RelOptUtil.InputFinder.bits(lists.getProjects(), null).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(unnest(correlate, (Uncollect) step, lists.getProjects(), fields, conditions, values));
    }

    private static Operator unnest(
            Correlate correlate,
            Uncollect uncollect,
            List<RexNode> lists,
            List<RexNode> fields,
            List<RexNode> conditions,
            List<RexNode> values) {
        int leftFields = correlate.getLeft().getRowType().getFieldCount();
        UnaryOperator<RexNode> overBoth =
                node -> outerToColumns(Needs.moveColumns(node, field -> field + leftFields), correlate);
        List<RexNode> outputs = Lists.transform(
                values,
                value -> Needs.replaceColumns(
                        value,
                        field -> field.getIndex() < leftFields
                                ? field
                                : overBoth.apply(fields.get(field.getIndex() - leftFields))));
        List<RexNode> tests = conditions.stream().map(overBoth).toList();

        Needs kept = new Needs();
        Stream.concat(outputs.stream(), tests.stream()).forEach(node -> localize(node, leftFields, kept, leaf -> leaf));
        List<RexNode> entries = unnestedFields(uncollect, kept.size());
        UnaryOperator<RexNode> local = node -> localize(
                node,
                leftFields,
                kept,
                leaf -> Needs.replaceColumns(leaf, field -> entries.get(field.getIndex() - leftFields)));

        List<RexNode> inputs = new ArrayList<>(kept.values());
        lists.forEach(list -> inputs.add(outerToColumns(list, correlate)));
        Operator result = new UnnestOperator(
                OperatorPlanner.plan(correlate.getLeft(), inputs),
                kept.size(),
                correlate.getJoinType() == JoinRelType.LEFT);
        if (!tests.isEmpty()) {
            result = new FilterOperator(
                    result,
                    new Condition(tests.stream().map(local).toList()),
                    result.types().size(),
                    PlanText.of(conditions, uncollect.getRowType()));
        }
        return OperatorPlanner.project(result, outputs.stream().map(local).toList(), "");
    }

    private static RexNode localize(RexNode node, int leftFields, Needs kept, UnaryOperator<RexNode> onRight) {
        return Needs.replaceLeaves(
                node,
                leaf -> ColumnValue.of(leaf).orElseThrow().column() < leftFields
                        ? kept.localize(leaf)
                        : onRight.apply(leaf));
    }

    /** The fields of UNNEST over the operator's columns, which start here. Calcite spreads an element's fields. */
    private static List<RexNode> unnestedFields(Uncollect uncollect, int start) {
        List<RexNode> fields = new ArrayList<>();
        int column = start;
        for (RelDataTypeField list : uncollect.getInput().getRowType().getFieldList()) {
            RelDataType element = list.getType().getComponentType();
            if (element == null) {
                fields.add(new RexInputRef(
                        column++, Objects.requireNonNull(list.getType().getKeyType())));
                fields.add(new RexInputRef(
                        column++, Objects.requireNonNull(list.getType().getValueType())));
            } else if (element.isStruct()) {
                RexNode row = new RexInputRef(column++, element);
                element.getFieldList()
                        .forEach(field -> fields.add(SluiceRexBuilder.INSTANCE.makeFieldAccess(row, field.getIndex())));
            } else {
                fields.add(new RexInputRef(column++, element));
            }
        }
        fields.add(new RexInputRef(column, Types.toCalcite(DataType.INTEGER)));
        return fields;
    }

    private static RexNode outerToColumns(RexNode node, Correlate correlate) {
        return node.accept(new RexShuttle() {
            @Override
            public RexNode visitFieldAccess(RexFieldAccess access) {
                return access.getReferenceExpr() instanceof RexCorrelVariable outer
                                && outer.id.equals(correlate.getCorrelationId())
                        ? new RexInputRef(access.getField().getIndex(), access.getType())
                        : super.visitFieldAccess(access);
            }
        });
    }

    private static Operator forEachRow(Correlate correlate, List<RexNode> values) {
        RelDataType left = correlate.getLeft().getRowType();
        int leftFields = left.getFieldCount();
        Needs kept = new Needs();
        Needs found = new Needs();
        UnaryOperator<RexNode> local = value -> localize(
                value,
                leftFields,
                kept,
                leaf -> new RexInputRef(
                        kept.size() + found.column(Needs.moveColumns(leaf, field -> field - leftFields)),
                        leaf.getType()));
        values.forEach(value -> localize(value, leftFields, kept, leaf -> leaf));
        List<RexNode> outputs = values.stream().map(local).toList();
        int width = kept.size();
        Map<Integer, Integer> fields = new HashMap<>();
        RelOptUtil.correlationColumns(correlate.getCorrelationId(), correlate.getRight())
                .forEach(field -> fields.put(field, kept.column(RexInputRef.of(field, left))));
        Operator operator = new CorrelateOperator(
                correlate.getJoinType(),
                OperatorPlanner.plan(correlate.getLeft(), kept.values()),
                width,
                correlate.getCorrelationId().getName(),
                fields,
                OperatorPlanner.plan(correlate.getRight(), found.values()));
        return OperatorPlanner.project(operator, outputs, "");
    }
}
