package io.sluice.spark.source;

import io.sluice.engine.SparkScan;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The format {@code sluice}. It reads the splits that a gateway has planned, and pushes nothing down itself. */
public final class SluiceDataSource implements TableProvider, DataSourceRegister {
    @Override
    public String shortName() {
        return "sluice";
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        throw new IllegalArgumentException("The format sluice reads only what a Sluice gateway has planned");
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        String own = String.valueOf(getClass().getPackage().getImplementationVersion());
        if (!own.equals(properties.get(SparkScan.VERSION_OPTION))) {
            throw Installation.misconfigured("Spark has sluice-spark.jar " + own + ", and the gateway is "
                    + properties.get(SparkScan.VERSION_OPTION) + ". Install the same version on both");
        }
        return new View(new PlannedScan(schema, new CaseInsensitiveStringMap(properties)));
    }

    private record View(PlannedScan scan) implements SupportsRead {
        @Override
        public String name() {
            return scan.description();
        }

        @Override
        public Column[] columns() {
            return Stream.of(scan.readSchema().fields())
                    .map(field -> Column.create(field.name(), field.dataType()))
                    .toArray(Column[]::new);
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.BATCH_READ);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
            return () -> scan;
        }
    }
}
