package io.sluice.engine.execution;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Runs the planning of a statement on one of the engine's threads, whose stack is known, and lets it be stopped.
 * Calcite's parser and validator cannot be cancelled, so the code of ours that they keep calling asks here.
 */
public final class Planning {
    private static final ThreadLocal<QueryState> CURRENT = new ThreadLocal<>();

    private Planning() {}

    /** Throws as soon as the query is stopped, even if the work is blocked in a store. */
    public static <T> T run(QueryState query, Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Runnable forget = query.whenStopped(result::completeExceptionally);
        try {
            query.threads().execute(() -> {
                CURRENT.set(query);
                try {
                    result.complete(work.get());
                } catch (RuntimeException | Error e) {
                    result.completeExceptionally(e);
                } finally {
                    CURRENT.remove();
                }
            });
            return result.join();
        } catch (CompletionException e) {
            query.checkCancelled();
            throw Failures.translate(Objects.requireNonNullElse(e.getCause(), e));
        } finally {
            forget.run();
        }
    }

    /** Throws if this thread is planning a query that has been stopped. */
    public static void checkCancelled() {
        QueryState query = CURRENT.get();
        if (query != null && query.isStopped() && !isInitializingAClass()) {
            query.checkCancelled();
        }
    }

    /** A class whose initializer throws can never be used again. */
    private static boolean isInitializingAClass() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }
}
