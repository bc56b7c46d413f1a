package io.sluice.kafka;

import io.sluice.kafka.NewestByKey.Version;
import io.sluice.kafka.client.OffsetRange;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * One version of a key, not decoded. Once a {@link LatestState} has it, only its links change, and only by offsets
 * that the state's readers do not look at. So they need no lock.
 */
final class KeptRecord {
    /** This object, its array's header, and its places in a table and a chunk. */
    private static final int OVERHEAD_BYTES = 128;

    private static final int HEADER_OVERHEAD_BYTES = 112;
    private static final Header[] NO_HEADERS = {};

    /** The last version in each partition of a key that is in several. */
    static final class Rivals {
        private volatile List<KeptRecord> last = List.of();

        private void put(KeptRecord record) {
            last = Stream.concat(last.stream().filter(other -> other.partition != record.partition), Stream.of(record))
                    .toList();
        }

        /** Each partition's last version within the log. */
        Stream<KeptRecord> within(List<OffsetRange> log) {
            return last.stream().map(record -> record.lastWithin(log)).filter(Objects::nonNull);
        }
    }

    final int partition;
    final int hash;
    long offset;
    long timestamp;
    boolean live;

    /** The key and then the value, with some room for the next version. */
    private byte[] data;

    private final int keyLength;

    /** Negative for a tombstone. */
    private int valueLength;

    private Header[] headers = NO_HEADERS;

    private @Nullable KeptRecord previous;

    /** The offset of the key's next version in this partition, or 0. */
    private volatile long replacedAt;

    private volatile @Nullable Rivals rivals;

    KeptRecord(ConsumerRecord<ByteBuffer, ByteBuffer> record, ByteBuffer key, int hash, boolean live) {
        this.partition = record.partition();
        this.hash = hash;
        this.keyLength = key.remaining();
        this.data = new byte[roomFor(keyLength + (live ? record.value().remaining() : 0))];
        key.get(key.position(), data, 0, keyLength);
        overwrite(record, live);
    }

    /** A copy without links. */
    KeptRecord(KeptRecord other) {
        this.partition = other.partition;
        this.hash = other.hash;
        this.offset = other.offset;
        this.timestamp = other.timestamp;
        this.live = other.live;
        this.data = other.data;
        this.keyLength = other.keyLength;
        this.valueLength = other.valueLength;
        this.headers = other.headers;
    }

    /** Becomes a later version of its key. Most records of a log are soon replaced, so they get no object. */
    void overwrite(ConsumerRecord<ByteBuffer, ByteBuffer> record, boolean keepsKey) {
        ByteBuffer value = record.value();
        offset = record.offset();
        timestamp = record.timestamp();
        live = keepsKey;
        valueLength = value == null ? -1 : keepsKey ? value.remaining() : 0;
        int length = keyLength + Math.max(0, valueLength);
        if (length > data.length || roomFor(length) < data.length / 2) {
            data = Arrays.copyOf(data, roomFor(length));
        }
        if (valueLength > 0) {
            value.get(value.position(), data, keyLength, valueLength);
        }
        Header[] fetched = record.headers().toArray();
        if (fetched.length > 0 || headers.length > 0) {
            // A fetched header holds on to the whole fetch.
            headers = Arrays.stream(fetched)
                    .map(header -> new RecordHeader(header.key(), header.value()))
                    .toArray(Header[]::new);
        }
    }

    private static int roomFor(int length) {
        return (length + 15) & ~7;
    }

    long retainedBytes() {
        long bytes = OVERHEAD_BYTES + (long) data.length;
        for (Header header : headers) {
            bytes += HEADER_OVERHEAD_BYTES
                    + header.key().length()
                    + (header.value() == null ? 0L : header.value().length);
        }
        return bytes;
    }

    /** Reads both ends of its bytes. */
    int touch() {
        return data[0] + data[data.length - 1];
    }

    ByteBuffer key() {
        return ByteBuffer.wrap(data, 0, keyLength);
    }

    boolean hasKey(byte[] bytes, int start, int length) {
        return Arrays.equals(data, 0, keyLength, bytes, start, start + length);
    }

    /** Of a live version. */
    ByteBuffer value() {
        return ByteBuffer.wrap(data, keyLength, valueLength);
    }

    boolean isTombstone() {
        return valueLength < 0;
    }

    Version version() {
        return new Version(partition, offset, timestamp, live);
    }

    @Nullable Rivals rivals() {
        return rivals;
    }

    /**
     * Joins the versions of its key, as the last of its partition. Returns the version that it replaces there.
     *
     * @param known the version of the key that joined last
     */
    @Nullable KeptRecord follow(KeptRecord known) {
        Rivals all = known.rivals;
        if (all == null && known.partition != partition) {
            all = new Rivals();
            all.put(known);
            for (KeptRecord earlier = known; earlier != null; earlier = earlier.previous) {
                earlier.rivals = all;
            }
        }
        KeptRecord replaced = all == null
                ? known
                : all.last.stream()
                        .filter(last -> last.partition == partition)
                        .findAny()
                        .orElse(null);
        previous = replaced;
        if (replaced != null) {
            replaced.replacedAt = offset;
        }
        if (all != null) {
            rivals = all;
            all.put(this);
        }
        return replaced;
    }

    boolean isReplacedBefore(long end) {
        long next = replacedAt;
        return next != 0 && next < end;
    }

    /** The key's newest version within the log, given the last version of a partition or one that is last in the log. */
    @Nullable KeptRecord newestWithin(List<OffsetRange> log) {
        Rivals all = rivals;
        return all == null
                ? lastWithin(log)
                : all.within(log)
                        .reduce((first, second) -> second.version().supersedes(first.version()) ? second : first)
                        .orElse(null);
    }

    private @Nullable KeptRecord lastWithin(List<OffsetRange> log) {
        OffsetRange range = log.get(partition);
        KeptRecord record = this;
        while (record != null && record.offset >= range.end()) {
            record = record.previous;
        }
        return record != null && record.offset >= range.start() ? record : null;
    }

    /** Of a live version. */
    ConsumerRecord<ByteBuffer, ByteBuffer> asFetched(String topic) {
        return new ConsumerRecord<>(
                topic,
                partition,
                offset,
                timestamp,
                TimestampType.NO_TIMESTAMP_TYPE,
                keyLength,
                valueLength,
                key(),
                value(),
                new RecordHeaders(headers),
                Optional.empty());
    }

    /** The key's last version within the log, of each partition that has one. */
    Stream<KeptRecord> lastOfEachPartition(List<OffsetRange> log) {
        Rivals others = rivals;
        return others == null ? Stream.ofNullable(lastWithin(log)) : others.within(log);
    }
}
