package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.expression.Condition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Which of a log's past a stream asks for. It is read from the query as written, so that neither a rewrite nor a row
 * filter can change it.
 *
 * @param ways the branches of the conditions, each as its bounds on partitions and positions
 * @param hasOpenWay whether some branch has no bound on a position
 * @param unclear a position that such a branch tests in a way that gives no bound
 */
record StreamStart(Function<Execution, Set<Constraint>> ways, boolean hasOpenWay, Optional<String> unclear) {
    private static final int MAX_WAYS = 20_000;
    private static final StreamStart NOW = new StreamStart(execution -> Set.of(Constraint.ALL), true, Optional.empty());

    /** The log's column that a value comes from. It is bare if its bounds are that column's own. */
    private record Origin(String name, boolean isPosition, boolean isBare) {
        static final Origin OTHER = new Origin("", false, false);

        Origin derived() {
            return isPosition ? new Origin(name, true, false) : OTHER;
        }
    }

    private record Rows(List<Origin> columns, StreamStart start) {}

    /** Takes a query that {@link Streams#follow} accepts. */
    static Function<Execution, Set<Constraint>> of(RelNode query) {
        StreamStart start = rowsOf(query).start;
        if (start.unclear.isPresent()) {
            throw Streams.refusal(
                    "A condition on " + start.unclear.get()
                            + " does not say where the stream begins, so it could miss earlier records. Compare the bare column with a constant, or add AND _offset >= 0 to begin at the start of the log, or AND _timestamp >= now() for new records");
        }
        return start.ways;
    }

    private static Rows rowsOf(RelNode step) {
        if (!Streams.readsLog(step)) {
            return new Rows(Collections.nCopies(step.getRowType().getFieldCount(), Origin.OTHER), NOW);
        }
        if (step instanceof TableScan scan) {
            return rowsOfTable(scan);
        }
        List<Rows> inputs = step.getInputs().stream().map(StreamStart::rowsOf).toList();
        List<Origin> columns =
                inputs.stream().flatMap(input -> input.columns.stream()).toList();
        StreamStart start = all(Lists.transform(inputs, Rows::start));
        if (step instanceof Project project) {
            return new Rows(
                    project.getProjects().stream()
                            .map(value -> originOf(value, columns))
                            .toList(),
                    start);
        }
        if (step instanceof Filter filter) {
            return new Rows(columns, all(List.of(start, ofCondition(filter.getCondition(), columns))));
        }
        if (step instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
            return new Rows(columns, all(List.of(start, ofCondition(join.getCondition(), columns))));
        }
        if (step instanceof Correlate correlate) {
            List<Origin> left = inputs.get(0).columns;
            List<Origin> right = Collections.nCopies(
                    columns.size() - left.size(), derivedFrom(correlate.getRequiredColumns(), left));
            return new Rows(Stream.concat(left.stream(), right.stream()).toList(), start);
        }
        // Another start would change which rows a LIMIT keeps.
        boolean isLimit = step instanceof Sort;
        return new Rows(isLimit ? Lists.transform(columns, Origin::derived) : columns, start);
    }

    private static Rows rowsOfTable(TableScan scan) {
        PlannedGuard guard = scan.getTable().unwrap(PlannedGuard.class);
        if (guard == null) {
            PlannedTable planned = scan.getTable().unwrapOrThrow(PlannedTable.class);
            io.sluice.api.Table log = planned.table();
            return new Rows(
                    planned.columns().stream()
                            .map(column -> log.isPosition(column) || log.isPartition(column)
                                    ? new Origin(column.name(), log.isPosition(column), true)
                                    : Origin.OTHER)
                            .toList(),
                    NOW);
        }
        Rows inner = rowsOf(guard.withoutRowFilters());
        List<Origin> columns = new ArrayList<>();
        for (Column column : guard.columns()) {
            Origin origin = inner.columns.get(columns.size());
            columns.add(guard.isClear(column) ? origin : origin.derived());
        }
        return new Rows(
                columns,
                new StreamStart(
                        execution -> guard.inside(execution, inner.start.ways),
                        inner.start.hasOpenWay,
                        inner.start.unclear));
    }

