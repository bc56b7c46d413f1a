package io.sluice.spark.reader;

import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.scan.ValueSet;
import io.sluice.engine.SparkScan;
import io.sluice.engine.expression.ColumnValue;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Hands a split's batches to Spark, without a copy. */
final class TaskReader implements PartitionReader<ColumnarBatch> {
    /** Spark adds this one to the task's input, which it reports while a job runs. */
    private static final String INPUT_METRIC = "bytesRead";

    private record Count(String name, long value) implements CustomTaskMetric {}

    private final SparkScan scan;
    private final SplitReader reader;
    private final StructType columns;
    private final ReadingTask context;
    private Batch current = Batch.EMPTY;
    private long badRows;

    TaskReader(SparkScan scan, SplitReader reader, StructType columns, ReadingTask context) {
        this.scan = scan;
        this.reader = reader;
        this.columns = columns;
        this.context = context;
    }

    @Override
    public boolean next() {
        return Calls.call(() -> {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                context.checkCancelled();
                current = batch.badRows().isEmpty() ? batch : checked(batch);
                if (current.size() > 0) {
                    return true;
                }
            }
            return false;
        });
    }

    /**
     * A bad row must not reach Spark as NULLs, which a condition would drop in silence. One that the constraint rules out is
     * left out. Any other fails the job, and the gateway then finds out whether it matters.
     */
    private Batch checked(Batch batch) {
        if (scan.nullsBadRecords()) {
            badRows += batch.badRows().size();
            return batch;
        }
        for (BadRow bad : batch.badRows()) {
            if (IntStream.range(0, scan.columns().size()).allMatch(column -> mayPass(batch, bad, column))) {
                throw bad.failure().get();
            }
        }
        int[] whole = IntStream.range(0, batch.size())
                .filter(row -> batch.badRow(row) == null)
                .toArray();
        return batch.select(whole, whole.length);
    }

    private boolean mayPass(Batch batch, BadRow bad, int column) {
        ValueSet values = scan.constraint().valuesOf(scan.columns().get(column).name());
        return values.isAll()
                || bad.columns().get(column)
                || values.contains(batch.column(column).get(bad.row()));
    }

    @Override
    public ColumnarBatch get() {
        ColumnVector[] vectors = new ColumnVector[columns.size()];
        for (int index = 0; index < vectors.length; index++) {
            vectors[index] = new SparkVector(vectorOf(index), columns.fields()[index].dataType());
        }
        return new ColumnarBatch(vectors, current.size());
    }

    private Vector vectorOf(int index) {
        if (scan.blueprint() == null) {
            return current.column(index);
        }
        // A view of no fields has one column that nothing reads.
        if (scan.fields().isEmpty()) {
            return Batch.EMPTY
                    .reasons()
                    .select(IntStream.generate(() -> -1).limit(current.size()).toArray(), current.size());
        }
        SparkScan.Field field = scan.fields().get(index);
        return field.column() < 0 ? current.reasons() : new ColumnValue(field.column(), field.path()).vector(current);
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
        return new CustomTaskMetric[] {
            new Count(SparkScan.ROWS_METRIC, context.rows.sum()),
            new Count(SparkScan.BYTES_METRIC, context.bytes.sum()),
            new Count(SparkScan.BAD_ROWS_METRIC, badRows),
            new Count(INPUT_METRIC, context.bytes.sum())
        };
    }

    @Override
    public void close() {
        var unused = Calls.call(() -> {
            reader.close();
            return true;
        });
    }
}
