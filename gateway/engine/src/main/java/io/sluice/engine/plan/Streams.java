package io.sluice.engine.plan;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.operator.JoinOperator;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.StreamJoinOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.stream.Delta;
import org.apache.calcite.rel.stream.LogicalDelta;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/** Plans SELECT STREAM: finds the one log that a query follows, and refuses each step that would wait for its end. */
final class Streams {
    private static final String WITHOUT_STREAM = "Leave out STREAM to run it on the records so far";

    private Streams() {}

    /** Returns whether the query is a stream, and takes the keyword out, since Calcite has its own rules for it. */
    static boolean takeKeyword(SqlNode query) {
        boolean isStream = isStream(query);
        query.accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlCall call) {
                if (call instanceof SqlSelect select && isStream(select)) {
                    if (!isStream) {
                        throw refusal(
                                "A subquery with STREAM would never finish. Write STREAM after the outermost SELECT");
                    }
                    SqlNodeList keywords = (SqlNodeList)
                            Objects.requireNonNull(select.getOperandList().get(0));
                    select.setOperand(
                            0, new SqlNodeList(keywords.subList(1, keywords.size()), keywords.getParserPosition()));
                }
                return super.visit(call);
            }
        });
        return isStream;
    }

    private static boolean isStream(SqlNode query) {
        if (query instanceof SqlOrderBy ordered) {
            return isStream(ordered.query);
        }
        if (query instanceof SqlWith with) {
            return isStream(with.body);
        }
        return query instanceof SqlSelect select
                ? select.isKeywordPresent(SqlSelectKeyword.STREAM)
                : query.isA(SqlKind.SET_QUERY)
                        && ((SqlCall) query).getOperandList().stream().anyMatch(Streams::isStream);
    }

    /** The optimized plan, with a {@link Delta} on the scan that follows its log. Joins keep their written order. */
    static RelNode optimize(RelNode query) {
        // Rewrites turn one kind of step into another, and a refusal should name what the user wrote.
        var unused = follow(query);
        RelNode plan = Optimizer.rewrite(query);
        // WHERE 1 = 0, with which tools describe a query, leaves no table.
        return readsLog(plan) ? follow(plan) : plan;
    }

    /** Turns each condition into a column, of which a scan learns nothing. A row filter then cannot end a stream, and its time moves on. */
    static RelNode withOpaqueFilters(RelNode step) {
        RelNode copy = step.getInputs().isEmpty()
                ? step
                : step.copy(
                        step.getTraitSet(),
                        step.getInputs().stream()
                                .map(Streams::withOpaqueFilters)
                                .toList());
        if (!(copy instanceof Filter filter)) {
            return copy;
        }
        List<RexNode> fields = List.copyOf(SluiceRexBuilder.INSTANCE.identityProjects(filter.getRowType()));
        List<RexNode> tested = new ArrayList<>(fields);
        tested.add(RexUtil.composeConjunction(
                SluiceRexBuilder.INSTANCE, OperatorPlanner.conjuncts(filter.getCondition())));
        RelNode input = LogicalProject.create(filter.getInput(), List.of(), tested, (List<String>) null, Set.of());
        return LogicalProject.create(
                LogicalFilter.create(input, RexInputRef.of(fields.size(), input.getRowType())),
                List.of(),
                fields,
                filter.getRowType(),
                Set.of());
    }

    static boolean occursIn(RelNode step) {
        return step instanceof Delta || step.getInputs().stream().anyMatch(Streams::occursIn);
    }

    static boolean readsLog(RelNode step) {
        if (step instanceof TableScan scan) {
            PlannedGuard guard = scan.getTable().unwrap(PlannedGuard.class);
            return guard != null
                    ? guard.readsLog()
                    : scan.getTable().unwrapOrThrow(PlannedTable.class).table().isLog();
        }
        return step.getInputs().stream().anyMatch(Streams::readsLog);
    }

    static RelNode follow(RelNode step) {
        if (!readsLog(step)) {
            List<String> tables = RelOptUtil.findAllTables(step).stream()
                    .map(table -> String.join(".", table.getQualifiedName()))
                    .distinct()
                    .toList();
            throw refusal("SELECT STREAM follows a log, such as a Kafka topic that is not in mode latest"
                    + (tables.isEmpty() ? "" : ", and there is none in " + String.join(", ", tables))
                    + ". Leave out STREAM, or put a topic in FROM");
        }
        if (step instanceof TableScan) {
            return LogicalDelta.create(step);
        }
        requireRowByRow(step);
        List<RelNode> inputs = new ArrayList<>(step.getInputs());
        int followed = step instanceof Join join ? sideOfStream(join) : 0;
        inputs.set(followed, follow(inputs.get(followed)));
        return step.copy(step.getTraitSet(), inputs);
    }

    private static void requireRowByRow(RelNode step) {
        if (step instanceof Aggregate aggregate) {
            throw refusal((aggregate.getAggCallList().isEmpty()
                            ? "DISTINCT or GROUP BY of a stream would have to remember every row. "
                            : "An aggregate of a stream would never finish. ")
                    + WITHOUT_STREAM + ", with TUMBLE for a result by time");
        }
        if (step instanceof Sort sort
                && !sort.getCollation().getFieldCollations().isEmpty()) {
            throw refusal(
                    "A sort of a stream would never finish. Leave out ORDER BY, since each partition comes in the order of its offsets, or leave out STREAM");
        }
        if (step instanceof SetOp) {
            throw refusal(
                    "UNION, INTERSECT and EXCEPT would wait for the end of a stream. Run a stream for each topic, or leave out STREAM");
        }
        if (step instanceof Project project && project.containsOver()) {
            throw refusal("OVER and SESSION need all the rows, and a stream has no end. " + WITHOUT_STREAM);
        }
        boolean hasSubquery = step instanceof Project project
                ? RexUtil.SubQueryFinder.containsSubQuery(project)
                : step instanceof Filter filter
                        ? RexUtil.SubQueryFinder.containsSubQuery(filter)
                        : step instanceof Join join
                                ? RexUtil.SubQueryFinder.containsSubQuery(join)
                                : step instanceof Correlate correlate
                                        && !RelOptUtil.findAllTables(correlate.getRight())
                                                .isEmpty();
        if (hasSubquery) {
            throw refusal(
                    "A stream takes no subquery in an expression or after LATERAL. Write it as a JOIN or LEFT JOIN on the table's key");
        }
        if (!(step instanceof Project
                || step instanceof Filter
                || step instanceof Sort
                || step instanceof Join
                || step instanceof Correlate
                || step instanceof Sample)) {
            throw refusal("This query needs all the rows, and a stream has no end. " + WITHOUT_STREAM);
        }
    }

    private static int sideOfStream(Join join) {
        boolean isLeft = readsLog(join.getLeft());
        if (isLeft && readsLog(join.getRight())) {
            throw refusal(
                    "A join of two streams would have to remember every row of both. Join the topic to an HBase table by its key, or leave out STREAM");
        }
        if (join.getJoinType() != JoinRelType.INNER
                && join.getJoinType() != (isLeft ? JoinRelType.LEFT : JoinRelType.RIGHT)) {
            throw refusal(
                    "Only the end of a stream could show which rows of a table match none of it. Write the topic first, with JOIN or LEFT JOIN");
        }
        return isLeft ? 0 : 1;
    }

    /** The join as it runs on a stream, if one of its inputs is one. */
    static Operator join(Join step, JoinOperator join) {
        if (!occursIn(step)) {
            return join;
        }
        StreamJoinOperator lookup = new StreamJoinOperator(join, occursIn(step.getLeft()));
        if (!lookup.findsRowsByKey()) {
            throw refusal(
                    "A stream joins only by lookup, and this join would scan a table for each record. Write the topic first, and join each HBase table with = on its row key or the key's first part");
        }
        return lookup;
    }

    static SluiceException refusal(String reason) {
        return new SluiceException(ErrorCode.NOT_SUPPORTED, reason);
    }
}
