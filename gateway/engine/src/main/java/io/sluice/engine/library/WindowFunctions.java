package io.sluice.engine.library;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The bounds of the windows of time that hold a row. A window includes its start and excludes its end. */
final class WindowFunctions {
    private static final long MAX_WINDOWS_OF_A_ROW = 100_000;

    private WindowFunctions() {}

    static void addTo(Library library) {
        // Calcite's grouped form gives the offset as a time of day.
        for (String offset : List.of("duration?", "time")) {
            library.addAny(
                    "$TUMBLE(timestamp, duration, " + offset + ") timestamp",
                    x -> lastStart((Long) x[0], positive(x[1], "size of TUMBLE"), Library.optional(x, 2, 0L)));
            library.addComputed(
                    "$HOP(timestamp, duration, duration, " + offset + ") computed",
                    (types, constants) -> DataType.array(DataType.TIMESTAMP),
                    x -> starts(
                            (Long) x[0],
                            positive(x[1], "slide of HOP"),
                            positive(x[2], "size of HOP"),
                            Library.optional(x, 3, 0L)));
        }
        library.add("$SESSION(timestamp, duration) timestamp", (Long time, Long gap) -> {
            positive(gap, "gap of SESSION");
            return time;
        });
        library.add(
                "$WINDOW_END(timestamp, duration) timestamp", (Long start, Long size) -> Math.addExact(start, size));
    }

    private static long positive(Object interval, String what) {
        if ((Long) interval <= 0) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The " + what + " must be above zero");
        }
        return (Long) interval;
    }

    private static long lastStart(long time, long step, long offset) {
        return Math.subtractExact(time, Math.floorMod(Math.subtractExact(time, offset), step));
    }

    private static List<Long> starts(long time, long slide, long size, long offset) {
        if ((size - 1) / slide >= MAX_WINDOWS_OF_A_ROW) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "HOP can put a row in at most " + MAX_WINDOWS_OF_A_ROW
                            + " windows. Make the slide longer or the size shorter");
        }
        List<Long> starts = new ArrayList<>();
        for (long start = lastStart(time, slide, offset); time - start < size; start -= slide) {
            starts.add(start);
        }
        Collections.reverse(starts);
        return starts;
    }
}
