package io.sluice.kafka;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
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
import java.util.Set;
import java.util.TreeMap;

/**
 * Where a stream reads a topic.
 *
 * @param starts for each partition that the topic had when the stream began
 * @param end the offset at which every partition ends, or {@link Long#MAX_VALUE}
 */
record FollowedLog(TopicId topic, ValueSet partitions, List<Long> starts, long end) implements Split {
    /** Each partition from the earliest record that one of the ways allows, or from its end if none asks for the past. */
    static FollowedLog of(Scan scan, Snapshot snapshot, Layout layout, Constraint constraint, Set<Constraint> ways) {
        ValueSet partitions = layout.valuesOf(Metadata.PARTITION, constraint);
        boolean uncommitted = scan.context().readsUncommitted();
        Selection log = Selection.of(snapshot, uncommitted);
        List<Long> starts = new ArrayList<>(Lists.transform(
                snapshot.partitions(),
                bounds -> Math.max(bounds.start(), bounds.readable(uncommitted).end())));
        Map<Integer, Long> lost = new TreeMap<>();
        long end = 0;
        for (Constraint way : ways) {
            long endOfWay = endOf(layout, way);
            end = Math.max(end, endOfWay);
            ValueSet offsets = layout.valuesOf(Metadata.OFFSET, way);
            ValueSet times = layout.valuesOf(Metadata.TIMESTAMP, way);
            if (endOfWay <= 0 || (offsets.isAll() && times.isAll())) {
                continue;
            }
            ValueSet wanted = partitions.intersect(layout.valuesOf(Metadata.PARTITION, way));
            long firstOffset = offsets.longRanges().get(0).first();
            log.withPositions(wanted, ValueSet.above(firstOffset, true))
                    .since(times.longRanges().get(0).first(), scan.topic().cluster)
                    .partitions()
                    .forEach((partition, ranges) -> starts.set(
                            partition,
                            Math.min(starts.get(partition), ranges.get(0).start())));
            for (int partition = 0; partition < starts.size(); partition++) {
                if (firstOffset > 0
                        && firstOffset < snapshot.partitions().get(partition).start()
                        && wanted.contains((long) partition)) {
                    lost.merge(partition, firstOffset, Math::min);
                }
            }
        }
        lost.forEach((partition, offset) -> scan.context()
                .warn("Topic '%s', partition %d begins at offset %d, so the stream cannot start at %d"
                        .formatted(
                                scan.topic().name,
                                partition,
                                snapshot.partitions().get(partition).start(),
                                offset)));
        return new FollowedLog(
                snapshot.topic(), partitions, starts, Math.max(0, Math.min(end, endOf(layout, constraint))));
    }

    /** The offset from which on the constraint allows no record. */
    private static long endOf(Layout layout, Constraint constraint) {
        List<LongRange> offsets = layout.valuesOf(Metadata.OFFSET, constraint).longRanges();
        return offsets.isEmpty()
                        || layout.valuesOf(Metadata.TIMESTAMP, constraint)
                                .longRanges()
                                .isEmpty()
                ? 0
                : LongMath.saturatedAdd(Iterables.getLast(offsets).last(), 1);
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
