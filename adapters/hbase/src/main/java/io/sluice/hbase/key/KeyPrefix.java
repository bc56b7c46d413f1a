package io.sluice.hbase.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bytes before a key's parts that spread rows over the regions, and hold no column. */
public sealed interface KeyPrefix permits Salt, Hash {
    /** In bytes, with any delimiter. */
    int width();

    /** Whether every key has the prefix that {@link #compute} gives. */
    boolean isComputed();

    /** The parts from whose fields the prefix is computed. With none, it is from the whole rest of the key. */
    List<String> inputs();

    byte[] compute(byte[] input);

    /** Every prefix, or null if there are too many to search. */
    @Nullable List<byte[]> all();
}
