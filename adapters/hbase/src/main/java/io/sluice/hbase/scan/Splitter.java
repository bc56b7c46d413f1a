package io.sluice.hbase.scan;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.IntMath;
import io.sluice.api.scan.Split;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.key.KeyLayout.Direction;
import io.sluice.hbase.key.KeyPlan;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Cuts a plan into splits: keys into equal shares, and ranges at the regions' edges. It makes no call to HBase. */
public record Splitter(Statistics statistics, int parallelism, long limit) {
    private static final int MIN_KEYS_IN_A_SPLIT = 1000;
    /** Up to this, reading region after region beats opening a scanner in each. */
    private static final long SMALL_LIMIT = 10_000;

    private static final byte[] FIRST_NEGATIVE = {(byte) 0x80};
    private static final List<Range<Binary>> SIGNED_HALVES =
            List.of(ByteRanges.between(FIRST_NEGATIVE, null), ByteRanges.between(ByteRanges.NO_BYTES, FIRST_NEGATIVE));

    public List<Split> inAnyOrder(KeyPlan plan) {
        List<Split> splits = gets(plan.keys());
        splits.addAll(scans(plan.ranges(), plan, false));
        return splits;
    }

    public List<Split> inOrder(KeyPlan plan, Direction direction) {
        List<Split> splits = new ArrayList<>();
        List<Range<Binary>> stretches = direction.signed() ? SIGNED_HALVES : List.of(ByteRanges.ALL);
        for (Range<Binary> stretch : direction.reversed() ? Lists.reverse(stretches) : stretches) {
            if (plan.ranges().isEmpty()) {
                List<Binary> keys = plan.keys().stream()
                        .filter(key -> stretch.contains(key))
                        .toList();
                splits.addAll(gets(direction.reversed() ? Lists.reverse(keys) : keys));
            } else {
                splits.addAll(scans(allAsRanges(plan).subRangeSet(stretch), plan, direction.reversed()));
            }
        }
        return splits;
    }

    /** With no gets. */
    public List<Split> scans(KeyPlan plan) {
        return scans(allAsRanges(plan), plan, false);
    }

    private static ImmutableRangeSet<Binary> allAsRanges(KeyPlan plan) {
        RangeSet<Binary> ranges = TreeRangeSet.create(plan.ranges());
        plan.keys().forEach(key -> ranges.add(ByteRanges.only(key.bytes())));
        return ImmutableRangeSet.copyOf(ranges);
    }

    private List<Split> gets(List<Binary> keys) {
        int share = Math.max(MIN_KEYS_IN_A_SPLIT, IntMath.divide(keys.size(), parallelism, RoundingMode.CEILING));
        List<Split> splits = new ArrayList<>();
        Lists.partition(keys, share).forEach(some -> splits.add(new KeySplit.Keys(List.copyOf(some))));
        return splits;
    }

    private List<Split> scans(ImmutableRangeSet<Binary> ranges, KeyPlan plan, boolean reversed) {
        if (ranges.isEmpty()) {
            return List.of();
        }
        List<Split> splits = new ArrayList<>();
        for (Range<Binary> region : limit <= SMALL_LIMIT ? List.of(ByteRanges.ALL) : statistics.regionsOf(ranges)) {
            ImmutableRangeSet<Binary> within = ranges.subRangeSet(region);
            if (!within.isEmpty()) {
                splits.add(new KeySplit.Ranges(within, reversed ? null : plan.skip(), reversed));
            }
        }
        return reversed ? Lists.reverse(splits) : splits;
    }
}