    private static Origin originOf(RexNode value, List<Origin> columns) {
        if (value.isA(SqlKind.CAST)) {
            RexNode operand = ((RexCall) value).getOperands().get(0);
            if (SqlTypeUtil.equalSansNullability(operand.getType(), value.getType())) {
                return originOf(operand, columns);
            }
        }
        return value instanceof RexInputRef column
                ? columns.get(column.getIndex())
                : derivedFrom(RelOptUtil.InputFinder.bits(value), columns);
    }

    private static Origin derivedFrom(ImmutableBitSet inputs, List<Origin> columns) {
        return inputs.asList().stream()
                .map(columns::get)
                .filter(Origin::isPosition)
                .findFirst()
                .orElse(Origin.OTHER)
                .derived();
    }

    private static StreamStart ofCondition(RexNode condition, List<Origin> columns) {
        return all(OperatorPlanner.conjuncts(condition).stream()
                .map(part -> ofPart(part, columns))
                .toList());
    }

    private static StreamStart ofPart(RexNode part, List<Origin> columns) {
        ImmutableBitSet inputs = RelOptUtil.InputFinder.bits(part);
        if (part.isA(SqlKind.IS_NOT_NULL)
                || inputs.asList().stream().map(columns::get).allMatch(Origin.OTHER::equals)) {
            return NOW;
        }
        Origin origin = columns.get(inputs.nth(0));
        if (inputs.cardinality() == 1 && origin.isBare) {
            Condition condition = new Condition(List.of(part));
            if (condition.isExact()) {
                return new StreamStart(
                        execution -> Set.of(Constraint.ALL.and(
                                origin.name,
                                condition.columnValues(execution).getOrDefault(inputs.nth(0), ValueSet.NOT_NULL))),
                        !origin.isPosition,
                        Optional.empty());
            }
        }
        if (part.isA(SqlKind.AND) || part.isA(SqlKind.OR)) {
            List<StreamStart> parts = ((RexCall) part)
                    .getOperands().stream()
                            .map(operand -> ofPart(operand, columns))
                            .toList();
            return part.isA(SqlKind.AND) ? all(parts) : any(parts);
        }
        Origin tested = derivedFrom(inputs, columns);
        return tested.isPosition ? new StreamStart(NOW.ways, true, Optional.of(tested.name)) : NOW;
    }

    private static StreamStart any(List<StreamStart> parts) {
        return new StreamStart(
                execution -> parts.stream()
                        .flatMap(part -> part.ways.apply(execution).stream())
                        .collect(Collectors.toSet()),
                parts.stream().anyMatch(StreamStart::hasOpenWay),
                firstUnclear(parts));
    }

    private static StreamStart all(List<StreamStart> parts) {
        boolean isOpen = parts.stream().allMatch(StreamStart::hasOpenWay);
        return new StreamStart(
                execution -> parts.stream()
                        .map(part -> part.ways.apply(execution))
                        .reduce(Set.of(Constraint.ALL), StreamStart::both),
                isOpen,
                isOpen ? firstUnclear(parts) : Optional.empty());
    }

    private static Optional<String> firstUnclear(List<StreamStart> parts) {
        return parts.stream().flatMap(part -> part.unclear.stream()).findFirst();
    }

    private static Set<Constraint> both(Set<Constraint> left, Set<Constraint> right) {
        if ((long) left.size() * right.size() > MAX_WAYS) {
            throw Streams.refusal("The conditions give over " + MAX_WAYS
                    + " places for the stream to begin. Write them as one OR, with a branch for each partition");
        }
        Set<Constraint> ways = new HashSet<>();
        for (Constraint first : left) {
            for (Constraint second : right) {
                Map<String, ValueSet> values = new HashMap<>(first.columns());
                second.columns().forEach((name, set) -> values.merge(name, set, ValueSet::intersect));
                ways.add(new Constraint(values));
            }
        }
        ways.removeIf(Constraint::isNone);
        return ways;
    }
}
