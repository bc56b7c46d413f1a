package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** OFFSET and LIMIT. It stops its input as soon as it has its rows. */
public record LimitOperator(Operator input, RowCounts counts) implements Operator {
    @Override
    public List<DataType> types() {
        return input.types();
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        long offset = counts.offset(execution);
        OptionalLong end = counts.end(execution);
        Stage below = input.start(execution, new Demand(Map.of(), List.of(), end));
        return new Stage(
                () -> "Limit" + (end.isPresent() ? " " + (end.getAsLong() - offset) : "")
                        + (offset > 0 ? " offset " + offset : ""),
                List.of(below),
                () -> {
                    if (end.orElse(1) == 0) {
                        return List.of();
                    }
                    List<Partition> partitions = below.partitions();
                    return List.of(() -> new Window(execution.gather(partitions), offset, end.orElse(Long.MAX_VALUE)));
                });
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return Math.min(input.estimateRows(execution, Demand.ALL), (double)
                counts.end(execution).orElse(Long.MAX_VALUE));
    }

    private static final class Window implements SplitReader {
        private final SplitReader input;
        private final long start;
        private final long end;
        private long position;

        Window(SplitReader input, long start, long end) {
            this.input = input;
            this.start = start;
            this.end = end;
        }

        @Override
        public @Nullable Batch next() {
            Batch batch = position < end ? input.next() : null;
            if (batch == null) {
                return null;
            }
            int from = (int) Math.min(batch.size(), Math.max(0, start - position));
            int to = (int) Math.min(batch.size(), end - position);
            position += batch.size();
            // Which rows an offset skips would depend on a row that could not be tested.
            BadRows.requireNone(batch.slice(0, batch.badRows().isEmpty() ? 0 : from));
            return batch.slice(from, to);
        }

        @Override
        public void close() {
            input.close();
        }
    }
}
