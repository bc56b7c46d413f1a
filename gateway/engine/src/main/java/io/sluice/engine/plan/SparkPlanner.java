package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.Blueprint;
import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.expression.ColumnValue;
import io.sluice.engine.expression.Condition;
import io.sluice.engine.operator.RowCounts;
import io.sluice.engine.operator.SparkOperator;
import io.sluice.engine.operator.SparkView;
import io.sluice.engine.spark.Aggregates;
import io.sluice.engine.spark.SparkSql;
import io.sluice.engine.spark.SparkSql.Step;
import io.sluice.engine.spark.Term;
import io.sluice.engine.spark.Terms;
import io.sluice.engine.spark.Unsuitable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Turns a logical step and all below it into one statement for Spark, or finds something in it {@link Unsuitable}. */
final class SparkPlanner {
    /**
     * A step of the statement.
     *
     * @param rowsRead a guess at what the gateway would have to read for it
     * @param isScan whether it only filters and computes on the rows of one scan
     */
    private record Part(Step step, double rowsRead, boolean isScan) {
        Part with(Step next) {
            return new Part(next, rowsRead, isScan);
        }
    }

    private final Execution execution;
    private final Supplier<String> viewNames;
    private final Terms terms;
    private final SparkSql sql = new SparkSql(Optimizer.newCluster());
    private final List<SparkView> views = new ArrayList<>();

    private SparkPlanner(Execution execution, Supplier<String> viewNames) {
        this.execution = execution;
        this.viewNames = viewNames;
        this.terms = new Terms(execution);
    }

    static SparkOperator.Statement plan(
            RelNode step, List<RexNode> values, Execution execution, Supplier<String> viewNames) {
        SparkPlanner planner = new SparkPlanner(execution, viewNames);
        double rowsRead = planner.produce(step, values).rowsRead();
        return new SparkOperator.Statement(
                planner.sql::text, planner.views, rowsRead, step instanceof Filter || step instanceof Join);
    }

    /** As {@link OperatorPlanner#plan}, with each expression cast. */
    private Part select(RelNode step, List<RexNode> outputs, List<DataType> types) {
        Needs needs = new Needs();
        List<Term> local = IntStream.range(0, outputs.size())
                .mapToObj(index -> terms.of(needs.localize(outputs.get(index)), types.get(index)))
                .toList();
        Part input = produce(step, needs.values());
        return input.with(sql.select(input.step(), List.of(), local));
    }

    /** A step whose first columns are these columns and fields. */
    private Part produce(RelNode step, List<RexNode> values) {
        if (values.stream().anyMatch(RexOver.class::isInstance)) {
            throw new Unsuitable("a window function");
        }
        if (step instanceof Project project) {
            return select(
                    project.getInput(),
                    Lists.transform(values, value -> OperatorPlanner.through(project, value)),
                    typesOf(values));
        }
        if (step instanceof TableScan scan) {
            return scan(scan, values, List.of());
        }
        if (step instanceof Filter filter) {
            return filter(filter, values);
        }
        if (step instanceof Sort sort) {
            return sort(sort, values);
        }
        if (step instanceof Union union && union.all) {
            List<Part> inputs = union.getInputs().stream()
                    .map(input ->
                            select(input, Lists.transform(values, value -> within(input, value)), typesOf(values)))
                    .toList();
            return new Part(
                    sql.union(Lists.transform(inputs, Part::step)),
                    inputs.stream().mapToDouble(Part::rowsRead).sum(),
                    false);
        }
        if (step instanceof Aggregate aggregate && Aggregate.isSimple(aggregate)) {
            return aggregate(aggregate, values);
        }
        if (step instanceof Join join && JoinPlanner.supports(join)) {
            return join(join, values);
        }
        throw new Unsuitable(step instanceof Values ? "VALUES" : "UNNEST, ARRAY or a subquery that runs for each row");
    }

    private static List<DataType> typesOf(List<RexNode> values) {
        return Lists.transform(values, value -> Types.of(value.getType()));
    }

    private static RexNode within(RelNode input, RexNode value) {
        return RexInputRef.of(field(value), input.getRowType());
    }

    private static int field(RexNode value) {
        if (value instanceof RexInputRef column) {
            return column.getIndex();
        }
        throw new Unsuitable("a whole ROW");
    }

    private List<Term> conditions(List<RexNode> conjuncts) {
        return conjuncts.stream().map(part -> terms.of(part, DataType.BOOLEAN)).toList();
    }

    private static List<Term> firstColumns(List<RexNode> values) {
        return IntStream.range(0, values.size())
                .mapToObj(index -> Term.column(index, Types.of(values.get(index).getType())))
                .toList();
    }

