package io.sluice.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Times some ways to do one work, each once in a turn, so that the machine's noise falls on all of them. */
final class InTurn {
    private static final Duration WARM_UP = Duration.ofSeconds(15);

    private InTurn() {}

    /** In milliseconds. Every answer is checked. */
    static List<Double> medians(List<Peer.Way> ways, int rounds) throws Exception {
        for (long end = System.nanoTime() + WARM_UP.toNanos(); System.nanoTime() - end < 0; ) {
            for (Peer.Way way : ways) {
                Stopwatch.check(way.run().call());
            }
        }
        List<List<Double>> times =
                ways.stream().<List<Double>>map(way -> new ArrayList<>()).toList();
        for (int round = 0; round < rounds; round++) {
            for (int index = 0; index < ways.size(); index++) {
                long start = System.nanoTime();
                BooleanSupplier isRight = ways.get(index).run().call();
                times.get(index).add((System.nanoTime() - start) / 1e6);
                Stopwatch.check(isRight);
            }
        }
        return times.stream().map(Stopwatch::median).toList();
    }
}
