package io.sluice.kafka;

import static java.util.stream.Collectors.toSet;

import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.Constraint;
import io.sluice.formats.Decoder;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.kafka.NewestByKey.Version;
import io.sluice.kafka.client.OffsetRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Plans a scan of each key's newest live record. A first pass over the keys finds their offsets, and the splits then
 * read only those. Conditions on anything but the key apply to the second pass alone, so that no old version returns.
 */
final class LatestRecords {
    private record Target(OffsetRange range, Roaring64NavigableMap offsets) {}

    private final Scan scan;
    private final Layout layout;
    private final @Nullable Set<ByteBuffer> wantedKeys;

    /** Debezium's last truncate event in each partition. */
    private final Map<Integer, Version> truncates = new ConcurrentHashMap<>();

    LatestRecords(Scan scan, Layout layout, Constraint constraint) {
        this.scan = scan;
        this.layout = layout;
        this.wantedKeys = Selection.keysOf(layout, constraint)
                .map(keys -> keys.stream().map(ByteBuffer::wrap).collect(toSet()))
                .orElse(null);
    }

    /** The newest records of the keys in {@code log}, as far as they lie in {@code wanted}. */
    List<KafkaSplit> splits(Selection log, Selection wanted) {
        int threads = scan.context().parallelism();
        List<KafkaSplit> splits = new ArrayList<>();
        Map<Integer, NavigableMap<Long, Target>> targets = new HashMap<>();
        for (KafkaSplit split : wanted.splitsFor(threads)) {
            Roaring64NavigableMap offsets = new Roaring64NavigableMap();
            splits.add(new KafkaSplit(split.topic(), split.partition(), split.ranges(), offsets));
            split.ranges()
                    .forEach(range -> targets.computeIfAbsent(split.partition(), partition -> new TreeMap<>())
                            .put(range.start(), new Target(range, offsets)));
        }
        if (splits.isEmpty()) {
            return splits;
        }
        try (NewestByKey versions = new NewestByKey()) {
            long keyless = scan
                    .topic()
                    .cluster
                    .inParallel(log.splitsFor(threads), threads, split -> read(split, versions))
                    .stream()
                    .mapToLong(Long::longValue)
                    .sum();
            if (keyless > 0 && wantedKeys == null) {
                scan.context()
                        .warn("The latest records of topic '%s' leave out %d without a key"
                                .formatted(scan.topic().name, keyless));
            }
            versions.forEachNewest(scan.context()::checkCancelled, version -> {
                NavigableMap<Long, Target> ranges = targets.get(version.partition());
                Map.Entry<Long, Target> nearest = ranges == null ? null : ranges.floorEntry(version.offset());
                if (nearest != null
                        && version.offset() < nearest.getValue().range.end()
                        && isLive(version)) {
                    nearest.getValue().offsets.addLong(version.offset());
                }
            });
        }
        return splits.stream().filter(split -> split.span() > 0).toList();
    }

    private boolean isLive(Version version) {
        return version.live()
                && (truncates.isEmpty()
                        || truncates.values().stream().noneMatch(truncate -> truncate.supersedes(version)));
    }

    /** Returns the number of records that have no key. */
    private long read(KafkaSplit split, NewestByKey versions) {
        NewestByKey.Writer writer = versions.writer();
        Decoder operations = layout.value.columns().contains(DebeziumJsonFormat.OPERATION)
                ? layout.value.decoder(List.of(DebeziumJsonFormat.OPERATION))
                : null;
        long[] keyless = {0};
        scan.forEach(split, record -> {
            ByteBuffer key = record.key();
            ByteBuffer value = record.value();
            if (key != null && wantedKeys != null && !wantedKeys.contains(key) && operations == null) {
                return;
            }
            String operation = operations == null || value == null ? "" : operationOf(value, operations);
            Version version = new Version(
                    record.partition(), record.offset(), record.timestamp(), value != null && !operation.equals("d"));
            if (operation.equals("t")) {
                truncates.merge(record.partition(), version, Version::newer);
            } else if (key == null) {
                keyless[0]++;
            } else if (wantedKeys == null || wantedKeys.contains(key)) {
                writer.add(key, version);
            }
        });
        return keyless[0];
    }

    /** A value that cannot be read has no operation. It stays, and is a bad record in the second pass. */
    private static String operationOf(ByteBuffer value, Decoder decoder) {
        BytesVector.Builder operation = new BytesVector.Builder(DebeziumJsonFormat.OPERATION.type(), 1);
        int start = value.arrayOffset() + value.position();
        var unused = decoder.decode(value.array(), start, start + value.remaining(), new VectorBuilder[] {operation});
        return operation.build().getText(0);
    }
}
