package io.sluice.kafka;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.LongRange;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.ValueSet;
import io.sluice.kafka.client.LogFollower;
import io.sluice.kafka.client.OffsetRange;
import io.sluice.kafka.client.ReadMode;
import io.sluice.kafka.client.Snapshot;
import io.sluice.kafka.client.TopicId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Where a stream reads a topic.
 *
 * @param starts for each partition that the topic had when the stream began
 * @param end the offset at which every partition ends, or {@link Long#MAX_VALUE}
 */
record FollowedLog(TopicId topic, ValueSet partitions, List<Long> starts, long end) implements Split {
    /** From the lower bounds on offset and time, or from the log's end if there is neither. */
    static FollowedLog of(Scan scan, Snapshot snapshot, Layout layout, Constraint constraint) {
        ValueSet partitions = layout.valuesOf(Metadata.PARTITION, constraint);
        List<LongRange> offsets = layout.valuesOf(Metadata.OFFSET, constraint).longRanges();
        List<LongRange> times = layout.valuesOf(Metadata.TIMESTAMP, constraint).longRanges();
        if (offsets.isEmpty() || times.isEmpty()) {
            return new FollowedLog(snapshot.topic(), partitions, List.of(), 0);
        }
        long firstOffset = offsets.get(0).first();
        long firstTime = times.get(0).first();
        Selection log = Selection.of(snapshot, scan.context().readsUncommitted());
        Map<Integer, List<OffsetRange>> past = firstOffset == Long.MIN_VALUE && firstTime == Long.MIN_VALUE
                ? Map.of()
                : log.withPositions(partitions, ValueSet.above(firstOffset, true))
                        .since(firstTime, scan.topic().cluster)
                        .partitions();
        List<Long> starts = new ArrayList<>();
        for (Snapshot.Bounds bounds : snapshot.partitions()) {
            int partition = starts.size();
            List<OffsetRange> ranges = past.get(partition);
            starts.add(
                    ranges != null
                            ? ranges.get(0).start()
                            : Math.max(
                                    bounds.start(),
                                    bounds.readable(scan.context().readsUncommitted())
                                            .end()));
            if (firstOffset > 0 && firstOffset < bounds.start() && partitions.contains((long) partition)) {
                scan.context()
                        .warn("Topic '%s', partition %d begins at offset %d, so the stream cannot start at %d"
                                .formatted(scan.topic().name, partition, bounds.start(), firstOffset));
            }
        }
        return new FollowedLog(
                snapshot.topic(),
                partitions,
                starts,
                LongMath.saturatedAdd(Iterables.getLast(offsets).last(), 1));
    }

    LogFollower open(Scan scan) {
        return new LogFollower(
                scan.topic().cluster,
                topic,
                starts.size(),
                this::offsetsOf,
                end != Long.MAX_VALUE,
                new ReadMode(!scan.topic().hasLargeRecords(), scan.context().readsUncommitted()));
    }

    /** All of a partition that was added later is new. */
    private OffsetRange offsetsOf(int partition) {
        return new OffsetRange(
                partition < starts.size() ? starts.get(partition) : 0, partitions.contains((long) partition) ? end : 0);
    }
}
