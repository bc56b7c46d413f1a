package io.sluice.spark.reader;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.sluice.api.Blueprint;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.api.write.Definer;
import io.sluice.engine.SparkScan;
import io.sluice.server.config.Configuration;
import io.sluice.server.config.SchemaSettings;
import io.sluice.spark.source.SplitOpener;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** An executor's sources, and in them the tables that gateways have sent. */
public final class Tables implements SplitOpener {
    private static final int MAX_TABLES = 1000;

    private final Path file;
    private final Map<String, Schema> schemas = new HashMap<>();

    public Tables(Path file) {
        this.file = file;
    }

    @Override
    public PartitionReader<ColumnarBatch> open(String scanText, String splitText, StructType columns) {
        return Calls.call(() -> {
            SparkScan scan = read(scanText, SparkScan.class);
            Schema schema = schema(scan.schema());
            ReadingTask context = new ReadingTask(scan.readsUncommitted());
            Blueprint blueprint = scan.blueprint();
            schema.requireStore(scan);
            if (blueprint == null) {
                Batch problems =
                        Batch.ofRows(List.of(DataType.VARCHAR), Lists.transform(schema.source.check(), List::of));
                return new TaskReader(scan, SplitReader.of(List.of(problems)), columns, context);
            }
            Table own = schema.table(scan, blueprint.entry());
            Table table = (blueprint.lessons() == null ? own : own.taught(blueprint.lessons()))
                    .withColumnsNamed(Set.copyOf(Lists.transform(scan.columns(), SparkScan.Requested::name)));
            ScanRequest request = ScanRequest.of(
                    Lists.transform(scan.columns(), column -> columnOf(table, column, scan)), scan.constraint());
            return new TaskReader(scan, table.open(read(splitText, Split.class), request, context), columns, context);
        });
    }

    private static Column columnOf(Table table, SparkScan.Requested requested, SparkScan scan) {
        return table.columns().stream()
                .filter(column ->
                        column.name().equals(requested.name()) && column.type().equals(requested.whole()))
                .findFirst()
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.BAD_RECORD,
                        "An executor cannot read the column " + requested.name() + " of " + scan.label() + " as "
                                + requested.whole()))
                .withType(requested.wanted());
    }

    /** Whoever can send this to Spark can also run any code there. */
    private static <T> T read(String text, Class<T> type) throws IOException, ClassNotFoundException {
        try (ObjectInputStream objects = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return type.cast(objects.readObject());
        }
    }

    private synchronized Schema schema(String name) {
        return schemas.computeIfAbsent(name, absent -> {
            SchemaSettings<?> settings =
                    Configuration.read(file, System.getenv()).schemas().get(name);
            if (settings == null) {
                throw new SluiceException(
                        ErrorCode.INVALID_CONFIGURATION, file + " on an executor has no schema " + name);
            }
            return new Schema(settings.create(name));
        });
    }

    private static final class Schema {
        final Source source;

        /** Gateways can differ on what a name means, so each entry gets a name of its own. */
        private final Cache<Map<String, Object>, Map.Entry<String, Object>> defined =
                CacheBuilder.newBuilder().maximumSize(MAX_TABLES).build();

        private long count;
        private @Nullable String storeId;

        Schema(Source source) {
            this.source = source;
        }

        /** Another cluster can have a table of the same name, such as a copy for tests. */
        synchronized void requireStore(SparkScan scan) {
            if (scan.storeId() != null && !scan.storeId().equals(storeId)) {
                storeId = source.storeId().orElse(null);
                if (!scan.storeId().equals(storeId)) {
                    throw new SluiceException(
                            ErrorCode.INVALID_CONFIGURATION,
                            "The schema " + scan.schema()
                                    + " of spark.sluice.config is another cluster than the gateway's");
                }
            }
        }

        Table table(SparkScan scan, Map<String, Object> entry) {
            String name = source.definer()
                    .map(definer -> define(definer, scan.table(), entry))
                    .orElse(scan.table());
            return source.table(name)
                    .or(() -> {
                        source.refreshTableNames();
                        return source.table(name);
                    })
                    .orElseThrow(() -> new SluiceException(
                            ErrorCode.UNKNOWN_TABLE, "An executor does not find " + scan.label() + " in its source"));
        }

        private synchronized <E> String define(Definer<E> definer, String table, Map<String, Object> entry) {
            Map.Entry<String, Object> known = defined.getIfPresent(entry);
            if (known == null) {
                known = Map.entry(table + "#" + ++count, Configuration.bindTable(entry, definer.entryType()));
                defined.put(entry, known);
                Map<String, E> all = new HashMap<>();
                defined.asMap()
                        .values()
                        .forEach(each ->
                                all.put(each.getKey(), definer.entryType().cast(each.getValue())));
                definer.define(all);
            }
            return known.getKey();
        }
    }
}
