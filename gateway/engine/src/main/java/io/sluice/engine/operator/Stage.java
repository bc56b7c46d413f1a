package io.sluice.engine.operator;

import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An operator in one execution: its work, its counters, and its line in EXPLAIN. */
public final class Stage {
    private final Supplier<String> description;
    private final Supplier<List<Stage>> inputs;
    private final Supplier<List<Partition>> work;
    private final LongAdder rows = new LongAdder();
    private final LongAdder nanoseconds = new LongAdder();

    Stage(Supplier<String> description, List<Stage> inputs, Supplier<List<Partition>> work) {
        this(description, () -> inputs, work);
    }

    Stage(Supplier<String> description, Supplier<List<Stage>> inputs, Supplier<List<Partition>> work) {
        this.description = description;
        this.inputs = inputs;
        this.work = work;
    }

    /** A stage that works on each batch of its input by itself. */
    static Stage mapping(Supplier<String> description, Stage input, UnaryOperator<Partition> step) {
        return new Stage(
                description,
                List.of(input),
                () -> input.partitions().stream().map(step).toList());
    }

    /** Does the work that comes before the first row, such as a sort. Called once. */
    public List<Partition> partitions() {
        return timed(work).stream().map(this::counted).toList();
    }

    /** As {@link #partitions}, for a caller that will read them all to their ends. */
    List<Partition> partitionsToDrain(Execution execution) {
        return SharedScans.of(execution).draining(this::partitions);
    }

    /** For rows that another process read. */
    void count(long elsewhere) {
        rows.add(elsewhere);
    }

    /** A line for this stage and each below it. A stage's time is summed over threads and includes its inputs. */
    public List<String> explain(boolean withCounters) {
        String line = description.get();
        if (line.isEmpty()) {
            // Picking columns is no step to a reader.
            return inputs.get().get(0).explain(withCounters);
        }
        String counters = " [" + rows.sum() + " rows, " + TimeUnit.NANOSECONDS.toMillis(nanoseconds.sum()) + " ms]";
        List<String> lines = new ArrayList<>(List.of(line + (withCounters ? counters : "")));
        inputs.get().forEach(input -> input.explain(withCounters).forEach(below -> lines.add("  " + below)));
        return lines;
    }

    private <T extends @Nullable Object> T timed(Supplier<T> step) {
        long start = System.nanoTime();
        T result = step.get();
        nanoseconds.add(System.nanoTime() - start);
        return result;
    }

    private Partition counted(Partition partition) {
        return () -> {
            SplitReader reader = timed(partition::open);
            return new SplitReader() {
                @Override
                public @Nullable Batch next() {
                    Batch batch = Stage.this.<@Nullable Batch>timed(reader::next);
                    rows.add(batch == null ? 0 : batch.size());
                    return batch;
                }

                @Override
                public void close() {
                    reader.close();
                }
            };
        };
    }
}