    private Part scan(TableScan scan, List<RexNode> values, List<RexNode> conjuncts) {
        PlannedTable table = scan.getTable().unwrap(PlannedTable.class);
        String name = String.join(".", scan.getTable().getQualifiedName());
        if (table == null) {
            // Spark would be free to test the user's conditions before a row filter, and an error can show a value.
            throw new Unsuitable(name + ", which a grant or a view restricts");
        }
        Blueprint blueprint =
                table.table().blueprint().orElseThrow(() -> new Unsuitable(name + ", which only the gateway can read"));
        Map<Integer, Column> columns = ScanPlanner.columns(table, values);
        List<Integer> places = List.copyOf(columns.keySet());
        Step step = sql.view(viewNames.get(), values.size());
        SparkView view = new SparkView(
                step.name(),
                SparkSql.declare(step, typesOf(values)),
                table.found(),
                blueprint,
                table.scan(List.copyOf(columns.values()), false),
                values.stream()
                        .map(value -> ColumnValue.of(Needs.moveColumns(value, places::indexOf))
                                .orElseThrow())
                        .toList(),
                new Condition(conjuncts));
        views.add(view);
        return new Part(step, view.estimateRowsRead(execution), true);
    }

    private Part filter(Filter filter, List<RexNode> values) {
        Needs needs = OperatorPlanner.needing(values);
        List<RexNode> conjuncts = OperatorPlanner.conjuncts(filter.getCondition()).stream()
                .map(needs::localize)
                .toList();
        List<Term> conditions = conditions(conjuncts);
        Part input = filter.getInput() instanceof TableScan scan
                ? scan(scan, needs.values(), conjuncts)
                : produce(filter.getInput(), needs.values());
        return input.with(sql.select(input.step(), conditions, firstColumns(values)));
    }

    private Part sort(Sort sort, List<RexNode> values) {
        Needs needs = OperatorPlanner.needing(values);
        List<Ordering> order = sort.getCollation().getFieldCollations().stream()
                .map(key -> OperatorPlanner.ordering(
                        needs.column(RexInputRef.of(key.getFieldIndex(), sort.getRowType())), key))
                .toList();
        RowCounts counts = OperatorPlanner.rowCounts(sort);
        Part input = produce(sort.getInput(), needs.values());
        boolean stopsEarly = counts.end(execution).isPresent() && input.isScan() && Shortcuts.findsFirstRows(sort);
        return new Part(
                sql.sort(input.step(), order, counts.offset(execution), counts.end(execution)),
                stopsEarly ? 0 : input.rowsRead(),
                false);
    }

    private Part aggregate(Aggregate aggregate, List<RexNode> values) {
        RelDataType row = aggregate.getInput().getRowType();
        Needs needs = new Needs();
        Map<Integer, Term> inputs = new HashMap<>();
        Function<Integer, Term> input =
                field -> inputs.computeIfAbsent(field, absent -> terms.of(needs.localize(RexInputRef.of(field, row))));
        Aggregates calls = new Aggregates(
                aggregate.getGroupSet().asList().stream().map(input).toList());
        List<Term> outputs = new ArrayList<>();
        for (RexNode value : values) {
            int field = field(value);
            DataType type = Types.of(value.getType());
            if (field < aggregate.getGroupCount()) {
                outputs.add(Term.column(field, type));
                continue;
            }
            AggregateCall call = aggregate.getAggCallList().get(field - aggregate.getGroupCount());
            RexNode fixed = AggregatePlanner.fixedResult(call);
            outputs.add(
                    fixed != null
                            ? terms.of(fixed, type)
                            : calls.add(
                                    call,
                                    call.getArgList().stream().map(input).toList(),
                                    call.hasFilter() ? input.apply(call.filterArg) : null));
        }
        Part rows = produce(aggregate.getInput(), needs.values());
        return new Part(sql.select(calls.over(rows.step(), sql), List.of(), outputs), rows.rowsRead(), false);
    }

    private Part join(Join join, List<RexNode> values) {
        JoinSides sides = new JoinSides(join);
        List<RexNode> conjuncts = JoinPlanner.conjuncts(join);
        Stream.concat(values.stream(), conjuncts.stream()).forEach(sides::localize);
        Part left = produce(join.getLeft(), sides.left.values());
        Part right = produce(join.getRight(), sides.right.values());
        int leftWidth = left.step().columns().size();
        Step both = sql.join(
                join.getJoinType(),
                left.step(),
                right.step(),
                conditions(Lists.transform(conjuncts, part -> sides.localize(part, leftWidth))));
        List<Term> outputs = values.stream()
                .map(value -> terms.of(sides.localize(value, leftWidth)))
                .toList();
        return new Part(
                sql.select(both, List.of(), outputs),
                Shortcuts.rowsRead(join, left.rowsRead(), right.rowsRead()),
                false);
    }
}
