package io.sluice.engine.spark;

import com.google.common.collect.Lists;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.SluiceTypeFactory;
import io.sluice.engine.execution.Ordering;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelFieldCollation.Direction;
import org.apache.calcite.rel.RelFieldCollation.NullDirection;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.rel2sql.RelToSqlConverter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.dialect.SparkSqlDialect;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * One statement for Spark. Calcite's generator writes each step by itself, as a WITH query over named inputs, so it never
 * has to merge or alias anything. Every name is made up here, and no two columns share one.
 */
public final class SparkSql {
    private static final SqlDialect DIALECT = new SparkSqlDialect(SparkSqlDialect.DEFAULT_CONTEXT) {
        @Override
        public @Nullable SqlNode emulateNullDirection(SqlNode key, boolean nullsFirst, boolean descending) {
            return null;
        }
    };

    /** A view or a WITH query. One that was asked for no column has one that nothing reads. */
    public record Step(String name, List<String> columns) {}

    record Call(SqlAggFunction function, boolean isDistinct, List<Integer> arguments) {}

    private final RelOptCluster cluster;
    private final Map<String, RelNode> steps = new LinkedHashMap<>();
    private int columnCount;

    public SparkSql(RelOptCluster cluster) {
        this.cluster = cluster;
    }

    public Step view(String name, int width) {
        return new Step(name, newColumns(Math.max(1, width)));
    }

    /** The columns of a view, as Spark declares them. */
    public static String declare(Step view, List<DataType> types) {
        return IntStream.range(0, view.columns.size())
                .mapToObj(index -> view.columns.get(index) + " "
                        + SparkTypes.of(types.isEmpty() ? DataType.BOOLEAN : types.get(index)))
                .collect(Collectors.joining(", "));
    }

    public Step select(Step input, List<Term> conditions, List<Term> outputs) {
        if (conditions.isEmpty()
                && steps.containsKey(input.name)
                && RexUtil.isIdentity(
                        Lists.transform(outputs, Term::node), scan(input).getRowType())) {
            return input;
        }
        RelNode rows = conditions.isEmpty()
                ? scan(input)
                : LogicalFilter.create(scan(input), Terms.all(conditions).node());
        List<RexNode> values = Lists.transform(outputs.isEmpty() ? List.of(Terms.all(List.of())) : outputs, Term::node);
        return define(LogicalProject.create(rows, List.of(), values, newColumns(values.size()), Set.of()));
    }

    Step aggregate(Step input, int keyCount, List<Call> calls) {
        RelNode rows = scan(input);
        List<AggregateCall> made = new ArrayList<>();
        for (Call call : calls) {
            made.add(AggregateCall.create(
                    call.function,
                    call.isDistinct,
                    false,
                    false,
                    List.of(),
                    call.arguments,
                    -1,
                    null,
                    RelCollations.EMPTY,
                    keyCount == 0,
                    rows,
                    null,
                    newColumns(1).get(0)));
        }
        return define(LogicalAggregate.create(rows, List.of(), ImmutableBitSet.range(keyCount), null, made));
    }

    public Step join(JoinRelType type, Step left, Step right, List<Term> conditions) {
        return define(LogicalJoin.create(
                scan(left), scan(right), List.of(), Terms.all(conditions).node(), Set.of(), type));
    }

    public Step union(List<Step> inputs) {
        return define(LogicalUnion.create(inputs.stream().map(this::scan).toList(), true));
    }

    /** The rows from the offset up to the end. */
    public Step sort(Step input, List<Ordering> order, long offset, OptionalLong end) {
        // Only a sort that keeps its first rows is sure to skip them in order.
        if (end.isPresent() ? end.getAsLong() > Integer.MAX_VALUE / 2 : offset > 0) {
            throw new Unsuitable(end.isPresent() ? "a LIMIT of over a billion rows" : "OFFSET with no LIMIT");
        }
        return define(LogicalSort.create(
                scan(input),
                RelCollations.of(Lists.transform(
                        order,
                        key -> new RelFieldCollation(
                                key.column(),
                                key.descending() ? Direction.DESCENDING : Direction.ASCENDING,
                                key.nullsFirst() ? NullDirection.FIRST : NullDirection.LAST))),
                offset == 0 ? null : count(offset),
                end.isPresent() ? count(end.getAsLong() - offset) : null));
    }

    private static RexNode count(long rows) {
        return SluiceRexBuilder.INSTANCE.makeExactLiteral(BigDecimal.valueOf(rows));
    }

    /** The statement, on one line. The step that was made last gives its rows. */
    public String text() {
        List<String> names = List.copyOf(steps.keySet());
        List<String> earlier = names.subList(0, names.size() - 1);
        return earlier.stream()
                        .map(name -> name + " AS (" + text(name) + ")")
                        .collect(Collectors.joining(
                                ", ", earlier.isEmpty() ? "" : "WITH ", earlier.isEmpty() ? "" : " "))
                + text(names.get(earlier.size()));
    }

    private String text(String step) {
        return new RelToSqlConverter(DIALECT)
                .visitRoot(Objects.requireNonNull(steps.get(step)))
                .asStatement()
                .toSqlString(DIALECT)
                .getSql()
                .replace('\n', ' ')
                .replace("`", "");
    }

    private List<String> newColumns(int count) {
        return Stream.generate(() -> "c" + ++columnCount).limit(count).toList();
    }

    private Step define(RelNode step) {
        String name = "s" + (steps.size() + 1);
        steps.put(name, step);
        return new Step(name, step.getRowType().getFieldNames());
    }

    private RelNode scan(Step step) {
        return LogicalTableScan.create(
                cluster,
                RelOptTableImpl.create(
                        null,
                        SluiceTypeFactory.INSTANCE.createStructType(
                                Collections.nCopies(step.columns.size(), Term.ANY), step.columns),
                        List.of(step.name),
                        Expressions.constant(null)),
                List.of());
    }
}
