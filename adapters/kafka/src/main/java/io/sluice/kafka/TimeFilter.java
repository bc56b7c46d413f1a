package io.sluice.kafka;

import io.sluice.api.scan.LongRange;
import java.util.List;

/** The record times that a scan wants, as sorted and disjoint ranges. */
record TimeFilter(List<LongRange> ranges) {
    boolean isAll() {
        return ranges.size() == 1 && ranges.get(0).first() == Long.MIN_VALUE && last() == Long.MAX_VALUE;
    }

    long last() {
        return ranges.isEmpty() ? Long.MIN_VALUE : ranges.get(ranges.size() - 1).last();
    }

    boolean contains(long time) {
        int low = 0;
        int high = ranges.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ranges.get(middle).last() < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < ranges.size() && ranges.get(low).first() <= time;
    }
}
