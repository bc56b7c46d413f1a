package io.sluice.hbase.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RelocationTest {
    private final Relocation relocation = new Relocation();
    private final AtomicInteger forgotten = new AtomicInteger();

    private void slowCall(CompletableFuture<List<?>> places) {
        relocation.consider(() -> places, forgotten::incrementAndGet);
    }

    @Test
    void manySlowCallsForgetOnceForEachMove() {
        for (String server : List.of("a", "a", "a", "b", "b", "a")) {
            slowCall(CompletableFuture.completedFuture(List.of(server)));
        }
        assertThat(forgotten).hasValue(3);
    }

    @Test
    void oneCallLooksAtATimeAndAFailureLetsTheNextLook() {
        CompletableFuture<List<?>> slow = new CompletableFuture<>();
        slowCall(slow);
        slowCall(CompletableFuture.completedFuture(List.of("a")));
        slow.completeExceptionally(new IOException());
        assertThat(forgotten).hasValue(0);
        slowCall(CompletableFuture.completedFuture(List.of("a")));
        assertThat(forgotten).hasValue(1);
    }
}
