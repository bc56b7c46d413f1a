package io.sluice.faults;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Clients that run at once. */
final class Crowd {
    interface Work {
        void run(int client) throws Exception;
    }

    private Crowd() {}

    /** Waits for all, and then throws the first one's failure. */
    static void run(int clients, int atOnce, Work work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(atOnce);
        try {
            List<Callable<Integer>> tasks = IntStream.range(0, clients)
                    .<Callable<Integer>>mapToObj(client -> () -> {
                        work.run(client);
                        return client;
                    })
                    .toList();
            for (Future<Integer> done : threads.invokeAll(tasks)) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
