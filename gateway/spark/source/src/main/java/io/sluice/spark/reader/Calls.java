package io.sluice.spark.reader;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Traces;
import io.sluice.engine.SparkScan;
import java.util.concurrent.Callable;
import org.apache.spark.TaskKilledException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The way from a thread of Spark's into an adapter, and back. */
final class Calls {
    private Calls() {}

    /**
     * The stores' clients find their classes through the thread. A failure leaves without its causes: Spark would show
     * them, and only an adapter's own message is known to be free of secrets.
     */
    static <T extends @Nullable Object> T call(Callable<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader ofSpark = thread.getContextClassLoader();
        thread.setContextClassLoader(Calls.class.getClassLoader());
        try {
            return work.call();
        } catch (TaskKilledException killed) {
            throw killed;
        } catch (SluiceException failure) {
            throw forSpark(failure.code(), String.valueOf(failure.getMessage()));
        } catch (Exception | LinkageError failure) {
            LoggerFactory.getLogger(Calls.class).error("A split could not be read", Traces.forLog(failure));
            throw forSpark(
                    ErrorCode.INTERNAL,
                    "An executor failed with " + failure.getClass().getName() + ". Its log has more");
        } finally {
            thread.setContextClassLoader(ofSpark);
        }
    }

    private static RuntimeException forSpark(ErrorCode code, String message) {
        return new IllegalStateException(SparkScan.FAILURE_PREFIX + code + ": " + message.replaceAll("\\R", " "));
    }
}
