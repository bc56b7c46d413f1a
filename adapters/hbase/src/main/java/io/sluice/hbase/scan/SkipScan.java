package io.sluice.hbase.scan;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.sluice.api.type.Binary;
import io.sluice.hbase.client.Feed;
import io.sluice.hbase.client.ScanFeed;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.key.KeyPlan;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ranges to scan when a later part of the key is bound and an earlier one is not. It asks for one key, takes
 * its first parts as a head, notes the wanted tails under that head, and asks for the first key past it.
 *
 * <p>A hop costs as much as scanning a few hundred rows. So it looks at a run of keys now and then, and where the heads
 * turn out to be dense it leaves the rest to a plain scan.
 */
final class SkipScan extends AbstractIterator<RangeSet<Binary>> {
    private static final int HOPS_IN_A_PASS = 64;
    private static final int KEYS_IN_A_RUN = 200;
    private static final int MAX_HEADS_IN_A_RUN = 4;

    private final KeySplit.Reading reading;
    private final KeyPlan.Skip skip;
    private ImmutableRangeSet<Binary> remaining;
    private boolean hopped;

    SkipScan(KeySplit.Reading reading, ImmutableRangeSet<Binary> ranges, KeyPlan.Skip skip) {
        this.reading = reading;
        this.remaining = ranges;
        this.skip = skip;
    }

    @Override
    protected @Nullable RangeSet<Binary> computeNext() {
        if (remaining.isEmpty()) {
            return endOfData();
        }
        if (hopped
                && firstKeys(KEYS_IN_A_RUN).stream().map(this::group).distinct().count() > MAX_HEADS_IN_A_RUN) {
            RangeSet<Binary> rest = remaining;
            remaining = ImmutableRangeSet.of();
            return rest;
        }
        hopped = true;
        RangeSet<Binary> pass = TreeRangeSet.create();
        int hops = Math.min(
                HOPS_IN_A_PASS,
                1
                        + KeySplit.Ranges.MAX_RANGES_IN_A_SCAN
                                / (1 + skip.tails().asRanges().size()));
        for (int hop = 0; hop < hops && !remaining.isEmpty(); hop++) {
            List<byte[]> next = firstKeys(1);
            if (next.isEmpty()) {
                remaining = ImmutableRangeSet.of();
            } else {
                hopOver(next.get(0), pass);
            }
        }
        return pass;
    }

    private void hopOver(byte[] key, RangeSet<Binary> pass) {
        byte[] head = reading.layout().head(key, skip.headParts());
        if (head == null) {
            pass.add(ByteRanges.only(key));
        } else {
            skip.tails().asRanges().forEach(tail -> pass.addAll(remaining.subRangeSet(ByteRanges.under(head, tail))));
        }
        byte[] past = ByteRanges.stop(group(key));
        remaining = past == null ? ImmutableRangeSet.of() : remaining.subRangeSet(ByteRanges.between(past, null));
    }

    /** The keys with the same head. A key that has none stands alone. */
    private Range<Binary> group(byte[] key) {
        byte[] head = reading.layout().head(key, skip.headParts());
        return head == null ? ByteRanges.only(key) : ByteRanges.startingWith(head);
    }

    private List<byte[]> firstKeys(int count) {
        List<byte[]> keys = new ArrayList<>();
        try (Feed feed = new ScanFeed(
                reading.table(), CellSelection.keysOnly(), List.of(remaining).iterator(), count)) {
            while (keys.size() < count) {
                reading.context().checkCancelled();
                Result[] results = feed.poll();
                if (results == null) {
                    break;
                }
                FeedReader.count(results, result -> 1, reading.context());
                for (Result result : results) {
                    keys.add(result.getRow());
                }
            }
        }
        return keys;
    }
}
