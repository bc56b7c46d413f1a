package io.sluice.spark.client;

import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.SparkCluster;
import io.sluice.engine.SparkJob;
import io.sluice.engine.SparkScan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A Spark Connect server. All queries share one session, so that executors keep the code that they have compiled. */
public final class ConnectCluster implements SparkCluster {
    private static final Duration PATIENCE_OF_A_CHECK = Duration.ofMinutes(2);

    private static final Listener DEAF = new Listener() {
        @Override
        public void onProgress(long bytes) {}

        @Override
        public void onViewRead(SparkJob.View view, long rows, long bytes, long badRows) {}
    };

    private final Sessions sessions;

    public ConnectCluster(String url) {
        this.sessions = new Sessions(url);
    }

    @Override
    public SplitReader start(SparkJob job, Listener listener) {
        return RunningJob.start(sessions, job, listener);
    }

    @Override
    public List<String> check(List<SparkScan> checks) {
        List<String> problems = new ArrayList<>();
        Instant deadline = Instant.now().plus(PATIENCE_OF_A_CHECK);
        for (SparkScan check : checks) {
            String name = "check_" + UUID.randomUUID().toString().replace("-", "");
            SparkJob.View view = new SparkJob.View(name, "problem STRING", check, List.of(SparkScan.CHECK));
            try (SplitReader rows = start(
                    new SparkJob("check", "SELECT * FROM " + name, List.of(view), List.of(DataType.VARCHAR)), DEAF)) {
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    if (Instant.now().isAfter(deadline)) {
                        return List.of("No executor has answered in " + PATIENCE_OF_A_CHECK.toMinutes() + " minutes");
                    }
                    for (int row = 0; row < batch.size(); row++) {
                        problems.add("On an executor, " + check.schema() + ": "
                                + batch.column(0).get(row));
                    }
                }
            } catch (SluiceException failure) {
                problems.add("For " + check.schema() + ": " + failure.getMessage());
            }
        }
        return problems;
    }

    @Override
    public void close() {
        sessions.close();
    }
}
