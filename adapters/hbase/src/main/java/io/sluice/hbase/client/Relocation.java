package io.sluice.hbase.client;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Makes the client forget where a table's regions are, but seldom. Forgetting fails every search for a region that is under
 * way, so on a cluster that is merely slow the calls would keep each other from finding theirs.
 */
final class Relocation {
    private static final Duration PAUSE_WHILE_NOTHING_MOVES = Duration.ofSeconds(20);

    private final AtomicBoolean isLooking = new AtomicBoolean();
    private final Stopwatch sinceForgetting = Stopwatch.createStarted();
    private List<?> places = List.of();

    /** Asks where the regions are, unless another call is asking, and forgets if one has moved. */
    void consider(Supplier<CompletableFuture<List<?>>> look, Runnable forget) {
        if (isLooking.compareAndSet(false, true)) {
            var unused = CompletableFuture.completedFuture(true)
                    .thenCompose(start -> look.get())
                    .thenAccept(found -> {
                        if (isDue(found)) {
                            forget.run();
                        }
                    })
                    .whenComplete((done, failure) -> isLooking.set(false));
        }
    }

    private synchronized boolean isDue(List<?> found) {
        if (found.equals(places) && sinceForgetting.elapsed().compareTo(PAUSE_WHILE_NOTHING_MOVES) < 0) {
            return false;
        }
        places = found;
        sinceForgetting.reset().start();
        return true;
    }
}
