package io.sluice.spark.client;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.SparkCluster;
import io.sluice.engine.SparkJob;
import io.sluice.engine.SparkScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.ExecutePlanResponse.ExecutionProgress.StageInfo;
import org.apache.spark.connect.proto.ExecutePlanResponse.Metrics.MetricObject;
import org.apache.spark.connect.proto.ExecutePlanResponse.Metrics.MetricValue;
import org.sparkproject.org.apache.arrow.memory.BufferAllocator;
import org.sparkproject.org.apache.arrow.memory.RootAllocator;
import org.sparkproject.org.apache.arrow.vector.BigIntVector;
import org.sparkproject.org.apache.arrow.vector.FieldVector;
import org.sparkproject.org.apache.arrow.vector.VariableWidthFieldVector;
import org.sparkproject.org.apache.arrow.vector.VectorSchemaRoot;
import org.sparkproject.org.apache.arrow.vector.ipc.ArrowStreamReader;

/** Turns the responses to one statement into batches and counts. */
final class Results implements AutoCloseable {
    private final SparkJob job;
    private final SparkCluster.Listener listener;
    private final BufferAllocator memory = new RootAllocator();
    private final Set<Long> countedScans = new HashSet<>();
    private long bytesRead;
    private long rows;

    Results(SparkJob job, SparkCluster.Listener listener) {
        this.job = job;
        this.listener = listener;
    }

    List<Batch> of(ExecutePlanResponse response) throws IOException {
        long bytes = response.getExecutionProgress().getStagesList().stream()
                .mapToLong(StageInfo::getInputBytesRead)
                .sum();
        if (bytes > bytesRead && countedScans.isEmpty()) {
            listener.onProgress(bytes - bytesRead);
            bytesRead = bytes;
        }
        response.getMetrics().getMetricsList().forEach(this::count);
        return response.hasArrowBatch() ? batches(response.getArrowBatch()) : List.of();
    }

    private void count(MetricObject step) {
        if (step.containsExecutionMetrics(SparkScan.ROWS_METRIC) && countedScans.add(step.getPlanId())) {
            job.views().stream()
                    .filter(view -> step.getName().startsWith("BatchScan " + view.name() + " "))
                    .forEach(view -> listener.onViewRead(
                            view,
                            metric(step, SparkScan.ROWS_METRIC),
                            metric(step, SparkScan.BYTES_METRIC),
                            metric(step, SparkScan.BAD_ROWS_METRIC)));
        }
    }

    private static long metric(MetricObject step, String name) {
        return step.getExecutionMetricsOrDefault(name, MetricValue.getDefaultInstance())
                .getValue();
    }

    private List<Batch> batches(ExecutePlanResponse.ArrowBatch part) throws IOException {
        if (part.hasStartOffset() && part.getStartOffset() != rows) {
            throw new IOException("it sent row " + part.getStartOffset() + " where row " + rows + " was due");
        }
        List<Batch> batches = new ArrayList<>();
        try (ArrowStreamReader reader = new ArrowStreamReader(part.getData().newInput(), memory)) {
            while (reader.loadNextBatch()) {
                VectorSchemaRoot table = reader.getVectorSchemaRoot();
                for (int start = 0; start < table.getRowCount(); start += Batch.TARGET_ROWS) {
                    int end = Math.min(table.getRowCount(), start + Batch.TARGET_ROWS);
                    List<Vector> columns = new ArrayList<>();
                    for (DataType type : job.types()) {
                        columns.add(vector(table.getVector(columns.size()), type, start, end));
                    }
                    batches.add(new Batch(end - start, columns));
                }
                rows += table.getRowCount();
            }
        }
        return batches;
    }

    private static Vector vector(FieldVector source, DataType type, int start, int end) {
        VectorBuilder builder = VectorBuilder.of(type, end - start);
        for (int row = start; row < end; row++) {
            if (source.isNull(row)) {
                builder.appendNull();
            } else if (source instanceof BigIntVector counts) {
                ((LongVector.Builder) builder).append(counts.get(row));
            } else if (source instanceof VariableWidthFieldVector bytes) {
                ((BytesVector.Builder) builder).append(bytes.get(row));
            } else {
                builder.appendValue(source.getObject(row));
            }
        }
        return builder.build();
    }

    @Override
    public void close() {
        memory.close();
    }
}
