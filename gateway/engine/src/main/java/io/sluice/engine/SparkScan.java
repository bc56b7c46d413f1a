package io.sluice.engine;

import io.sluice.api.Blueprint;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.Split;
import io.sluice.api.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an executor needs to read a table's splits. It names the schema, whose address and secrets the executor has itself.
 *
 * @param storeId of the gateway's source, if it has one
 * @param blueprint null for a check of the schema's source
 * @param fields the columns of the view
 */
public record SparkScan(
        String schema,
        @Nullable String storeId,
        String table,
        @Nullable Blueprint blueprint,
        List<Requested> columns,
        Constraint constraint,
        List<Field> fields,
        boolean nullsBadRecords,
        boolean readsUncommitted)
        implements Serializable {
    /** The options of Spark's data source: a scan and its splits, and the release that wrote them. */
    public static final String SCAN_OPTION = "scan";

    public static final String SPLITS_OPTION = "splits";
    public static final String LABEL_OPTION = "label";
    public static final String VERSION_OPTION = "version";

    /** The counters of a scan in Spark. */
    public static final String ROWS_METRIC = "sluiceRows";

    public static final String BYTES_METRIC = "sluiceBytes";
    public static final String BAD_ROWS_METRIC = "sluiceBadRows";

    /** Starts a failure's text on its way through Spark. The name of the code, a colon and the message follow. */
    public static final String FAILURE_PREFIX = "Sluice error ";

    /** The one split of a check. */
    public static final Split CHECK = new Check();

    private record Check() implements Split {}

    /** A column as the gateway knows it, and the part of it that is read. */
    public record Requested(String name, DataType whole, DataType wanted) implements Serializable {}

    /** A requested column, or a field inside it. The column -1 is {@code _error}. */
    public record Field(int column, List<String> path) implements Serializable {}

    /** A scan of no table, whose one split checks the schema's source. */
    public static SparkScan checking(String schema, @Nullable String storeId) {
        return new SparkScan(schema, storeId, "", null, List.of(), Constraint.ALL, List.of(), false, false);
    }

    public String label() {
        return schema + "." + table;
    }
}
