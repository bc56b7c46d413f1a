package io.sluice.spark.source;

import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** All that Spark's class loader knows of the one that reads. */
public interface SplitOpener {
    /** The scan and the split are as the gateway wrote them. */
    PartitionReader<ColumnarBatch> open(String scan, String split, StructType schema);
}
