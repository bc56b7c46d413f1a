package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.expression.ColumnValue;
import io.sluice.engine.expression.Condition;
import io.sluice.engine.expression.Expressions;
import io.sluice.engine.expression.Literals;
import io.sluice.engine.function.Casts;
import io.sluice.engine.operator.FilterOperator;
import io.sluice.engine.operator.LimitOperator;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.ProjectOperator;
import io.sluice.engine.operator.RowCounts;
import io.sluice.engine.operator.SortOperator;
import io.sluice.engine.operator.UnionOperator;
import io.sluice.engine.operator.ValuesOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.stream.Delta;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSimplify;
import org.jspecify.annotations.Nullable;

/** Turns a logical plan into operators. */
final class OperatorPlanner {
    private OperatorPlanner() {}

    /** An operator whose columns are these expressions over the rows of the logical step. */
    static Operator plan(RelNode step, List<RexNode> outputs) {
        Needs needs = new Needs();
        List<RexNode> local = outputs.stream().map(needs::localize).toList();
        List<RexNode> computed = outputs.stream()
                .filter(output -> ColumnValue.of(output).isEmpty() && !(output instanceof RexOver))
                .toList();
        return project(produce(step, needs.values()), local, PlanText.of(computed, step.getRowType()));
    }

    /** An operator whose first columns are these columns, fields and window calls. */
    private static Operator produce(RelNode step, List<RexNode> values) {
        if (values.stream().anyMatch(RexOver.class::isInstance)) {
            return WindowPlanner.plan(step, values);
        }
        if (step instanceof SparkOffer offer) {
            return offer.produce(values);
        }
        if (step instanceof Project project) {
            return plan(project.getInput(), Lists.transform(values, value -> through(project, value)));
        }
        if (step instanceof TableScan scan) {
            return ScanPlanner.plan(scan, values, false);
        }
        if (step instanceof Delta stream) {
            return ScanPlanner.plan((TableScan) stream.getInput(), values, true);
        }
        if (step instanceof Filter filter) {
            return filter(filter, values);
        }
        if (step instanceof Sort sort) {
            return sort(sort, values);
        }
        if (step instanceof Union union && union.all) {
            return union(union, values);
        }
        if (step instanceof org.apache.calcite.rel.core.Values rows) {
            return arrange(constantRows(rows), values, column -> column);
        }
        if (step instanceof Aggregate aggregate && Aggregate.isSimple(aggregate)) {
            return AggregatePlanner.plan(aggregate, values);
        }
        if (step instanceof Join join && JoinPlanner.supports(join)) {
            return JoinPlanner.plan(join, values);
        }
        if (step instanceof Correlate correlate) {
            return CorrelatePlanner.plan(correlate, values);
        }
        if (step instanceof Uncollect uncollect) {
            return CorrelatePlanner.plan(uncollect, values);
        }
        if (step instanceof Collect collect) {
            return AggregatePlanner.plan(collect, values);
        }
        throw new SluiceException(
                ErrorCode.NOT_SUPPORTED,
                "This form of " + step.getRelTypeName().replace("Logical", "").toUpperCase(Locale.ROOT)
                        + " is not supported");
    }

    static RexNode through(Project project, RexNode value) {
        return Needs.replaceColumns(value, column -> project.getProjects().get(column.getIndex()));
    }

    /** Picks values from an operator, where the function gives the column of each field of the logical step. */
    static Operator arrange(Operator input, List<RexNode> values, IntUnaryOperator place) {
        return project(input, Lists.transform(values, value -> Needs.moveColumns(value, place)), "");
    }

    static Operator project(Operator input, List<RexNode> outputs, String text) {
        boolean unchanged = outputs.size() == input.types().size()
                && IntStream.range(0, outputs.size())
                        .allMatch(index ->
                                outputs.get(index) instanceof RexInputRef column && column.getIndex() == index);
        return unchanged
                ? input
                : new ProjectOperator(
                        input, outputs.stream().map(ProjectOperator.Output::of).toList(), text);
    }

    static List<RexNode> conjuncts(RexNode condition) {
        RexSimplify simplifier =
                new RexSimplify(SluiceRexBuilder.INSTANCE, RelOptPredicateList.EMPTY, Optimizer.NO_FOLDING);
        return RelOptUtil.conjunctions(simplifier.simplifyUnknownAsFalse(condition));
    }

    static Needs needing(List<RexNode> values) {
        Needs needs = new Needs();
        values.forEach(needs::column);
        return needs;
    }

    private static Operator filter(Filter filter, List<RexNode> values) {
        Needs needs = needing(values);
        List<RexNode> conjuncts = conjuncts(filter.getCondition());
        Condition condition =
                new Condition(conjuncts.stream().map(needs::localize).toList());
        return new FilterOperator(
                plan(filter.getInput(), needs.values()),
                condition,
                values.size(),
                PlanText.of(conjuncts, filter.getRowType()));
    }

    private static Operator sort(Sort sort, List<RexNode> values) {
        Needs needs = needing(values);
        List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
        List<Ordering> order = keys.stream()
                .map(key -> ordering(needs.column(RexInputRef.of(key.getFieldIndex(), sort.getRowType())), key))
                .toList();
        Operator result = plan(sort.getInput(), needs.values());
        if (!order.isEmpty()) {
            String text = keys.stream()
                    .map(key -> sort.getRowType().getFieldNames().get(key.getFieldIndex())
                            + (key.direction.isDescending() ? " desc" : ""))
                    .collect(Collectors.joining(", "));
            result = new SortOperator(result, order, text);
        }
        return sort.offset == null && sort.fetch == null ? result : new LimitOperator(result, rowCounts(sort));
    }

    static RowCounts rowCounts(Sort sort) {
        return new RowCounts(
                sort.offset == null ? null : Expressions.of(sort.offset),
                sort.fetch == null ? null : Expressions.of(sort.fetch));
    }

    static Ordering ordering(int column, RelFieldCollation key) {
        boolean descending = key.direction.isDescending();
        return new Ordering(
                column,
                descending,
                key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
                        ? descending
                        : key.nullDirection == RelFieldCollation.NullDirection.FIRST);
    }

    private static Operator union(Union union, List<RexNode> values) {
        List<Integer> used = RelOptUtil.InputFinder.bits(values, null).asList();
        List<Operator> inputs = new ArrayList<>();
        for (RelNode input : union.getInputs()) {
            inputs.add(plan(
                    input,
                    Lists.transform(
                            used,
                            field -> cast(
                                    RexInputRef.of(field, input.getRowType()),
                                    union.getRowType().getFieldList().get(field).getType()))));
        }
        return arrange(new UnionOperator(inputs), values, used::indexOf);
    }

    static RexNode cast(RexNode value, RelDataType type) {
        return Types.of(value.getType()).equals(Types.of(type))
                ? value
                : SluiceRexBuilder.INSTANCE.makeAbstractCast(type, value, false);
    }

    private static Operator constantRows(org.apache.calcite.rel.core.Values values) {
        List<DataType> types = Lists.transform(Types.of(values.getRowType()).fields(), DataType.Field::type);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<RexLiteral> tuple : values.getTuples()) {
            List<@Nullable Object> row = new ArrayList<>();
            tuple.forEach(literal ->
                    row.add(Casts.cast(Literals.value(literal), Types.of(literal.getType()), types.get(row.size()))));
            rows.add(row);
        }
        return new ValuesOperator(types, Batch.ofRows(types, rows));
    }
}
