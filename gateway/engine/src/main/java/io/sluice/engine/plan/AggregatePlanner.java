package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.aggregate.Accumulators;
import io.sluice.engine.aggregate.Aggregation;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.operator.AggregateOperator;
import io.sluice.engine.operator.CollectOperator;
import io.sluice.engine.operator.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

final class AggregatePlanner {
    private AggregatePlanner() {}

    static Operator plan(Aggregate aggregate, List<RexNode> values) {
        RelDataType row = aggregate.getInput().getRowType();
        Needs needs = new Needs();
        aggregate.getGroupSet().forEach(key -> needs.column(RexInputRef.of(key, row)));
        int keyCount = needs.size();
        String keys = PlanText.of(needs.values(), row);
        List<Aggregation> aggregations = new ArrayList<>();
        List<String> names = new ArrayList<>();
        Map<Integer, RexNode> results = new HashMap<>();
        for (int field : RelOptUtil.InputFinder.bits(values, null)) {
            AggregateCall call =
                    field < keyCount ? null : aggregate.getAggCallList().get(field - keyCount);
            RexNode fixed = call == null ? null : fixedResult(call);
            if (fixed != null) {
                results.put(field, fixed);
            } else if (call != null) {
                results.put(field, new RexInputRef(keyCount + aggregations.size(), call.getType()));
                aggregations.add(aggregation(call, row, needs));
                names.add(call.getAggregation().getName() + "("
                        + (call.isDistinct() ? "DISTINCT " : call.getArgList().isEmpty() ? "*" : "")
                        + PlanText.of(
                                Lists.transform(call.getArgList(), argument -> RexInputRef.of(argument, row)), row)
                        + ")");
            }
        }
        String text = (String.join(", ", names) + (keyCount > 0 ? " by " + keys : "")).strip();
        return OperatorPlanner.project(
                new AggregateOperator(
                        OperatorPlanner.plan(aggregate.getInput(), needs.values()), keyCount, aggregations, text),
                Lists.transform(
                        values,
                        value -> Needs.replaceColumns(value, field -> results.getOrDefault(field.getIndex(), field))),
                "");
    }

    /** The result of a call that looks at no row. With one grouping set, every key is grouped by. */
    static @Nullable RexNode fixedResult(AggregateCall call) {
        return switch (call.getAggregation().getKind()) {
            case LITERAL_AGG -> call.rexList.get(0);
            case GROUPING -> SluiceRexBuilder.INSTANCE.makeZeroLiteral(call.getType());
            default -> null;
        };
    }

    private static Aggregation aggregation(AggregateCall call, RelDataType row, Needs needs) {
        List<Integer> fields = new ArrayList<>(call.getArgList());
        List<Ordering> order = new ArrayList<>();
        for (RelFieldCollation key : call.getCollation().getFieldCollations()) {
            if (!fields.contains(key.getFieldIndex())) {
                fields.add(key.getFieldIndex());
            }
            order.add(OperatorPlanner.ordering(fields.indexOf(key.getFieldIndex()), key));
        }
        if (call.distinctKeys != null
                || (call.isDistinct() && fields.size() > call.getArgList().size())) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED, "An aggregate can be DISTINCT, and then ordered, only by its arguments");
        }
        List<RexNode> inputs = Lists.transform(fields, field -> RexInputRef.of(field, row));
        DataType type = Types.of(call.getType());
        return new Aggregation(
                type,
                inputs.stream().map(needs::column).toList(),
                call.hasFilter() ? needs.column(RexInputRef.of(call.filterArg, row)) : -1,
                call.isDistinct(),
                Accumulators.of(
                        call.getAggregation(),
                        inputs.stream().map(input -> Types.of(input.getType())).toList(),
                        call.getArgList().size(),
                        type,
                        order));
    }

    /** ARRAY(subquery): the rows in their order, or an empty array. */
    static Operator plan(Collect collect, List<RexNode> values) {
        RelDataType array = collect.getRowType().getFieldList().get(0).getType();
        if (array.getComponentType() == null) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, "MAP of a subquery is not supported");
        }
        RexBuilder builder = SluiceRexBuilder.INSTANCE;
        List<RexNode> fields =
                List.copyOf(builder.identityProjects(collect.getInput().getRowType()));
        boolean isRow = array.getComponentType().isStruct()
                && !(fields.size() == 1 && fields.get(0).getType().isStruct());
        RexNode element =
                isRow ? builder.makeCall(array.getComponentType(), SqlStdOperatorTable.ROW, fields) : fields.get(0);
        return OperatorPlanner.arrange(
                new CollectOperator(OperatorPlanner.plan(collect.getInput(), List.of(element))),
                values,
                column -> column);
    }
}
