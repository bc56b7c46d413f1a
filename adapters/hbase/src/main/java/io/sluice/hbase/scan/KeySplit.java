package io.sluice.hbase.scan;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Iterators;
import com.google.common.collect.RangeSet;
import com.google.common.primitives.Ints;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.Split;
import io.sluice.api.type.Binary;
import io.sluice.hbase.client.Feed;
import io.sluice.hbase.client.GetFeed;
import io.sluice.hbase.client.RemoteTable;
import io.sluice.hbase.client.ScanFeed;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.key.KeyPlan;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.jspecify.annotations.Nullable;

/** Some of a table's row keys. A split names no region, so it outlives any split, merge or move. */
public sealed interface KeySplit extends Split {
    /**
     * What a split needs to know of its scan.
     *
     * @param small whether so little is read that it may enter the block cache
     */
    record Reading(
            RemoteTable table,
            KeyLayout layout,
            Statistics statistics,
            Selection selection,
            long limit,
            boolean small,
            QueryContext context) {}

    Feed open(Reading reading);

    record Keys(List<Binary> keys) implements KeySplit {
        private static final int MAX_BATCH = 250;

        @Override
        public Feed open(Reading reading) {
            long rowBytes = reading.statistics().rowBytes();
            int batch = (int) Math.max(1, Math.min(MAX_BATCH, Batch.TARGET_BYTES / rowBytes));
            return new GetFeed(reading.table(), reading.selection().scan(Selection.Use.GETS), keys, batch);
        }
    }

    record Ranges(ImmutableRangeSet<Binary> ranges, KeyPlan.@Nullable Skip skip, boolean reversed) implements KeySplit {
        static final int MAX_RANGES_IN_A_SCAN = 2000;

        @Override
        public Feed open(Reading reading) {
            Scan template = reading.selection()
                    .scan(reversed ? Selection.Use.REVERSE_SCAN : Selection.Use.SCAN)
                    .setReversed(reversed)
                    .setCacheBlocks(reading.small());
            int expectedRows = reading.limit() >= Integer.MAX_VALUE
                    ? ScanFeed.NO_LIMIT
                    : Ints.saturatedCast(Math.max(1, reading.limit()));
            return new ScanFeed(reading.table(), template, passes(reading), expectedRows);
        }

        private Iterator<? extends RangeSet<Binary>> passes(Reading reading) {
            if (reversed) {
                // The server's filter for several ranges has lost rows in reverse, in versions that are still in use.
                return Iterators.transform(ranges.asDescendingSetOfRanges().iterator(), ImmutableRangeSet::of);
            }
            return skip != null
                    ? new SkipScan(reading, ranges, skip)
                    : Iterators.transform(
                            Iterators.partition(ranges.asRanges().iterator(), MAX_RANGES_IN_A_SCAN),
                            ImmutableRangeSet::copyOf);
        }
    }
}
