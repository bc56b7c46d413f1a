package io.sluice.kafka;

import io.sluice.kafka.NewestByKey.Version;
import io.sluice.kafka.client.OffsetRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Each key's last record in each partition of a topic, and the versions just before it. It answers for any start of the
 * log, and for any end between a partition's floor and its end. So queries that pinned different offsets share it.
 */
final class LatestState {
    private static final class Partition {
        /** The offsets that were read. Versions that were replaced before the floor may be missing. */
        long start;

        long floor;
        long end;
        List<KeptChunk> chunks = List.of();
        final NavigableMap<Long, Version> truncates = new TreeMap<>();
        final Roaring64NavigableMap keyless = new Roaring64NavigableMap();
    }

    /**
     * The state as of some offsets. It does not change while later records are added.
     *
     * @param log the offsets of each partition
     * @param truncates each partition's last one
     */
    record View(
            LatestState state,
            List<OffsetRange> log,
            List<List<KeptChunk>> chunks,
            List<Version> truncates,
            long keyless) {
        /** Whether a record that lies in the log is a row of the table. */
        @SuppressWarnings("ReferenceEquality") // Each version is one object.
        boolean shows(KeptRecord record, long end) {
            return record.live
                    && !record.isReplacedBefore(end)
                    && (record.rivals() == null || record.newestWithin(log) == record)
                    && (truncates.isEmpty() || record.version().outlives(truncates));
        }

        Optional<KeptRecord> newestOf(ByteBuffer key) {
            return state.find(key).map(record -> record.newestWithin(log));
        }

        /** The partitions in which the key's last record is no tombstone. */
        IntStream holdersOf(ByteBuffer key) {
            return state.find(key).stream()
                    .flatMap(record -> record.lastOfEachPartition(log))
                    .filter(record -> record.live)
                    .mapToInt(record -> record.partition);
        }
    }

    private final List<Partition> partitions;
    private final KeyTable keys = new KeyTable();

    /** The keys that are in several partitions and have had a tombstone. */
    private final Set<KeptRecord.Rivals> contested = new HashSet<>();

    private final List<byte[]> unreadable = new ArrayList<>();
    private long replacedBytes;

    /** A state that has read nothing of this log yet. */
    LatestState(List<OffsetRange> log) {
        this.partitions = log.stream()
                .map(range -> {
                    Partition partition = new Partition();
                    partition.start = partition.floor = partition.end = range.start();
                    return partition;
                })
                .toList();
    }

    synchronized long end(int partition) {
        return partitions.get(partition).end;
    }

    /** The values of events whose operation could not be read, perhaps for want of a schema. */
    synchronized List<byte[]> unreadable() {
        return List.copyOf(unreadable);
    }

    /** Whether no record of this log was left out for being before its start. */
    synchronized boolean reachesBackTo(List<OffsetRange> log) {
        return IntStream.range(0, log.size()).allMatch(index -> log.get(index).start() >= partitions.get(index).start);
    }

    /** Whether no version was left out that is still the last at the end of this log. */
    synchronized boolean remembers(List<OffsetRange> log) {
        return IntStream.range(0, log.size()).allMatch(index -> log.get(index).end() >= partitions.get(index).floor);
    }

    /**
     * Adds what was read of a partition, from its end up to the new one.
     *
     * @param floor the first end that those records can answer for
     */
    synchronized void add(int index, Intake.Part part, OffsetRange offsets, long floor) {
        Partition partition = partitions.get(index);
        if (offsets.start() > partition.end) {
            partition.start = offsets.start();
        }
        if (floor > partition.end) {
            partition.floor = floor;
        }
        partition.end = offsets.end();
        part.truncates.forEach(truncate -> partition.truncates.put(truncate.offset(), truncate));
        partition.keyless.or(part.keyless);
        unreadable.addAll(part.unreadable);
        append(partition, part.records());
    }

    private void append(Partition partition, List<KeptRecord> records) {
        for (KeptRecord record : records) {
            KeptRecord known = keys.put(record);
            if (known != null) {
                KeptRecord replaced = record.follow(known);
                replacedBytes += replaced == null ? 0 : replaced.retainedBytes();
                KeptRecord.Rivals rivals = record.rivals();
                if (rivals != null && (record.isTombstone() || known.isTombstone())) {
                    contested.add(rivals);
                }
            }
        }
        if (!records.isEmpty()) {
            partition.chunks = KeptChunk.append(partition.chunks, records);
        }
    }

