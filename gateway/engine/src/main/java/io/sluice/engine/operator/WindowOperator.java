package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Batches;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.spill.Sorter;
import io.sluice.engine.window.WindowCall;
import io.sluice.engine.window.WindowResults;
import io.sluice.engine.window.WindowRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Window functions that share their PARTITION BY and ORDER BY. The output is the kept columns, then the results. The
 * rows are sorted, on disk if need be, and then held one partition at a time.
 */
public record WindowOperator(
        Operator input,
        int width,
        List<Ordering> partitionBy,
        List<Ordering> orderBy,
        List<WindowCall> calls,
        String text)
        implements Operator {
    /** For a result of a fixed size, and for the bounds of each row's peers. */
    private static final int BYTES_PER_ROW_AND_CALL = 24;

    @Override
    public List<DataType> types() {
        List<DataType> types = new ArrayList<>(input.types().subList(0, width));
        calls.forEach(call -> types.add(call.type()));
        return types;
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        Stage below = input.start(execution, Demand.ALL);
        return new Stage(() -> "Window " + text, List.of(below), () -> {
            List<Partition> checked = withoutBadRows(below.partitionsToDrain(execution));
            List<Ordering> order =
                    Stream.concat(partitionBy.stream(), orderBy.stream()).toList();
            Partition sorted = Sorter.sort(checked, input.types(), order, Long.MAX_VALUE, execution);
            Pending pending = new Pending(execution);
            return List.of(sorted.expand(pending::add)
                    .then(() -> Partition.reader(pending.compute()))
                    .closing(pending::close));
        });
    }

    static List<Partition> withoutBadRows(List<Partition> partitions) {
        return partitions.stream()
                .map(partition -> partition.map(batch -> {
                    BadRows.requireNone(batch);
                    return batch;
                }))
                .toList();
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return input.estimateRows(execution, Demand.ALL);
    }

    /** The rows of the partition that may go on in the next batch. */
    private final class Pending {
        private final Execution execution;
        private final Memory memory;
        private final Memory output;
        private final List<Batch> batches = new ArrayList<>();

        Pending(Execution execution) {
            this.execution = execution;
            this.memory = execution.memory().share("one partition of a window");
            this.output = execution.memory().share("one partition of a window");
        }

        Iterator<Batch> add(Batch batch) {
            output.resize(0);
            int last = batch.size() - 1;
            int start = last;
            while (start > 0 && Ordering.compare(partitionBy, batch, start - 1, batch, last) == 0) {
                start--;
            }
            Iterator<Batch> finished = Collections.emptyIterator();
            if (start > 0 || (!batches.isEmpty() && Ordering.compare(partitionBy, batches.get(0), 0, batch, 0) != 0)) {
                hold(batch.slice(0, start));
                finished = compute();
            }
            hold(batch.slice(start, batch.size()));
            return finished;
        }

        private void hold(Batch batch) {
            // Twice, since the batches are copied into one.
            memory.reserve(2 * batch.retainedBytes() + (long) BYTES_PER_ROW_AND_CALL * calls.size() * batch.size());
            batches.add(batch);
        }

        Iterator<Batch> compute() {
            Batch sorted = Batches.concatenate(input.types(), batches, execution.state());
            batches.clear();
            List<WindowResults> results = calls.stream()
                    .map(call -> new WindowResults(call.type(), sorted.size(), memory))
                    .toList();
            int start = 0;
            for (int end = 1; end <= sorted.size(); end++) {
                if (end == sorted.size() || Ordering.compare(partitionBy, sorted, start, sorted, end) != 0) {
                    WindowRows rows = new WindowRows(sorted, start, end, orderBy);
                    for (int call = 0; call < calls.size(); call++) {
                        calls.get(call).compute(rows, results.get(call), execution);
                    }
                    start = end;
                }
            }
            List<Vector> columns = new ArrayList<>(sorted.columns().subList(0, width));
            results.forEach(result -> columns.add(result.build()));
            Batch whole = new Batch(sorted.size(), columns);
            memory.resize(0);
            output.resize(whole.retainedBytes());
            return Batches.cut(whole);
        }

        void close() {
            batches.clear();
            memory.close();
            output.close();
        }
    }
}
