package io.sluice.hbase.write;

import io.sluice.api.write.WriteKind;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.scan.SeenRow;
import io.sluice.hbase.write.RowWrite.Change;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;

/**
 * Makes the one atomic mutation that writes a row.
 *
 * @param replacesMaps whether the rows replace whole families
 */
record Mutations(RowTarget target, WriteKind kind, boolean replacesMaps) {
    /** More than clocks differ by, so a later timestamp was chosen by an application. */
    private static final long SKEW_MILLIS = 60_000;

    static boolean isFromTheFuture(SeenRow seen) {
        return seen.newest() > System.currentTimeMillis() + SKEW_MILLIS;
    }

    Row of(RowWrite row) {
        byte[] key = row.keys().get(0);
        return switch (kind) {
            case UPSERT -> put(row, HConstants.LATEST_TIMESTAMP, !row.putsACell());
            case INSERT -> {
                CellName marker = target.requireMarker().cell();
                yield CheckAndMutate.newBuilder(key)
                        .ifNotExists(marker.family().bytes(), marker.qualifier().bytes())
                        .build(put(row, HConstants.LATEST_TIMESTAMP, true));
            }
            case UPDATE -> update(row, Objects.requireNonNull(row.seen()));
            case DELETE -> delete(key, Objects.requireNonNull(row.seen()));
        };
    }

    private Row update(RowWrite row, SeenRow seen) {
        List<Filter> conditions = conditions(seen, replacesMaps || seen.readMap());
        boolean needsMarker = false;
        if (!row.putsACell()) {
            Set<CellName> removed = row.changes().stream().map(Change::cell).collect(Collectors.toSet());
            Optional<CellName> survivor = seen.someCells().stream()
                    .filter(cell -> !removed.contains(cell))
                    .findFirst();
            survivor.ifPresent(
                    cell -> conditions.add(test(cell, CompareOperator.GREATER_OR_EQUAL, ByteRanges.NO_BYTES, true)));
            needsMarker = survivor.isEmpty();
        }
        long timestamp = isFromTheFuture(seen) ? seen.newest() : HConstants.LATEST_TIMESTAMP;
        return ifAll(seen, conditions).build(put(row, timestamp, needsMarker));
    }

    /** The tombstone is no newer than the row, so that it cannot hide a put that follows in the same millisecond. */
    private Row delete(byte[] key, SeenRow seen) {
        long timestamp =
                seen.timestamps().isEmpty() && !isFromTheFuture(seen) ? HConstants.LATEST_TIMESTAMP : seen.newest();
        return ifAll(seen, conditions(seen, true))
                .build(new Delete(key, timestamp).setDurability(target.remote().durability()));
    }

    /** A filter matches only a row that has a cell, so none of these writes brings a deleted row back. */
    private static CheckAndMutate.Builder ifAll(SeenRow seen, List<Filter> conditions) {
        return CheckAndMutate.newBuilder(seen.key().bytes())
                .ifMatches(conditions.isEmpty() ? new FirstKeyOnlyFilter() : new FilterList(conditions));
    }

    private static List<Filter> conditions(SeenRow seen, boolean wholeRow) {
        List<Filter> conditions = new ArrayList<>();
        if (wholeRow && !seen.timestamps().isEmpty()) {
            conditions.add(new SkipFilter(new TimestampsFilter(seen.timestamps())));
        }
        // No value is less than no bytes, so that test passes only where the cell is missing.
        seen.values()
                .forEach((cell, value) -> conditions.add(
                        value.isPresent()
                                ? test(cell, CompareOperator.EQUAL, value.get().bytes(), true)
                                : test(cell, CompareOperator.LESS, ByteRanges.NO_BYTES, false)));
        return conditions;
    }

    private static Filter test(CellName cell, CompareOperator operator, byte[] value, boolean required) {
        SingleColumnValueFilter filter = new SingleColumnValueFilter(
                cell.family().bytes(), cell.qualifier().bytes(), operator, value);
        filter.setFilterIfMissing(required);
        return filter;
    }

    /** Tombstones ride in the put. As RowMutations, each row would wait for a sync of the log of its own. */
    private Put put(RowWrite row, long timestamp, boolean needsMarker) {
        byte[] key = row.keys().get(0);
        Put put = new Put(key, true).setDurability(target.remote().durability());
        for (Change change : row.changes()) {
            add(put, cell(key, change, timestamp));
        }
        if (needsMarker || (target.marker() != null && target.marker().inEveryRow())) {
            add(put, cell(key, new Change(target.requireMarker().cell(), Marker.VALUE), timestamp));
        }
        return put;
    }

    private static void add(Put put, Cell cell) {
        try {
            put.add(cell);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Cell cell(byte[] key, Change change, long timestamp) {
        return new KeyValue(
                key,
                change.cell().family().bytes(),
                change.cell().qualifier().bytes(),
                timestamp,
                change.value() == null ? KeyValue.Type.DeleteColumn : KeyValue.Type.Put,
                change.value());
    }
}
