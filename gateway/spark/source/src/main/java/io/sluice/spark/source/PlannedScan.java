package io.sluice.spark.source;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sluice.engine.SparkScan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A scan with one partition for each of the gateway's splits. */
public final class PlannedScan implements Scan, Batch {
    private final StructType schema;
    private final CaseInsensitiveStringMap options;

    PlannedScan(StructType schema, CaseInsensitiveStringMap options) {
        this.schema = schema;
        this.options = options;
    }

    private String option(String name) {
        return Objects.requireNonNull(options.get(name), name);
    }

    @Override
    public StructType readSchema() {
        return schema;
    }

    @Override
    public String description() {
        return option(SparkScan.LABEL_OPTION);
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        byte[] packed = Base64.getDecoder().decode(option(SparkScan.SPLITS_OPTION));
        try (InputStream lines = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return new String(lines.readAllBytes(), US_ASCII)
                    .lines()
                    .map(Part::new)
                    .toArray(InputPartition[]::new);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return new Readers(option(SparkScan.SCAN_OPTION), schema);
    }

    @Override
    public CustomMetric[] supportedCustomMetrics() {
        return new CustomMetric[] {new Rows(), new Bytes(), new BadRows()};
    }

    private record Part(String split) implements InputPartition {}

    private record Readers(String scan, StructType schema) implements PartitionReaderFactory {
        @Override
        public boolean supportColumnarReads(InputPartition partition) {
            return true;
        }

        @Override
        public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
            return Installation.opener().open(scan, ((Part) partition).split, schema);
        }

        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            throw new UnsupportedOperationException("Sluice reads columns");
        }
    }

    /** Spark's pages make each metric again from the name of its class. */
    private abstract static class Sum extends CustomSumMetric {
        private final String name;
        private final String description;

        Sum(String name, String description) {
            this.name = name;
            this.description = description;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public String description() {
            return description;
        }
    }

    public static final class Rows extends Sum {
        public Rows() {
            super(SparkScan.ROWS_METRIC, "records fetched");
        }
    }

    public static final class Bytes extends Sum {
        public Bytes() {
            super(SparkScan.BYTES_METRIC, "bytes fetched");
        }
    }

    public static final class BadRows extends Sum {
        public BadRows() {
            super(SparkScan.BAD_ROWS_METRIC, "records with unreadable values");
        }
    }
}