    synchronized View view(List<OffsetRange> log) {
        List<Version> truncates = new ArrayList<>();
        long keyless = 0;
        for (int index = 0; index < log.size(); index++) {
            Partition partition = partitions.get(index);
            OffsetRange range = log.get(index);
            Map.Entry<Long, Version> last = partition.truncates.lowerEntry(range.end());
            if (last != null && last.getKey() >= range.start()) {
                truncates.add(last.getValue());
            }
            if (!range.isEmpty()) {
                keyless += keylessBefore(partition, range.end()) - keylessBefore(partition, range.start());
            }
        }
        return new View(
                this,
                log,
                partitions.stream().map(partition -> partition.chunks).toList(),
                truncates,
                keyless);
    }

    private static long keylessBefore(Partition partition, long offset) {
        return offset == 0 || partition.keyless.isEmpty() ? 0 : partition.keyless.rankLong(offset - 1);
    }

    /**
     * The records that the cleaner may remove at any time, and whose removal shows: a tombstone that hides a record of
     * another partition, a truncate, and the first record without a key, which goes before the others do.
     */
    synchronized List<Version> perishables(View view) {
        List<Version> found = new ArrayList<>(view.truncates);
        for (KeptRecord.Rivals rivals : contested) {
            if (rivals.within(view.log).anyMatch(record -> record.live)) {
                rivals.within(view.log)
                        .filter(KeptRecord::isTombstone)
                        .map(KeptRecord::version)
                        .forEach(found::add);
            }
        }
        for (int index = 0; index < partitions.size() && view.keyless > 0; index++) {
            Partition partition = partitions.get(index);
            long first = keylessBefore(partition, view.log.get(index).start());
            if (first < keylessBefore(partition, view.log.get(index).end())) {
                found.add(new Version(index, partition.keyless.select(first), 0, false));
            }
        }
        return found;
    }

    /** Each key's last record in each partition, unless that is a tombstone or before the start of the log. */
    synchronized Stream<Version> lastValues(List<OffsetRange> log) {
        return partitions.stream().map(partition -> partition.chunks).toList().stream()
                .flatMap(List::stream)
                .flatMap(chunk -> Arrays.stream(chunk.records))
                .filter(record -> record.offset >= log.get(record.partition).start()
                        && !record.isReplacedBefore(Long.MAX_VALUE)
                        && !record.isTombstone())
                .map(KeptRecord::version);
    }

    private synchronized Optional<KeptRecord> find(ByteBuffer key) {
        return Optional.ofNullable(keys.get(key, KeyTable.hashOf(key)));
    }

    synchronized long retainedBytes() {
        long bytes = unreadable.stream().mapToLong(value -> value.length).sum();
        for (Partition partition : partitions) {
            bytes += partition.chunks.stream()
                            .mapToLong(KeptChunk::retainedBytes)
                            .sum()
                    + (1L + partition.truncates.size()) * Intake.TRUNCATE_BYTES
                    + partition.keyless.getLongSizeInBytes();
        }
        return bytes;
    }

    /**
     * This state, or if a third of it is of no more use, a new one without that. Queries may still read this one.
     *
     * @param recent the versions in so many of each partition's last offsets stay
     */
    synchronized LatestState pruned(List<OffsetRange> log, long recent) {
        long all = 0;
        long useless = replacedBytes;
        for (int index = 0; index < log.size(); index++) {
            for (KeptChunk chunk : partitions.get(index).chunks) {
                all += chunk.recordBytes;
                useless += chunk.offsets().end() <= log.get(index).start() ? chunk.recordBytes : 0;
            }
        }
        if (useless <= all / 3) {
            return this;
        }
        LatestState smaller = new LatestState(log);
        for (int index = 0; index < log.size(); index++) {
            Partition old = partitions.get(index);
            Partition fresh = smaller.partitions.get(index);
            fresh.start = Math.max(fresh.start, old.start);
            fresh.floor = Math.max(old.floor, old.end - recent);
            fresh.end = old.end;
            fresh.truncates.putAll(old.truncates.tailMap(fresh.start));
            fresh.keyless.or(old.keyless);
            smaller.append(
                    fresh,
                    old.chunks.stream()
                            .flatMap(chunk -> Arrays.stream(chunk.records))
                            .filter(record -> record.offset >= fresh.start && !record.isReplacedBefore(fresh.floor))
                            .map(KeptRecord::new)
                            .toList());
        }
        smaller.unreadable.addAll(unreadable);
        smaller.replacedBytes = 0;
        return smaller;
    }
}
