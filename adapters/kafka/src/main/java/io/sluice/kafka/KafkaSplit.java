package io.sluice.kafka;

import com.google.common.collect.Iterators;
import io.sluice.api.scan.Split;
import io.sluice.kafka.client.OffsetRange;
import io.sluice.kafka.client.TopicId;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Some records of one partition.
 *
 * @param ranges in order, disjoint and not empty
 * @param newest if not null, the only offsets to read, each of which held the newest record of a key
 */
public record KafkaSplit(
        TopicId topic,
        int partition,
        List<OffsetRange> ranges,
        @Nullable Roaring64NavigableMap newest) implements Split {
    /** The most records that the split can hold. */
    long span() {
        return newest != null
                ? newest.getLongCardinality()
                : ranges.stream().mapToLong(OffsetRange::span).sum();
    }

    @Override
    public OptionalLong maxRows() {
        return OptionalLong.of(span());
    }

    Iterator<OffsetRange> wanted() {
        return newest == null
                ? ranges.iterator()
                : Iterators.transform(newest.iterator(), offset -> new OffsetRange(offset, offset + 1));
    }
}
