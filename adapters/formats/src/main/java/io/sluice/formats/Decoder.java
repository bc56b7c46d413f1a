package io.sluice.formats;

import io.sluice.api.batch.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Reads records for one thread. */
public interface Decoder {
    /**
     * Appends exactly one value to each builder, one for each wanted column. Bad data never throws: what cannot be read
     * is appended as NULL and named in the fault.
     */
    @Nullable Fault decode(byte[] data, int start, int end, VectorBuilder[] builders);

    /** Whether the last record held a field or value that {@link Format#learn} could make room for. */
    default boolean hasNews() {
        return false;
    }
}
