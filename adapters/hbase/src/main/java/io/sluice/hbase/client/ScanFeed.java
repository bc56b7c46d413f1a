package io.sluice.hbase.client;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.ByteRanges;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellComparator;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.jspecify.annotations.Nullable;

/**
 * Scans sets of ranges, one after another, while its reader decodes what came before.
 *
 * <p>A scanner is open only while it fetches. When the reader falls behind, the scanner is closed between two rows, and
 * a new one later starts after the last. So a slow client holds no lease that could expire and none of the cluster's
 * scanner permits. The HBase client resumes in the same way when a region splits or moves. It does not when
 * a server dies under an open scanner, but keeps calling that server. So it gets few attempts, and the feed opens new
 * scanners, after the last cell, until the timeout has passed with no progress.
 */
public final class ScanFeed implements Feed {
    public static final int NO_LIMIT = 0;

    private static final int RESPONSE_BYTES = 2 << 20;
    private static final int RESPONSE_ROWS = 8192;
    private static final int RESPONSES_AHEAD = 4;
    private static final Result[] NOTHING_YET = {};

    private final RemoteTable table;
    private final Scan template;
    private final Iterator<? extends RangeSet<Binary>> passes;

    // All guarded by this. The client's threads deliver.
    private final Queue<Result[]> responses = new ArrayDeque<>();
    private @Nullable RangeSet<Binary> unfinished;
    private byte @Nullable [] lastRow;
    private @Nullable Cell lastCellOfOpenRow;
    private long quietSinceNanos;
    private long lostNanos;
    private int rowLimit;
    private int silentPolls;
    private boolean scanning;
    private boolean closed;
    private AdvancedScanResultConsumer.@Nullable ScanResumer suspended;
    private @Nullable Throwable failure;

    /**
     * @param template the cells, filter and direction
     * @param passes each is read by one scan; an empty one is a chance to notice a cancel
     * @param expectedRows how many rows to fetch at first, or {@link #NO_LIMIT}. More follow only when asked for.
     */
    public ScanFeed(RemoteTable table, Scan template, Iterator<? extends RangeSet<Binary>> passes, int expectedRows) {
        this.table = table;
        this.template = template;
        this.passes = passes;
        this.rowLimit = expectedRows;
    }

