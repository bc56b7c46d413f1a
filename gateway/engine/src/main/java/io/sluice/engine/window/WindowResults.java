package io.sluice.engine.window;

import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Sizes;
import org.jspecify.annotations.Nullable;

/** The column of one window function. Values that can be large are held against the query's memory as they come. */
public final class WindowResults {
    private static final int UNRESERVED_BYTES = 64 << 10;

    private final VectorBuilder values;
    private final boolean fixedSize;
    private final Memory memory;
    private long unreserved;
    private long working;

    /** Values of a fixed size are for the caller to reserve. */
    public WindowResults(DataType type, int rows, Memory memory) {
        this.values = VectorBuilder.of(type, rows);
        this.fixedSize = Sizes.isFixed(type);
        this.memory = memory;
    }

    void add(@Nullable Object value) {
        count(fixedSize ? 0 : Sizes.ofValue(value));
        values.appendValue(value);
    }

    void add(Vector source, int row) {
        count(fixedSize ? 0 : 2 * Sizes.of(source, row));
        values.appendFrom(source, row);
    }

    /** Says how much the function holds besides its results. */
    void workWith(long bytes) {
        count(2 * Math.max(0, bytes - working));
        working = Math.max(working, bytes);
    }

    private void count(long bytes) {
        unreserved += bytes;
        if (unreserved > UNRESERVED_BYTES) {
            memory.reserve(unreserved);
            unreserved = 0;
        }
    }

    public Vector build() {
        return values.build();
    }
}
