package io.sluice.faults;

import com.google.common.base.Stopwatch;
import com.google.common.io.Closer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** One run of a scenario: its figures, and what it has to close. */
final class Trial implements AutoCloseable {
    /** For what should take seconds, on a machine that may be busy. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    final World world;
    final List<Report.Figure> figures = new ArrayList<>();

    private final Closer resources = Closer.create();

    Trial(World world) {
        this.world = world;
    }

    boolean isShort() {
        return world.isShort;
    }

    void figure(String what, Object value) {
        String text = value instanceof Duration time
                ? Report.seconds(time)
                : value instanceof Integer || value instanceof Long
                        ? Report.number(((Number) value).longValue())
                        : value.toString();
        System.err.println("  " + what + ": " + text);
        figures.add(new Report.Figure(what, text));
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /** Returns how long it took. */
    static Duration await(String what, Duration patience, Callable<Boolean> condition) throws Exception {
        Stopwatch waited = Stopwatch.createStarted();
        while (!condition.call()) {
            require(waited.elapsed().compareTo(patience) < 0, "Waited " + Report.seconds(patience) + " for " + what);
            Thread.sleep(50);
        }
        return waited.elapsed();
    }

    /** A gateway for this scenario alone. */
    GatewayProcess gateway(String configuration, String... jvmOptions) throws Exception {
        return keep(world.launch(List.of(), configuration, jvmOptions));
    }

    /** Closes it when the scenario ends, last in and first out. */
    <T extends AutoCloseable> T keep(T resource) {
        resources.register(World.closeable(resource));
        return resource;
    }

    @Override
    public void close() throws IOException {
        resources.close();
    }
}