    @Override
    public Result @Nullable [] poll() {
        try {
            if (wantsScanner() && !startScanner() && isDrained()) {
                return isFinished() && !passes.hasNext() ? null : NOTHING_YET;
            }
            return take();
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }

    private synchronized boolean wantsScanner() {
        return !scanning && failure == null && responses.size() <= (rowLimit == NO_LIMIT ? RESPONSES_AHEAD / 2 : 0);
    }

    private synchronized boolean isDrained() {
        return responses.isEmpty();
    }

    private synchronized boolean isFinished() {
        return unfinished == null;
    }

    /** Holds no lock while it waits, which would stall a thread that the whole connection shares. */
    private boolean startScanner() throws InterruptedException {
        if (isFinished() && passes.hasNext()) {
            begin(passes.next());
        }
        if (isFinished()) {
            return false;
        }
        AsyncTable<AdvancedScanResultConsumer> client = table.clientForScans();
        Scan scan = nextScan();
        if (!table.cluster().scanners().tryAcquire(isDrained() ? WAIT_MILLIS : 0, TimeUnit.MILLISECONDS)) {
            return false;
        }
        Delivery delivery = new Delivery();
        synchronized (this) {
            scanning = true;
            quietSinceNanos = System.nanoTime();
            table.cluster().countScanners(1);
        }
        try {
            client.scan(scan, delivery);
        } catch (RuntimeException e) {
            delivery.onError(e);
        }
        return true;
    }

    private synchronized void begin(RangeSet<Binary> pass) {
        unfinished = pass.isEmpty() ? null : pass;
        lastRow = null;
        lastCellOfOpenRow = null;
    }

    private synchronized Scan nextScan() {
        RangeSet<Binary> ranges = Objects.requireNonNull(unfinished);
        Scan scan = copyOfTemplate()
                .setAllowPartialResults(true)
                .setLoadColumnFamiliesOnDemand(false)
                .setMaxResultSize(RESPONSE_BYTES)
                .setCaching(RESPONSE_ROWS);
        byte[] start = ByteRanges.start(ranges.span());
        byte[] stop = stopRow(ranges.span());
        if (scan.isReversed()) {
            scan.withStartRow(stop, stop.length == 0).withStopRow(start, true);
        } else {
            scan.withStartRow(start).withStopRow(stop);
        }
        if (lastRow != null) {
            scan.withStartRow(lastRow, lastCellOfOpenRow != null);
        }
        if (rowLimit != NO_LIMIT) {
            scan.setLimit(rowLimit);
        }
        if (ranges.asRanges().size() > 1) {
            List<MultiRowRangeFilter.RowRange> rows = new ArrayList<>();
            ranges.asRanges()
                    .forEach(range -> rows.add(
                            new MultiRowRangeFilter.RowRange(ByteRanges.start(range), true, stopRow(range), false)));
            Filter filter = new MultiRowRangeFilter(rows);
            scan.setFilter(scan.hasFilter() ? new FilterList(filter, scan.getFilter()) : filter);
        }
        return scan;
    }

    private static byte[] stopRow(Range<Binary> range) {
        return Objects.requireNonNullElse(ByteRanges.stop(range), ByteRanges.NO_BYTES);
    }

    private Scan copyOfTemplate() {
        try {
            return new Scan(template);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Result[] take() throws InterruptedException {
        Result[] results;
        int silence;
        synchronized (this) {
            if (responses.isEmpty() && scanning) {
                waitOnce();
            }
            silentPolls = responses.isEmpty() && scanning ? silentPolls + 1 : 0;
            silence = silentPolls;
            if (failure != null) {
                throw table.explain(failure);
            }
            results = responses.isEmpty() ? NOTHING_YET : responses.remove();
        }
        table.onSilence(silence);
        resume();
        return results;
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early only makes the caller ask again.
    private synchronized void waitOnce() throws InterruptedException {
        wait(WAIT_MILLIS);
    }

    private void resume() {
        AdvancedScanResultConsumer.ScanResumer resumer;
        synchronized (this) {
            resumer = suspended;
            suspended = null;
            quietSinceNanos = resumer == null ? quietSinceNanos : System.nanoTime();
        }
        if (resumer != null) {
            resumer.resume();
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            responses.clear();
        }
        resume();
    }

    /** The life of one scanner. */
    private final class Delivery implements AdvancedScanResultConsumer {
        private long delivered;
        private boolean cutShort;
        private boolean hasPermit = true;

        @Override
        public void onNext(Result[] results, ScanController controller) {
            synchronized (ScanFeed.this) {
                if (closed) {
                    controller.terminate();
                    return;
                }
                noteProgress();
                delivered += results.length;
                Result[] unseen = withoutCellsDelivered(results);
                if (unseen.length == 0) {
                    return;
                }
                Result last = unseen[unseen.length - 1];
                responses.add(unseen);
                lastRow = last.getRow();
                lastCellOfOpenRow = last.mayHaveMoreCellsInRow() ? last.rawCells()[last.size() - 1] : null;
                if (responses.size() >= RESPONSES_AHEAD) {
                    if (last.mayHaveMoreCellsInRow()) {
                        // Within a row, only this scanner can go on. The client renews its lease meanwhile.
                        suspended = controller.suspend();
                        releasePermit();
                    } else {
                        cutShort = true;
                        controller.terminate();
                    }
                }
                ScanFeed.this.notifyAll();
            }
        }

        /** A scanner that takes over within a row begins at that row's first cell. */
        private Result[] withoutCellsDelivered(Result[] results) {
            Cell seen = lastCellOfOpenRow;
            if (seen == null || !CellUtil.matchingRows(seen, results[0].getRow())) {
                return results;
            }
            List<Result> unseen = new ArrayList<>(results.length);
            for (Result result : results) {
                if (!CellUtil.matchingRows(seen, result.getRow())) {
                    unseen.add(result);
                    continue;
                }
                Cell[] cells = Arrays.stream(result.rawCells())
                        .dropWhile(cell -> CellComparator.getInstance().compareWithoutRow(cell, seen) <= 0)
                        .toArray(Cell[]::new);
                if (cells.length > 0) {
                    unseen.add(Result.create(cells, null, result.isStale(), result.mayHaveMoreCellsInRow()));
                }
            }
            return unseen.toArray(Result[]::new);
        }

        private void noteProgress() {
            quietSinceNanos = System.nanoTime();
            lostNanos = 0;
        }

        @Override
        public void onHeartbeat(ScanController controller) {
            synchronized (ScanFeed.this) {
                silentPolls = 0;
                noteProgress();
                if (closed) {
                    controller.terminate();
                }
            }
        }

        @Override
        public void onError(Throwable error) {
            synchronized (ScanFeed.this) {
                lostNanos += System.nanoTime() - quietSinceNanos;
                boolean mayPass = Failures.causedBy(error, RetriesExhaustedException.class)
                        && !Failures.causedBy(error, DoNotRetryIOException.class);
                if (!mayPass || lostNanos >= table.cluster().timeout().toNanos()) {
                    failure = error;
                }
                end();
            }
        }

        @Override
        public void onComplete() {
            synchronized (ScanFeed.this) {
                if (rowLimit != NO_LIMIT && delivered >= rowLimit) {
                    rowLimit = rowLimit > RESPONSE_ROWS ? NO_LIMIT : rowLimit * 4;
                } else if (!cutShort) {
                    unfinished = null;
                }
                end();
            }
        }

        private void end() {
            releasePermit();
            table.cluster().countScanners(scanning ? -1 : 0);
            scanning = false;
            ScanFeed.this.notifyAll();
        }

        private void releasePermit() {
            if (hasPermit) {
                hasPermit = false;
                table.cluster().scanners().release();
            }
        }
    }
}
