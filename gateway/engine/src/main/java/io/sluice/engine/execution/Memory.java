package io.sluice.engine.execution;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import org.jspecify.annotations.Nullable;

/** A budget of bytes, or a share of one that is given back as a whole. */
public final class Memory implements AutoCloseable {
    private final @Nullable Memory parent;
    private final long limit;
    private long used;
    private boolean closed;

    public Memory(long limit) {
        this(null, limit);
    }

    private Memory(@Nullable Memory parent, long limit) {
        this.parent = parent;
        this.limit = limit;
    }

    public Memory share() {
        return new Memory(this, limit);
    }

    public synchronized long used() {
        return used;
    }

    /** A negative count gives bytes back. */
    public synchronized void reserve(long bytes) {
        if (closed) {
            // A worker can outlive its query by a batch.
            return;
        }
        if (parent != null) {
            parent.reserve(bytes);
        } else if (bytes > 0 && used + bytes > limit) {
            throw new SluiceException(
                    ErrorCode.OUT_OF_MEMORY,
                    "The query needs more than is free of the " + (limit >> 20) + " MB that all queries share."
                            + " Filter or limit it, or give the gateway a larger heap");
        }
        used += bytes;
    }

    /** Makes this share exactly so large. */
    public synchronized void resize(long bytes) {
        reserve(bytes - used);
    }

    @Override
    public synchronized void close() {
        resize(0);
        closed = true;
    }
}
