package io.sluice.hbase;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.BadRow;
import io.sluice.api.scan.Constraint;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.hbase.client.Cluster;
import io.sluice.hbase.client.RemoteTable;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.RowDecoder;
import io.sluice.hbase.scan.Statistics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** What is known of one table as time passes. Queries take the latest {@link RowTable}, and never wait for a newer. */
final class KnownTable {
    private static final long REFRESH_NANOS = Duration.ofSeconds(30).toNanos();

    private static final int FEW_ROWS = 1000;

    private final RemoteTable remote;
    private final String schema;
    private final String name;
    private final TableMapping mapping;
    private final List<CellColumn> declared;

    private final AtomicBoolean refreshing = new AtomicBoolean();

    private Shape shape = new Shape();
    private volatile Statistics statistics = Statistics.UNKNOWN;
    private volatile @Nullable RowTable table;
    private volatile boolean sampled;
    private volatile long sampledAt;
    private long writtenSinceSample;

    KnownTable(Cluster cluster, String schema, String name, TableMapping mapping) {
        this.remote = new RemoteTable(cluster, mapping.tableName(name));
        this.schema = schema;
        this.name = name;
        this.mapping = mapping;
        this.declared = mapping.columns() == null
                ? List.of()
                : mapping.columns().stream().map(ColumnMapping::toColumn).toList();
    }

    RemoteTable remote() {
        return remote;
    }

    String schema() {
        return schema;
    }

    String name() {
        return name;
    }

    Statistics statistics() {
        return statistics;
    }

    boolean isDropped() {
        return remote.wasNotFound();
    }

    TableMapping mapping() {
        return mapping;
    }

    boolean discoversColumns() {
        return mapping.columns() == null;
    }

    RowTable table() {
        RowTable known = table;
        if (known == null || !sampled) {
            return load();
        }
        if (System.nanoTime() - sampledAt > REFRESH_NANOS && refreshing.compareAndSet(false, true)) {
            Thread refresher = new Thread(this::refreshQuietly, "hbase-sample");
            refresher.setDaemon(true);
            refresher.start();
        }
        return known;
    }

    private RowTable load() {
        try {
            return refresh();
        } catch (SluiceException e) {
            // A catalog call must not fail over one table that is disabled or closed to this user. Reading it will.
            if (!RemoteTable.concernsOnlyTheTable(e)) {
                throw e;
            }
            return publish();
        }
    }

    private void refreshQuietly() {
        try {
            refresh();
        } catch (SluiceException e) {
            // The known columns stay in use, and a query that reads the table meets the same failure.
            sampledAt = System.nanoTime();
        } finally {
            refreshing.set(false);
        }
    }

    RowTable refresh() {
        return adopt(Sample.take(remote));
    }

    private void checkFamilies(List<Binary> families) {
        for (CellColumn column : declared) {
            Binary family = column.family();
            if (!families.contains(family)) {
                throw new SluiceException(
                        ErrorCode.INVALID_CONFIGURATION,
                        "The column %s of %s.%s is mapped to the family '%s', but %s has only %s"
                                .formatted(
                                        column.column().name(),
                                        schema,
                                        name,
                                        family.asText(),
                                        remote.name(),
                                        families.stream().map(Binary::asText).toList()));
            }
        }
    }

    private synchronized RowTable adopt(Sample sample) {
        sample.families().ifPresent(this::checkFamilies);
        // Only the whole table can show that a column is gone.
        if (sample.whole()) {
            shape = new Shape();
        }
        sample.families().ifPresent(shape::setFamilies);
        for (Result result : sample.results()) {
            shape.addKey(result.getRow());
            result.listCells().forEach(shape::add);
        }
        statistics = sample.statistics();
        writtenSinceSample = 0;
        sampledAt = System.nanoTime();
        RowTable latest = publish();
        sampled = true;
        return latest;
    }

    /** Makes columns of cells that a scan met and the sample had missed. */
    synchronized void learn(List<Cell> cells) {
        cells.forEach(shape::add);
        publish();
    }

    /** Hears of rows that were written to the table, under any name, with an example of each of their cells. */
    synchronized void onWritten(long rows, Collection<Cell> examples) {
        writtenSinceSample += rows;
        if (writtenSinceSample > statistics.rows() + FEW_ROWS) {
            sampledAt = System.nanoTime() - REFRESH_NANOS;
        }
        if (!sampled || (mapping.key() != null && !discoversColumns())) {
            return;
        }
        if (statistics.rows() == 0) {
            sampled = false;
            return;
        }
        for (Cell cell : examples) {
            shape.addKeyType(CellUtil.cloneRow(cell));
            shape.add(cell);
        }
        publish();
    }

    /** Makes the discovered row key VARBINARY, for a key that is not text. */
    synchronized void widenKey(byte[] key) {
        if (shape.keyType().equals(DataType.VARCHAR)) {
            shape.addKey(key);
            publish();
        }
    }

    synchronized void widenCell(Cell cell) {
        shape.addBinary(cell);
        publish();
    }

    private synchronized RowTable publish() {
        KeyLayout layout = mapping.layout(shape.keyType());
        List<String> taken = new ArrayList<>(layout.names());
        taken.add(Column.ERROR.name());
        List<CellColumn> columns = discoversColumns() ? shape.columns(taken) : declared;
        RowTable latest = new RowTable(
                this, layout, columns, new RowTable.Facts(shape.keyType(), shape.families(), shape.binaryCells()));
        RowTable known = table;
        if (known != null && known.readsAs(latest)) {
            return known;
        }
        table = latest;
        return latest;
    }

    /** Throws unless the table can be read and a sample fits the mapping. */
    void check() {
        Sample sample = Sample.take(remote);
        RowTable rows = adopt(sample);
        RowDecoder decoder =
                rows.decoder(rows.columns().stream().filter(Column::isVisible).toList(), Constraint.ALL);
        List<BadRow> badRows =
                decoder.decode(sample.results().toArray(Result[]::new)).badRows();
        if (!badRows.isEmpty()) {
            throw badRows.get(0).failure().get();
        }
    }
}
