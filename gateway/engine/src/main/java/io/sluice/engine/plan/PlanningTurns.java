package io.sluice.engine.plan;

import com.google.common.primitives.Ints;
import io.sluice.engine.execution.Failures;
import io.sluice.engine.execution.Planning;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Long statements take turns, since several together fill the heap faster than the watch on planning can see. */
public final class PlanningTurns {
    private static final int SHORT_LENGTH = 4 << 10;

    /** About what the trees of a long sum take, which are the densest. */
    public static final int BYTES_PER_CHARACTER = 400;

    private static final int ALL_CHARACTERS =
            Ints.saturatedCast(Runtime.getRuntime().maxMemory() / 4 / BYTES_PER_CHARACTER);
    private static final Semaphore FREE = new Semaphore(ALL_CHARACTERS, true);

    private PlanningTurns() {}

    /** A statement that needs more than there is waits until it is alone. The wait ends if the query is stopped. */
    public static <T> T inTurn(String sql, Supplier<T> planning) {
        if (sql.length() <= SHORT_LENGTH) {
            return planning.get();
        }
        int characters = Math.min(ALL_CHARACTERS, sql.length());
        try {
            while (!FREE.tryAcquire(characters, 1, TimeUnit.SECONDS)) {
                Planning.checkCancelled();
            }
        } catch (InterruptedException stopping) {
            throw Failures.interrupted(stopping);
        }
        try {
            return planning.get();
        } finally {
            FREE.release(characters);
        }
    }
}
