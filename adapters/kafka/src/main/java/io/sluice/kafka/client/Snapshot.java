package io.sluice.kafka.client;

import java.util.ArrayList;
import java.util.List;

/** The bounds of a topic's partitions at one moment, in the order of their numbers. */
public record Snapshot(TopicId topic, List<Bounds> partitions) {
    public Snapshot with(int partition, Bounds bounds) {
        List<Bounds> all = new ArrayList<>(partitions);
        all.set(partition, bounds);
        return new Snapshot(topic, List.copyOf(all));
    }

    /**
     * The offsets of one partition.
     *
     * @param stable the first offset of the oldest open transaction, or the end
     */
    public record Bounds(long start, long stable, long end) {
        /** Of a partition without a leader. It reads as empty, so a scan that needs the partition must ask again. */
        public static final Bounds UNKNOWN = new Bounds(-1, -1, -1);

        public OffsetRange readable(boolean uncommitted) {
            return new OffsetRange(start, uncommitted ? end : stable);
        }

        /** The offsets that a reader of committed records cannot see yet. */
        public long heldBack() {
            return Math.max(0, end - Math.max(start, stable));
        }
    }
}
