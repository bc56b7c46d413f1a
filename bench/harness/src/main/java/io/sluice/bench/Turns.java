package io.sluice.bench;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** Times peers that take turns. Another goes first in each round, so that none always gets the cold store. */
final class Turns {
    /** Does the work with a number that no other call gets, and returns its check, which is not timed. */
    interface Work {
        Callable<Boolean> run(int number) throws Exception;
    }

    private final Map<String, Work> peers = new LinkedHashMap<>();
    private int calls;

    Turns add(String peer, Work work) {
        peers.put(peer, work);
        return this;
    }

    /** Each peer's times, from the rounds after those that warm up. A turn is {@code repeats} calls. */
    Map<String, Timing> time(int warmUps, int rounds, int repeats) throws Exception {
        Map<String, List<Double>> times = new LinkedHashMap<>();
        peers.keySet().forEach(peer -> times.put(peer, new ArrayList<>()));
        List<Map.Entry<String, Work>> order = new ArrayList<>(peers.entrySet());
        for (int round = -warmUps; round < rounds; round++, Collections.rotate(order, 1)) {
            for (Map.Entry<String, Work> peer : order) {
                for (int repeat = 0; repeat < repeats; repeat++) {
                    long start = System.nanoTime();
                    Callable<Boolean> isRight = peer.getValue().run(++calls);
                    double millis = (System.nanoTime() - start) / 1e6;
                    if (!isRight.call()) {
                        throw new IllegalStateException(peer.getKey() + " gave other rows");
                    }
                    if (round >= 0) {
                        Objects.requireNonNull(times.get(peer.getKey())).add(millis);
                    }
                }
            }
        }
        return Maps.transformValues(
                times,
                all -> new Timing(
                        Stopwatch.median(all), Quantiles.percentiles().index(99).compute(all), all.size(), ""));
    }
}
