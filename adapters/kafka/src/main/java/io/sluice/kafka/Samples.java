package io.sluice.kafka;

import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.OffsetRange;
import io.sluice.kafka.client.ReadMode;
import io.sluice.kafka.client.RecordStream;
import io.sluice.kafka.client.Snapshot;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Copies of keys and values that are not empty, to find a topic's columns from. The same log gives the same samples. */
record Samples(List<byte[]> keys, List<byte[]> values) {
    private static final int MAX_PARTITIONS = 32;
    private static final int RECORDS = 2000;
    private static final int MIN_RECORDS_OF_A_PLACE = 16;
    private static final int BYTES = 16 << 20;
    private static final int PLACES_BETWEEN = 64;
    private static final int EXAMPLES = 128;
    private static final int EXAMPLE_BYTES = 64 << 10;
    private static final int PARALLELISM = 4;

    /** Reading gives up on a place after this long, which takes a huge aborted transaction or a very low byte cap. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Sampling starts at {@code range} and reads until it has enough records. */
    private record Place(int partition, OffsetRange range) {}

    Samples() {
        this(new ArrayList<>(), new ArrayList<>());
    }

    /** From the start and the end of the partitions. */
    static Samples ofEnds(Cluster cluster, Snapshot snapshot, boolean uncommitted) {
        List<Place> partitions = spread(
                snapshot, partition -> snapshot.partitions().get(partition).readable(uncommitted));
        int records = share(2 * partitions.size());
        List<Place> places = new ArrayList<>();
        for (Place whole : partitions) {
            places.add(whole);
            places.add(new Place(
                    whole.partition, tail(whole.range.within(whole.range.start() + records, Long.MAX_VALUE), records)));
        }
        return read(cluster, snapshot, places, records, uncommitted);
    }

    /** From the end of what was written since an earlier snapshot. */
    static Samples ofGrowth(Cluster cluster, Snapshot before, Snapshot now) {
        List<Place> grown = spread(
                now,
                partition -> now.partitions()
                        .get(partition)
                        .readable(false)
                        .within(
                                partition < before.partitions().size()
                                        ? before.partitions().get(partition).stable()
                                        : 0,
                                Long.MAX_VALUE));
        int records = share(2 * grown.size());
        List<Place> places = grown.stream()
                .map(place -> new Place(place.partition, tail(place.range, records)))
                .toList();
        return read(cluster, now, places, records, false);
    }

    /** From places spread evenly over the partitions. */
    static Samples ofMiddle(Cluster cluster, Snapshot snapshot) {
        List<Place> partitions = spread(
                snapshot, partition -> snapshot.partitions().get(partition).readable(false));
        List<Place> places = new ArrayList<>();
        for (Place whole : partitions) {
            int count = PLACES_BETWEEN / partitions.size();
            long step = Math.max(share(PLACES_BETWEEN), whole.range.span() / count + 1);
            for (long start = whole.range.start(); start < whole.range.end(); start += step) {
                places.add(new Place(whole.partition, whole.range.within(start, start + step)));
            }
        }
        return read(cluster, snapshot, places, share(PLACES_BETWEEN), false);
    }

    void addKey(@Nullable ByteBuffer key) {
        if (key != null && key.hasRemaining()) {
            keys.add(RecordStream.copyOf(key));
        }
    }

    void addValue(@Nullable ByteBuffer value) {
        if (value != null && value.hasRemaining()) {
            values.add(RecordStream.copyOf(value));
        }
    }

    /** Few enough to keep, and to go through for each statement. Of keys and of values, those that are more remain. */
    Samples examples(Samples kept) {
        return new Samples(fewOf(keys, kept.keys), fewOf(values, kept.values));
    }

    private static List<byte[]> fewOf(List<byte[]> records, List<byte[]> kept) {
        List<byte[]> few = new ArrayList<>();
        int count = Math.min(records.size(), EXAMPLES);
        long bytes = 0;
        for (int index = 0; index < count && bytes < EXAMPLE_BYTES; index++) {
            byte[] record = records.get((int) ((long) index * records.size() / count));
            few.add(record);
            bytes += record.length;
        }
        return few.size() > kept.size() ? few : kept;
    }

    boolean isEmpty() {
        return keys.isEmpty() && values.isEmpty();
    }

    private static int share(int places) {
        return Math.max(MIN_RECORDS_OF_A_PLACE, RECORDS / Math.max(1, places));
    }

    private static OffsetRange tail(OffsetRange range, int records) {
        return range.within(range.end() - records, range.end());
    }

    /** The partitions whose range is not empty, or an even choice of them. */
    private static List<Place> spread(Snapshot snapshot, Function<Integer, OffsetRange> ranges) {
        List<Place> all = IntStream.range(0, snapshot.partitions().size())
                .mapToObj(partition -> new Place(partition, ranges.apply(partition)))
                .filter(place -> !place.range.isEmpty())
                .toList();
        int count = Math.min(all.size(), MAX_PARTITIONS);
        return IntStream.range(0, count)
                .mapToObj(index -> all.get(index * all.size() / count))
                .toList();
    }

    private static Samples read(
            Cluster cluster, Snapshot snapshot, List<Place> places, int records, boolean uncommitted) {
        List<Place> filled =
                places.stream().filter(place -> !place.range.isEmpty()).toList();
        Samples all = new Samples();
        for (List<Place> wave : Lists.partition(filled, PARALLELISM)) {
            // Each place gives one record at least, so huge records can pass the budget before all places are read.
            if (all.bytes() > 2L * BYTES) {
                break;
            }
            for (Samples some : cluster.inParallel(wave, PARALLELISM, place -> {
                try (RecordStream stream = new RecordStream(
                        cluster,
                        snapshot.topic(),
                        place.partition,
                        List.of(place.range).iterator(),
                        new ReadMode(false, uncommitted))) {
                    return take(stream, records, BYTES / filled.size());
                }
            })) {
                all.keys.addAll(some.keys);
                all.values.addAll(some.values);
            }
        }
        return all;
    }

    private long bytes() {
        return Stream.concat(keys.stream(), values.stream())
                .mapToLong(bytes -> bytes.length)
                .sum();
    }

    private static Samples take(RecordStream stream, int maxRecords, long maxBytes) {
        Samples samples = new Samples();
        long began = System.nanoTime();
        int count = 0;
        long bytes = 0;
        try {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records;
            while (System.nanoTime() - began < PATIENCE.toNanos() && (records = stream.next()) != null) {
                for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
                    samples.addKey(record.key());
                    samples.addValue(record.value());
                    bytes += RecordStream.sizeOf(record);
                    if (++count == maxRecords || bytes >= maxBytes) {
                        return samples;
                    }
                }
            }
        } catch (SluiceException e) {
            // Retention may take the start of the log at any time, and a sample can do without it.
            if (e.code() != ErrorCode.DATA_LOST) {
                throw e;
            }
        }
        return samples;
    }
}
