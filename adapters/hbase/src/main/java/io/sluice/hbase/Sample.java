package io.sluice.hbase;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.hbase.client.Feed;
import io.sluice.hbase.client.RemoteTable;
import io.sluice.hbase.client.ScanFeed;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.scan.Statistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/**
 * The first rows of regions from all over a table, and the last rows, which are often the newest.
 *
 * @param results whole rows, but for the last of a region, which may be cut short
 * @param whole whether that is the whole table
 */
record Sample(Optional<List<Binary>> families, List<Result> results, boolean whole, Statistics statistics) {
    private static final int ROWS = 1000;
    private static final int BYTES = 8 << 20;
    private static final int REGIONS = 15;
    /** Assumed when the region servers do not tell the size. */
    private static final long ROWS_IN_A_REGION = 250_000;

    static Sample take(RemoteTable table) {
        Optional<List<Binary>> families = table.families();
        List<Binary> starts = table.regionStarts();
        int regions = Math.min(starts.size(), REGIONS);
        List<Result> results = new ArrayList<>();
        boolean whole = true;
        for (int index = 0; index < regions; index++) {
            int next = (index + 1) * starts.size() / regions;
            Range<Binary> keys = ByteRanges.between(
                    starts.get(index * starts.size() / regions).bytes(),
                    next == starts.size() ? null : starts.get(next).bytes());
            whole &= read(table, keys, false, regions, results::add);
        }
        if (!whole) {
            read(table, ByteRanges.ALL, true, regions + 1, results::add);
        }

        long rows = 0;
        long bytes = 0;
        Map<CellName, Long> cellBytes = new HashMap<>();
        byte[] key = ByteRanges.NO_BYTES;
        for (Result result : results) {
            rows += Arrays.equals(key, result.getRow()) ? 0 : 1;
            key = result.getRow();
            bytes += sizeOf(result);
            for (Cell cell : result.rawCells()) {
                CellName name = CellName.of(cell);
                if (cellBytes.size() < Shape.MAX_COLUMNS_IN_A_FAMILY || cellBytes.containsKey(name)) {
                    cellBytes.merge(name, (long) cell.getSerializedSize(), Long::sum);
                }
            }
        }
        long divisor = Math.max(1, rows);
        cellBytes.replaceAll((name, total) -> total / divisor);
        long rowBytes = Math.max(1, bytes / divisor);
        long estimate = whole ? rows : Math.max(rows, estimateRows(table, rowBytes, starts.size()));
        return new Sample(families, results, whole, new Statistics(starts, estimate, rowBytes, cellBytes));
    }

    /** Returns whether the range ended within its share of the sample. */
    private static boolean read(
            RemoteTable table, Range<Binary> keys, boolean reversed, int shares, Consumer<Result> sample) {
        int rowsLeft = ROWS / shares;
        long bytesLeft = BYTES / shares;
        Scan scan = new Scan().setReversed(reversed).setCacheBlocks(false);
        try (Feed feed =
                new ScanFeed(table, scan, List.of(ImmutableRangeSet.of(keys)).iterator(), rowsLeft + 1)) {
            for (Result[] results = feed.poll(); results != null; results = feed.poll()) {
                for (Result result : results) {
                    if (rowsLeft-- == 0 || bytesLeft <= 0) {
                        return false;
                    }
                    bytesLeft -= sizeOf(result);
                    sample.accept(result);
                }
            }
            return true;
        }
    }

    private static long sizeOf(Result result) {
        return Arrays.stream(result.rawCells())
                .mapToLong(Cell::getSerializedSize)
                .sum();
    }

    private static long estimateRows(RemoteTable table, long rowBytes, int regions) {
        try {
            double bytes = 0;
            for (RegionMetrics region : table.regionMetrics()) {
                bytes += region.getUncompressedStoreFileSize().get(Size.Unit.BYTE)
                        + region.getMemStoreSize().get(Size.Unit.BYTE);
            }
            return (long) (bytes / rowBytes);
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.CANCELLED) {
                throw e;
            }
            return regions * ROWS_IN_A_REGION;
        }
    }
}
