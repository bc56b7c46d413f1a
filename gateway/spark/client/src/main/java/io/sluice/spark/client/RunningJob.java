package io.sluice.spark.client;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.engine.SparkCluster;
import io.sluice.engine.SparkJob;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import org.apache.spark.sql.util.CloseableIterator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/** One job, on a thread of its own, since the client's calls block. It works a few batches ahead of its reader. */
final class RunningJob implements SplitReader {
    private static final Logger LOG = LoggerFactory.getLogger(RunningJob.class);
    private static final int BATCHES_AHEAD = 2;
    private static final long WAIT_MILLISECONDS = 50;

    /** Rows, or the end, with a failure or without. */
    private record Delivery(@Nullable Batch batch, @Nullable SluiceException failure) {}

    private final Sessions sessions;
    private final SparkJob job;
    private final SparkCluster.Listener listener;
    private final BlockingQueue<Delivery> deliveries = new ArrayBlockingQueue<>(BATCHES_AHEAD);
    private final Thread thread = new Thread(this::run, "sluice-spark");
    private final String operation = UUID.randomUUID().toString();
    private volatile boolean isClosed;

    /** While this holds, closing interrupts the thread. */
    private boolean isWorking = true;

    private RunningJob(Sessions sessions, SparkJob job, SparkCluster.Listener listener) {
        this.sessions = sessions;
        this.job = job;
        this.listener = listener;
    }

    static RunningJob start(Sessions sessions, SparkJob job, SparkCluster.Listener listener) {
        RunningJob running = new RunningJob(sessions, job, listener);
        running.thread.setContextClassLoader(RunningJob.class.getClassLoader());
        running.thread.setDaemon(true);
        running.thread.start();
        return running;
    }

    private void run() {
        SparkConnectClient client = null;
        boolean isFinished = false;
        try {
            try {
                client = sessions.ready();
                // Spark's pages show this with the job.
                client.addTag("sluice-query-" + job.queryId());
                for (SparkJob.View view : job.views()) {
                    execute(client, Plans.creating(view));
                }
                deliver(client);
                isFinished = true;
            } catch (Exception | LinkageError failure) {
                if (!isClosed) {
                    deliveries.put(new Delivery(null, Failures.of(failure, sessions.url())));
                }
            }
        } catch (InterruptedException closed) {
            // Nobody waits for the failure.
        } finally {
            stopWorking();
            if (client != null) {
                cleanUp(client, isFinished);
            }
        }
    }

    private void deliver(SparkConnectClient client) throws Exception {
        try (Results results = new Results(job, listener);
                CloseableIterator<ExecutePlanResponse> responses =
                        client.execute(Plans.running(job), Option.apply(operation))) {
            // The counts come last. A limit on the bytes read must stop the query before its result is whole.
            Batch held = Batch.EMPTY;
            while (responses.hasNext()) {
                for (Batch batch : results.of(responses.next())) {
                    deliveries.put(new Delivery(held, null));
                    held = batch;
                }
            }
            deliveries.put(new Delivery(held, null));
            deliveries.put(new Delivery(null, null));
        }
    }

    private static void execute(SparkConnectClient client, Plan plan) throws Exception {
        try (CloseableIterator<ExecutePlanResponse> responses = client.execute(plan, Option.empty())) {
            while (responses.hasNext()) {
                responses.next();
            }
        }
    }

    private synchronized void stopWorking() {
        isWorking = false;
        var unused = Thread.interrupted();
    }

    private void cleanUp(SparkConnectClient client, boolean isFinished) {
        try {
            if (!isFinished) {
                client.interruptOperation(operation);
            }
            for (SparkJob.View view : job.views()) {
                execute(client, Plans.dropping(view));
            }
        } catch (Exception failure) {
            LOG.debug("The views of query {} stay in Spark until its session ends", job.queryId());
        }
    }

    @Override
    public @Nullable Batch next() {
        Delivery delivery;
        try {
            delivery = isClosed ? null : deliveries.poll(WAIT_MILLISECONDS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            close();
            delivery = null;
        }
        if (delivery == null) {
            if (isClosed) {
                throw new SluiceException(ErrorCode.CANCELLED, "The job on Spark was stopped");
            }
            return Batch.EMPTY;
        }
        if (delivery.failure != null) {
            throw delivery.failure;
        }
        return delivery.batch;
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        deliveries.clear();
        if (isWorking) {
            thread.interrupt();
        }
    }
}
