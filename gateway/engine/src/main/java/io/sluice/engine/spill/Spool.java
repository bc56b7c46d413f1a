package io.sluice.engine.spill;

import com.google.common.collect.Lists;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.scan.SplitReader;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds batches in their order: in memory while there is room, and from then on in a file. For one thread. */
public final class Spool {
    private final Execution execution;
    private final Memory memory;
    private final List<Batch> first = new ArrayList<>();
    private SpillFile.@Nullable Run rest;

    /** What it holds is freed with the execution. */
    public Spool(Execution execution) {
        this.execution = execution;
        this.memory = execution.memory().share();
    }

    public void add(Batch batch) {
        if (rest == null && memory.tryReserve(batch.retainedBytes())) {
            first.add(batch);
            return;
        }
        if (rest == null) {
            rest = new SpillFile(Lists.transform(batch.columns(), Vector::type), execution).newRun();
        }
        rest.add(batch);
    }

    public void replay(Consumer<Batch> sink) {
        execution.read(SplitReader.of(first), sink);
        if (rest != null) {
            execution.read(rest.open(), sink);
        }
    }
}
