package io.sluice.engine.execution;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.HashSet;
import java.util.Set;

/** Limits the streams that are open at once, since each keeps a thread, connections and buffers for as long as it lives. */
final class OpenStreams {
    private static final int MOST = 256;
    private static final int FEWEST = 4;

    /** Twice what a stream holds while it waits for its client, so that streams leave other queries half of the memory. */
    private static final long MEMORY_OF_A_STREAM = 16 << 20;

    private final int limit;
    private final Set<QueryState> open = new HashSet<>();

    OpenStreams(long memoryBytes) {
        this.limit = Math.max(FEWEST, (int) Math.min(MOST, memoryBytes / MEMORY_OF_A_STREAM));
    }

    synchronized void enter(QueryState query) {
        query.checkCancelled();
        if (open.size() >= limit) {
            throw new SluiceException(
                    ErrorCode.TOO_BUSY,
                    "The gateway has " + limit
                            + " open streams, which is its limit. Close one, or end one with KILL QUERY");
        }
        open.add(query);
    }

    synchronized void leave(QueryState query) {
        open.remove(query);
    }
}
