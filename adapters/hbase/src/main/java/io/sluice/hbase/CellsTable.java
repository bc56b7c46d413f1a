package io.sluice.hbase;

import com.google.common.base.Utf8;
import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.formats.TextValues;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.key.KeyPlanner;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.scan.FeedReader;
import io.sluice.hbase.scan.KeySplit;
import io.sluice.hbase.scan.Misfits;
import io.sluice.hbase.scan.Selection;
import io.sluice.hbase.scan.Splitter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/** {@code TABLE(hbase.cells('table'))}: one row for each version of each cell, whatever the mapping. */
final class CellsTable implements Table {
    private static final long LAST_MILLISECOND =
            Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
    private static final int TYPICAL_CELL_BYTES = 50;
    private static final int MAX_NAMED_QUALIFIERS = 1000;

    private static final Column FAMILY = Column.of("family", DataType.VARCHAR);
    private static final Column QUALIFIER =
            described("qualifier", DataType.VARCHAR, "Bytes that are not text are written as \\xNN");
    private static final Column VALUE_TEXT =
            described("value_text", DataType.VARCHAR, "The value if it is text, otherwise NULL");
    private static final Column VALUE_BYTES = Column.of("value_bytes", DataType.VARBINARY);

    private final KnownTable known;
    private final KeyLayout layout;
    private final Set<Binary> families;
    private final Column rowkey;
    private final Map<Column, Function<Cell, @Nullable Object>> values = new LinkedHashMap<>();

    CellsTable(KnownTable known, DataType keyType, Set<Binary> families) {
        this.known = known;
        this.layout = KeyLayout.whole(keyType);
        this.families = families;
        this.rowkey = Column.of(KeyLayout.ROWKEY, keyType);
        // A vector of text takes its UTF-8 as it stands.
        values.put(rowkey, cell -> new Binary(CellUtil.cloneRow(cell)));
        values.put(FAMILY, cell -> CellName.printable(CellUtil.cloneFamily(cell)));
        values.put(QUALIFIER, cell -> CellName.printable(CellUtil.cloneQualifier(cell)));
        values.put(described("version", DataType.BIGINT, "The cell's timestamp as HBase holds it"), Cell::getTimestamp);
        values.put(
                described("_timestamp", DataType.TIMESTAMP, "The version as milliseconds, or NULL past the year 9999"),
                cell -> cell.getTimestamp() > LAST_MILLISECOND ? null : (Object) cell.getTimestamp());
        values.put(VALUE_TEXT, cell -> textOrNull(CellUtil.cloneValue(cell)));
        values.put(VALUE_BYTES, cell -> new Binary(CellUtil.cloneValue(cell)));
        values.put(hidden("rowkey_bytes"), cell -> new Binary(CellUtil.cloneRow(cell)));
        values.put(hidden("qualifier_bytes"), cell -> new Binary(CellUtil.cloneQualifier(cell)));
    }

    private static Column described(String name, DataType type, String remarks) {
        return new Column(name, type, Column.Role.DATA, remarks);
    }

    private static Column hidden(String name) {
        return new Column(name, DataType.VARBINARY, Column.Role.HIDDEN, "");
    }

    private static @Nullable Binary textOrNull(byte[] bytes) {
        return TextValues.looksLikeText(bytes) ? new Binary(bytes) : null;
    }

    @Override
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>(values.keySet());
        columns.add(Column.ERROR);
        return columns;
    }

    @Override
    public OptionalLong estimateRows(Constraint constraint) {
        long cellsInARow = Math.max(1, known.statistics().rowBytes() / TYPICAL_CELL_BYTES);
        return OptionalLong.of(known.statistics().estimateRows(layout, constraint) * cellsInARow);
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        // Only scans, because a get would bring a row of any size at once.
        return new Splitter(known.statistics(), context.parallelism(), limit(request))
                .scans(KeyPlanner.plan(layout, request.constraint()));
    }

    private long limit(ScanRequest request) {
        return request.order().isEmpty() && enforces(request.constraint())
                ? request.limit().orElse(Long.MAX_VALUE)
                : Long.MAX_VALUE;
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        Selection selection = use -> scan(request);
        long limit = limit(request);
        KeySplit.Reading reading =
                new KeySplit.Reading(known.remote(), layout, known.statistics(), selection, limit, false, context);
        FeedReader.Decoder decoder = new FeedReader.Decoder() {
            @Override
            public Batch decode(Result[] results) {
                return toBatch(results, request.columns());
            }

            @Override
            public int records(Result result) {
                return result.size();
            }
        };
        return new FeedReader(((KeySplit) split).open(reading), decoder, limit, context);
    }

    private Scan scan(ScanRequest request) {
        Scan scan = new Scan().readAllVersions();
        ValueSet wantedFamilies = request.constraint().valuesOf(FAMILY.name());
        List<Binary> qualifiers = literalPoints(request.constraint().valuesOf(QUALIFIER.name()));
        List<Binary> named = literalPoints(wantedFamilies);
        // The known families may be out of date, so they are used only when they account for all that are named.
        if (!named.isEmpty() && families.containsAll(named)) {
            for (Binary family : named) {
                scan.addFamily(family.bytes());
                qualifiers.forEach(qualifier -> scan.addColumn(family.bytes(), qualifier.bytes()));
            }
        }
        if (!request.columns().contains(VALUE_TEXT) && !request.columns().contains(VALUE_BYTES)) {
            scan.setFilter(new KeyOnlyFilter());
        }
        return scan;
    }

    /** The listed names, or none if the set is no short list or a name might stand for other bytes. */
    private static List<Binary> literalPoints(ValueSet values) {
        List<Binary> names = values.points().orElse(List.of()).stream()
                .map(Binary.class::cast)
                .toList();
        return names.size() > MAX_NAMED_QUALIFIERS
                        || names.stream().anyMatch(name -> name.asText().contains("\\x"))
                ? List.of()
                : names;
    }

    private Batch toBatch(Result[] results, List<Column> columns) {
        List<VectorBuilder> builders = columns.stream()
                .map(column -> VectorBuilder.of(column.type(), results.length))
                .toList();
        Misfits misfits = new Misfits(known.schema(), known.name());
        List<BadRow> badRows = new ArrayList<>();
        int size = 0;
        for (Result result : results) {
            byte[] key = result.getRow();
            boolean badKey = rowkey.type().equals(DataType.VARCHAR) && !Utf8.isWellFormed(key);
            if (badKey) {
                known.widenKey(key);
            }
            for (Cell cell : result.rawCells()) {
                for (int index = 0; index < columns.size(); index++) {
                    Column column = columns.get(index);
                    if (badKey && column.equals(rowkey)) {
                        misfits.add(
                                index,
                                builders.get(index),
                                "the row key, which rowkey_bytes shows, is not UTF-8 text",
                                true);
                    } else {
                        builders.get(index)
                                .appendValue(Objects.requireNonNull(values.get(column))
                                        .apply(cell));
                    }
                }
                misfits.endRow(size++, cell, badRows);
            }
        }
        return new Batch(size, builders.stream().map(VectorBuilder::build).toList(), badRows);
    }
}
