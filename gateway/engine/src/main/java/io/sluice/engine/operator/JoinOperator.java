package io.sluice.engine.operator;

import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.expression.Condition;
import io.sluice.engine.spill.Buckets;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * A hash join. When it runs, it holds the smaller input in memory and streams the other past it. If the held side has
 * few keys and the other side's source can find rows by them, it reads only those rows. If it does not
 * fit, see {@link SpilledJoin}.
 *
 * @param nullsMatch for each key, whether NULL joins NULL
 * @param residual the rest of the condition, on the kept columns of both sides
 * @param leftLeads whether the left input is held and its keys narrow the right, whatever their sizes
 */
public record JoinOperator(
        JoinRelType type,
        Side left,
        Side right,
        List<Boolean> nullsMatch,
        Condition residual,
        boolean leftLeads,
        String text)
        implements Operator {
    public static final int MAX_LOOKUP_KEYS = 100_000;

    /** Fetching a row by its key costs about as much as scanning this many. */
    private static final int ROWS_PER_LOOKUP = 20;

    /** An input, of whose columns the first {@code width} are kept and the rest are only keys. */
    public record Side(Operator input, List<Integer> keys, int width) {}

    @Override
    public List<DataType> types() {
        List<DataType> types = new ArrayList<>(left.input.types().subList(0, left.width));
        if (type.projectsRight()) {
            types.addAll(right.input.types().subList(0, right.width));
        }
        return types;
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        double leftRows = left.input.estimateRows(execution, Demand.ALL);
        double rightRows = type.projectsRight() ? right.input.estimateRows(execution, Demand.ALL) : 1;
        return left.keys.isEmpty() ? leftRows * rightRows : leftLeads ? leftRows : Math.max(leftRows, rightRows);
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        double leftRows = left.input.estimateRows(execution, Demand.ALL);
        double rightRows = right.input.estimateRows(execution, Demand.ALL);
        boolean holdsLeft = type.projectsRight() && (leftLeads || leftRows < rightRows);
        return new Run(execution, holdsLeft, holdsLeft ? leftRows : rightRows, holdsLeft ? rightRows : leftRows)
                .stage();
    }

    private final class Run {
        private final Execution execution;
        private final boolean holdsLeft;
        private final Side held;
        private final Side streamed;
        private final double mostLookups;
        private final boolean mayLookUp;
        private @Nullable Stage streamedStage;
        private boolean looksUp;

        Run(Execution execution, boolean holdsLeft, double heldRows, double streamedRows) {
            this.execution = execution;
            this.holdsLeft = holdsLeft;
            this.held = holdsLeft ? left : right;
            this.streamed = holdsLeft ? right : left;
            this.mostLookups = leftLeads ? MAX_LOOKUP_KEYS : Math.min(MAX_LOOKUP_KEYS, streamedRows / ROWS_PER_LOOKUP);
            boolean keepsUnmatched = type == JoinRelType.ANTI
                    || (holdsLeft ? type.generatesNullsOnLeft() : type.generatesNullsOnRight());
            this.mayLookUp = execution.settings().pushdown()
                    && !keepsUnmatched
                    && (leftLeads || (!nullsMatch.contains(true) && streamed.input.isKeyedBy(streamed.keys)));
            this.looksUp = mayLookUp && heldRows <= mostLookups;
        }

        Stage stage() {
            Stage heldStage = held.input.start(execution, Demand.ALL);
            // What a lookup reads is known only after the held side has been read.
            if (!mayLookUp) {
                streamedStage(Demand.ALL);
            }
            return new Stage(
                    () -> (looksUp ? "Lookup join (" : "Hash join (") + type.lowerName + ", holding the "
                            + (holdsLeft ? "left" : "right") + " input) on " + text,
                    () -> holdsLeft
                            ? List.of(heldStage, streamedStage(Demand.ALL))
                            : List.of(streamedStage(Demand.ALL), heldStage),
                    () -> partitions(heldStage));
        }

        private Stage streamedStage(Demand demand) {
            if (streamedStage == null) {
                streamedStage = streamed.input.start(execution, demand);
            }
            return streamedStage;
        }

        private List<Partition> partitions(Stage heldStage) {
            SpilledJoin spilled = new SpilledJoin(JoinOperator.this, holdsLeft, execution);
            Memory memory = execution.memory().share("a join");
            HeldRows rows = new HeldRows(memory, () -> spilled.newBuckets(true, 0));
            rows.read(heldStage.partitionsToDrain(execution), execution);
            Buckets heldBuckets = rows.buckets();
            if (heldBuckets != null) {
                looksUp = false;
                heldBuckets.finish();
                Buckets others = spilled.newBuckets(false, 0);
                execution.drain(streamedStage(Demand.ALL).partitions(), (partition, batch) -> others.add(batch));
                return spilled.partitions(heldBuckets, others, 0);
            }
            JoinTable table = new JoinTable(rows.take(), held, nullsMatch, execution);
            memory.resize(Math.min(memory.used(), table.retainedBytes()));
            looksUp = mayLookUp && table.distinctKeys() <= mostLookups;
            Stage stage = streamedStage(looksUp ? Demand.ALL.and(table.keyValues(streamed.keys)) : Demand.ALL);
            return new JoinProbe(JoinOperator.this, holdsLeft, table, execution).partitions(stage.partitions());
        }
    }
}
