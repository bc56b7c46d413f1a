package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import java.util.concurrent.Semaphore;

/** The memory of one connection's prepared statements and portals. All but a little of it comes out of what all share. */
final class HeldBytes {
    private static final long MOST = 64 << 20;
    private static final long FREE = 64 << 10;

    private final Semaphore shared;
    private long held;
    private boolean closed;

    HeldBytes(Semaphore shared) {
        this.shared = shared;
    }

    synchronized void add(long bytes) {
        if (closed) {
            throw Conversation.sessionEnded();
        }
        if (held + bytes > MOST) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A connection's prepared statements and cursors can hold " + (MOST >> 20)
                            + " MB of SQL and parameters. Close some and try again.");
        }
        int more = shareOf(held + bytes) - shareOf(held);
        if (more > 0 && !shared.tryAcquire(more)) {
            throw new Refusal(
                    ErrorCode.TOO_BUSY, "The gateway holds too many large statements and parameters. Try again.");
        }
        held += bytes;
    }

    synchronized void remove(long bytes) {
        if (!closed) {
            shared.release(shareOf(held) - shareOf(held - bytes));
            held -= bytes;
        }
    }

    /** Any thread may call this. */
    synchronized void close() {
        remove(held);
        closed = true;
    }

    private static int shareOf(long bytes) {
        return (int) Math.max(0, bytes - FREE);
    }
}
