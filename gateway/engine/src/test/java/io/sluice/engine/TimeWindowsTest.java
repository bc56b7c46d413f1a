package io.sluice.engine;

import static io.sluice.engine.MemorySource.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TUMBLE, HOP and SESSION against their definitions, on random rows around 1970, with sorts that spill. */
class TimeWindowsTest {
    private static final int SPAN = 2000;

    private record Event(long id, Long key, Long time) {}

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void eachRowIsInTheWindowsThatTheirDefinitionsGive(int seed) {
        Random random = new Random(seed);
        List<Event> events = LongStream.range(0, seed == 1 ? 9000 : 300)
                .mapToObj(id -> new Event(
                        id,
                        random.nextInt(5) == 0 ? null : (Long) random.nextLong(seed == 1 ? 8 : 2),
                        random.nextInt(20) == 0 ? null : (Long) random.nextLong(-SPAN, SPAN)))
                .toList();
        List<Event> timed = events.stream().filter(event -> event.time != null).toList();
        long size = random.nextLong(1, seed == 1 ? 20 : 80);
        long slide = random.nextLong(10, 60);
        long offset = random.nextLong(-200, 200);
        MemorySource source = new MemorySource()
                .add(
                        "t",
                        List.of("id BIGINT", "k BIGINT", "ts TIMESTAMP"),
                        events.stream()
                                .map(event -> row(event.id, event.key, event.time))
                                .toList());
        EngineOptions options = EngineOptions.defaults(null)
                .with(new EngineOptions.Spilling(directory, 1 << 30, 16 << 10), EngineOptions.Queueing.DEFAULT);
        try (Engine engine = new Engine(Map.of("memory", source), options)) {
            Session session = engine.openSession(Principal.ANONYMOUS);
            session.set("time_zone", "Asia/Kathmandu");
            assertThat(windows(session, "TUMBLE", "?, ?", size, offset)).isEqualTo(hops(timed, size, size, offset));
            assertThat(windows(session, "HOP", "?, ?, ?", slide, size, offset))
                    .isEqualTo(hops(timed, slide, size, offset));
            assertThat(windows(session, "SESSION", "DESCRIPTOR(k), ?", size))
                    .isEqualTo(sessions(timed, size, event -> String.valueOf(event.key)));
            assertThat(windows(session, "SESSION", "?", size)).isEqualTo(sessions(timed, size, event -> ""));
        }
    }

    private static List<List<Object>> windows(Session session, String function, String arguments, long... intervals) {
        return Results.rows(
                session,
                "SELECT id, window_start, window_end FROM TABLE(%s(TABLE t, DESCRIPTOR(ts), %s)) ORDER BY 1, 2"
                        .formatted(function, arguments),
                LongStream.of(intervals)
                        .mapToObj(interval -> interval + " milliseconds")
                        .toArray());
    }

    private static List<List<Object>> hops(List<Event> events, long slide, long size, long offset) {
        return events.stream()
                .flatMap(event -> LongStream.rangeClosed(event.time - size + 1, event.time)
                        .filter(start -> (start - offset) % slide == 0)
                        .mapToObj(start -> row(event.id, start, start + size)))
                .toList();
    }

    /** Paints each row's own window on a line of milliseconds, with a point between each two, and reads the runs. */
    private static List<List<Object>> sessions(List<Event> events, long gap, Function<Event, String> key) {
        Map<String, BitSet> lines = new HashMap<>();
        ToIntFunction<Long> place = time -> (int) (2 * (time + SPAN));
        events.forEach(event -> lines.computeIfAbsent(key.apply(event), absent -> new BitSet())
                .set(place.applyAsInt(event.time), place.applyAsInt(event.time + gap) - 1));
        return events.stream()
                .map(event -> {
                    BitSet line = lines.get(key.apply(event));
                    long start = (line.previousClearBit(place.applyAsInt(event.time)) + 1L) / 2 - SPAN;
                    long end = (line.nextClearBit(place.applyAsInt(event.time)) + 1L) / 2 - SPAN;
                    return row(event.id, start, end);
                })
                .toList();
    }
}
