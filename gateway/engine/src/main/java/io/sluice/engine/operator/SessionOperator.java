package io.sluice.engine.operator;

import com.google.common.collect.Maps;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.spill.Sorter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds one bound of each row's session to the kept columns. It sorts the rows so that the bound comes first, on disk if
 * need be, and then remembers one row.
 *
 * @param start the column of the row's time
 * @param end the column of that time plus the gap
 */
public record SessionOperator(
        Operator input, int width, List<Ordering> keys, int start, int end, boolean findsStart, String text)
        implements Operator {
    @Override
    public List<DataType> types() {
        return Stream.concat(input.types().stream().limit(width), Stream.of(DataType.TIMESTAMP))
                .toList();
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        Stage below = input.start(execution, onKeys(demand));
        return new Stage(() -> "Session " + (findsStart ? "starts" : "ends") + text, List.of(below), () -> {
            List<Ordering> order = Stream.concat(keys.stream(), Stream.of(new Ordering(start, !findsStart, false)))
                    .toList();
            List<Partition> checked = WindowOperator.withoutBadRows(below.partitionsToDrain(execution));
            return List.of(Sorter.sort(checked, input.types(), order, Long.MAX_VALUE, execution)
                    .map(new Bounds()));
        });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return input.estimateRows(execution, onKeys(demand));
    }

    /** Leaving out any other row could split a session. */
    private Demand onKeys(Demand demand) {
        return Demand.ALL.and(Maps.filterKeys(
                demand.values(), column -> column < width && keys.stream().anyMatch(key -> key.column() == column)));
    }

    private final class Bounds implements UnaryOperator<Batch> {
        private @Nullable Batch previous;
        private long previousStart;
        private long previousEnd;
        private long bound;

        @Override
        public Batch apply(Batch batch) {
            LongVector starts = (LongVector) batch.column(start);
            LongVector ends = (LongVector) batch.column(end);
            LongVector.Builder bounds = (LongVector.Builder) VectorBuilder.of(DataType.TIMESTAMP, batch.size());
            for (int row = 0; row < batch.size(); row++) {
                if (starts.isNull(row) || ends.isNull(row)) {
                    throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The gap of SESSION cannot be NULL");
                }
                Batch before = row == 0 ? previous : batch;
                boolean goesOn = before != null
                        && starts.getLong(row) < previousEnd
                        && ends.getLong(row) > previousStart
                        && Ordering.compare(keys, before, (row == 0 ? before.size() : row) - 1, batch, row) == 0;
                previousStart = starts.getLong(row);
                previousEnd = ends.getLong(row);
                bound = goesOn ? bound : findsStart ? previousStart : previousEnd;
                bounds.append(bound);
            }
            previous = batch;
            List<Vector> columns = new ArrayList<>(batch.columns().subList(0, width));
            columns.add(bounds.build());
            return new Batch(batch.size(), columns);
        }
    }
}
