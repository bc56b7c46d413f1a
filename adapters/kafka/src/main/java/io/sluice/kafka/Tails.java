package io.sluice.kafka;

import io.sluice.kafka.client.OffsetRange;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;

/**
 * Narrows a scan to a superset of its last n rows by offset or by time. The nth largest value among any rows is at most
 * the nth largest of all, so the ends of the partitions give a lower bound that is safe, and usually close.
 */
final class Tails {
    /** Finding the bound for more rows costs more than it saves. */
    static final long MAX_ROWS = 100_000;

    private static final int GROWTH = 4;
    private static final int PARALLELISM = 4;

    private final Scan scan;
    private final TimeFilter times;
    private final boolean byTime;
    private final int rows;
    private final PriorityQueue<Long> largest = new PriorityQueue<>();

    Tails(Scan scan, TimeFilter times, boolean byTime, int rows) {
        this.scan = scan;
        this.times = times;
        this.byTime = byTime;
        this.rows = rows;
    }

    Selection narrow(Selection selection) {
        if (selection.span() <= rows) {
            return selection;
        }
        var unused = scan.topic().cluster.inParallel(selection.wholePartitions(), PARALLELISM, this::readBackwards);
        OptionalLong bound = bound();
        if (bound.isEmpty()) {
            return selection;
        }
        return byTime
                ? selection.since(bound.getAsLong(), scan.topic().cluster)
                : selection.from(partition -> bound.getAsLong());
    }

    /** Reads ever larger windows before the end until they hold enough rows, since offsets can be without a row. */
    private long readBackwards(KafkaSplit partition) {
        long[] found = {0};
        long end = Long.MAX_VALUE;
        long unread = partition.span();
        for (long window = rows; found[0] < rows && unread > 0; window *= GROWTH) {
            unread = Math.max(0, unread - window);
            long start = Selection.offsetAt(partition.ranges(), unread);
            List<OffsetRange> ranges =
                    Selection.within(partition.ranges(), byTime ? start : Math.max(start, bound().orElse(0)), end);
            if (ranges.isEmpty()) {
                break;
            }
            scan.forEach(new KafkaSplit(partition.topic(), partition.partition(), ranges, null), record -> {
                if (times.contains(record.timestamp())) {
                    found[0]++;
                    offer(byTime ? record.timestamp() : record.offset());
                }
            });
            end = start;
        }
        return found[0];
    }

    private synchronized void offer(long value) {
        largest.add(value);
        if (largest.size() > rows) {
            largest.remove();
        }
    }

    private synchronized OptionalLong bound() {
        return largest.size() < rows ? OptionalLong.empty() : OptionalLong.of(largest.element());
    }
}
