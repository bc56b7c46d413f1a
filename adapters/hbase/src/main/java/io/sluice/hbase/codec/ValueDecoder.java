package io.sluice.hbase.codec;

import io.sluice.api.batch.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Reads values for one thread. */
public interface ValueDecoder {
    /** Appends the value and returns null, or appends nothing and says why not, without quoting the bytes. */
    @Nullable String decode(byte[] data, int start, int end, VectorBuilder builder);
}
