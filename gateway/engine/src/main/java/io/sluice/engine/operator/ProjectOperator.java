package io.sluice.engine.operator;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.expression.ColumnValue;
import io.sluice.engine.expression.Evaluator;
import io.sluice.engine.expression.Expression;
import io.sluice.engine.expression.Expressions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Computes columns. One that is only passed on keeps its vector. */
public record ProjectOperator(Operator input, List<Output> outputs, String text) implements Operator {
    /**
     * One column.
     *
     * @param source the input column that has the same values, or -1
     * @param castFrom the integer column that this is the text or the decimal of, or -1
     */
    public record Output(Expression expression, DataType type, BitSet inputs, int source, int castFrom) {
        public static Output of(RexNode node) {
            return new Output(
                    Expressions.of(node),
                    Types.of(node.getType()),
                    Expressions.inputs(node),
                    source(node),
                    castFrom(node));
        }

        private static int castFrom(RexNode node) {
            if (!node.isA(SqlKind.CAST)) {
                return -1;
            }
            RexNode operand = ((RexCall) node).getOperands().get(0);
            boolean canBeUndone = SqlTypeUtil.isCharacter(node.getType()) || SqlTypeUtil.isDecimal(node.getType());
            return canBeUndone && SqlTypeUtil.isIntType(operand.getType()) ? source(operand) : -1;
        }

        private static int source(RexNode node) {
            if (node.isA(SqlKind.CAST)) {
                RexNode operand = ((RexCall) node).getOperands().get(0);
                boolean sameForm = SqlTypeUtil.isDecimal(operand.getType()) == SqlTypeUtil.isDecimal(node.getType());
                return sameForm && Types.keepsValues(operand.getType(), node.getType()) ? source(operand) : -1;
            }
            return node instanceof RexInputRef column ? column.getIndex() : -1;
        }
    }

    @Override
    public List<DataType> types() {
        return Lists.transform(outputs, Output::type);
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        Stage below = input.start(execution, onInput(demand));
        UnaryOperator<Partition> step = partition -> partition.map(batch -> project(batch, execution));
        return Stage.mapping(() -> text.isEmpty() ? "" : "Project " + text, below, step);
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return input.estimateRows(execution, onInput(demand));
    }

    @Override
    public boolean deliversOrder(List<Ordering> order) {
        return Ordering.through(order, this::place).map(input::deliversOrder).orElse(false);
    }

    @Override
    public boolean isKeyedBy(List<Integer> columns) {
        return input.isKeyedBy(columns.stream()
                .map(column -> Math.max(place(column), outputs.get(column).castFrom()))
                .filter(place -> place >= 0)
                .toList());
    }

    private Demand onInput(Demand demand) {
        Demand result = demand.through(this::place);
        for (Map.Entry<Integer, ValueSet> wanted : demand.values().entrySet()) {
            int column = outputs.get(wanted.getKey()).castFrom();
            Optional<List<Comparable<?>>> points = wanted.getValue().points();
            if (column >= 0 && points.isPresent() && !wanted.getValue().includesNull()) {
                List<Long> integers = points.get().stream()
                        .map(point -> point instanceof Binary text
                                ? text.asText()
                                : ((BigDecimal) point).toBigInteger().toString())
                        .map(Longs::tryParse)
                        .filter(Objects::nonNull)
                        .toList();
                result = result.and(Map.of(column, ValueSet.of(integers)));
            }
        }
        return result;
    }

    private int place(int output) {
        return outputs.get(output).source();
    }

    private Batch project(Batch batch, Execution execution) {
        List<Vector> columns = new ArrayList<>(outputs.size());
        for (Output output : outputs) {
            columns.add(
                    output.expression() instanceof ColumnValue column
                            ? column.vector(batch)
                            : compute(output, batch, execution));
        }
        List<BadRow> badRows = new ArrayList<>();
        for (BadRow bad : batch.badRows()) {
            BitSet missing = new BitSet();
            for (int index = 0; index < outputs.size(); index++) {
                missing.set(index, outputs.get(index).inputs().intersects(bad.columns()));
            }
            badRows.add(bad.at(bad.row(), missing));
        }
        return new Batch(batch.size(), columns, badRows);
    }

    private static Vector compute(Output output, Batch batch, Execution execution) {
        Evaluator evaluator = output.expression().bind(batch, execution);
        VectorBuilder values = VectorBuilder.of(output.type(), batch.size());
        for (int row = 0; row < batch.size(); row++) {
            values.appendValue(BadRows.lacksAny(batch, row, output.inputs()) ? null : evaluator.evaluate(row));
        }
        return values.build();
    }
}
