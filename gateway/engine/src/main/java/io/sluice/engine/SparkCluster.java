package io.sluice.engine;

import io.sluice.api.scan.SplitReader;
import java.util.List;

/** A Spark cluster that can read the same sources. It connects on first use, and is safe for threads. */
public interface SparkCluster extends AutoCloseable {
    /** What Spark tells of a job's reading. */
    interface Listener {
        /** The bytes that the job has read since the last call. */
        void onProgress(long bytes);

        /** Called once for each view that was read, before the last batch is handed over. */
        void onViewRead(SparkJob.View view, long rows, long bytes, long badRows);
    }

    /**
     * Starts a job. Any thread can close the reader, which stops the job. A failure that depends on the data has the
     * code {@code BAD_RECORD} or {@code OUT_OF_RANGE}.
     */
    SplitReader start(SparkJob job, Listener listener);

    /** Has an executor run each of these {@link SparkScan#checking checks}, and returns a sentence for each thing that is wrong. */
    List<String> check(List<SparkScan> checks);

    @Override
    void close();
}
