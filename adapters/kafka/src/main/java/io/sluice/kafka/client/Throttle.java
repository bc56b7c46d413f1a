package io.sluice.kafka.client;

import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Caps the bytes a second of all readers. The size of a fetch is known only afterwards, so the next one waits for it. */
final class Throttle {
    private final double nanosPerByte;
    private final AtomicLong paidUntil = new AtomicLong(System.nanoTime());

    Throttle(OptionalLong bytesPerSecond) {
        nanosPerByte =
                bytesPerSecond.isPresent() ? (double) TimeUnit.SECONDS.toNanos(1) / bytesPerSecond.getAsLong() : 0;
    }

    boolean isCapped() {
        return nanosPerByte > 0;
    }

    long nanosToWait() {
        return paidUntil.get() - System.nanoTime();
    }

    void charge(long bytes) {
        long now = System.nanoTime();
        paidUntil.updateAndGet(until -> (until - now > 0 ? until : now) + (long) (bytes * nanosPerByte));
    }
}
