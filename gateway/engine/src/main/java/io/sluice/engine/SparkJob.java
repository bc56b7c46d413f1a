package io.sluice.engine;

import io.sluice.api.scan.Split;
import io.sluice.api.type.DataType;
import java.util.List;

/**
 * One statement for Spark. Integers, dates and times are all BIGINT there, with the values that {@link DataType} describes.
 *
 * @param types of the statement's first columns, which are all that is needed
 */
public record SparkJob(String queryId, String sql, List<View> views, List<DataType> types) {
    /**
     * A scan as a temporary view, with a partition for each split.
     *
     * @param columns as Spark declares them
     */
    public record View(String name, String columns, SparkScan scan, List<Split> splits) {}
}
