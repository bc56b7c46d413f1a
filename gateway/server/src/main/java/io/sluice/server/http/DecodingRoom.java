package io.sluice.server.http;

import com.google.common.primitives.Ints;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A large request's turn to be decoded and served. Its objects can take 30 times its bytes, so only some fit at once. */
public final class DecodingRoom implements AutoCloseable {
    private static final int SMALL_BYTES = 16 << 10;
    private static final int GROWTH = 32;

    /** What the most values that a request may have can take. */
    private static final long MOST_OBJECT_BYTES = 48 << 20;

    private static final int WAIT_SECONDS = 30;
    private static final int ALL_KILOBYTES =
            Ints.saturatedCast(Runtime.getRuntime().maxMemory() / 4 / 1024);
    private static final Semaphore FREE = new Semaphore(ALL_KILOBYTES, true);

    private final int kilobytes;

    private DecodingRoom(int kilobytes) {
        this.kilobytes = kilobytes;
    }

    /** A request that needs more than there is waits until it is alone. */
    public static DecodingRoom enter(int requestBytes) {
        if (requestBytes <= SMALL_BYTES) {
            return new DecodingRoom(0);
        }
        long bytes = 4L * requestBytes + Math.min(MOST_OBJECT_BYTES, (long) GROWTH * requestBytes);
        int kilobytes = (int) Math.min(ALL_KILOBYTES, bytes >> 10);
        try {
            if (FREE.tryAcquire(kilobytes, WAIT_SECONDS, TimeUnit.SECONDS)) {
                return new DecodingRoom(kilobytes);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        throw new SluiceException(ErrorCode.TOO_BUSY, "The gateway is serving too many large requests. Try again.");
    }

    @Override
    public void close() {
        if (kilobytes > 0) {
            FREE.release(kilobytes);
        }
    }
}
