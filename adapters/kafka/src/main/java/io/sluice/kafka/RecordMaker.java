package io.sluice.kafka;

import static java.util.Objects.requireNonNull;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.formats.Destination;
import io.sluice.formats.Encoder;
import io.sluice.kafka.client.TopicFacts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one INSERT into records, for one thread. */
final class RecordMaker {
    private static final String MAX_AGE = TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG;
    private static final String MAX_LEAD = TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG;

    private final TopicTarget target;
    private final TopicFacts facts;
    private final TableConfiguration configuration;
    private final Partitioner partitioner;
    private final boolean needsKey;
    private final long maxAgeMillis;
    private final long maxLeadMillis;
    private final Map<Metadata, Integer> places = new EnumMap<>(Metadata.class);
    private final List<Integer> fieldPlaces = new ArrayList<>();
    private final @Nullable Encoder keyEncoder;
    private final Encoder valueEncoder;
    private final RawCheck rawKeys;

    RecordMaker(TopicTarget target, List<Column> columns, TopicFacts facts) {
        this.target = target;
        this.facts = facts;
        this.configuration = target.table.topic.configuration;
        this.partitioner = configuration.partitioner() == null
                ? Partitioner.MURMUR2
                : Partitioner.named(configuration.partitioner());
        this.needsKey = target.needsKey(facts);
        this.maxAgeMillis = facts.limit(MAX_AGE);
        this.maxLeadMillis = facts.limit(MAX_LEAD);
        Topic topic = target.table.topic;
        Layout layout = target.table.layout;
        List<Column> fields = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            Column field = layout.fieldOf(columns.get(index));
            if (field == null) {
                places.put(requireNonNull(layout.metadataOf(columns.get(index).name())), index);
            } else {
                fields.add(field);
                fieldPlaces.add(index);
            }
        }
        this.keyEncoder = places.containsKey(Metadata.KEY)
                ? layout.key
                        .forWriting(new Destination(topic.name + "-key", topic.examples()::keys))
                        .encoder(layout.key.columns())
                : null;
        this.rawKeys = RawCheck.ofKeys(target);
        Integer payload = places.getOrDefault(Metadata.VALUE, places.get(Metadata.VALUE_BYTES));
        if (payload == null) {
            this.valueEncoder = layout.value
                    .forWriting(new Destination(topic.name + "-value", topic.examples()::values))
                    .encoder(fields);
        } else {
            RawCheck rawValues = RawCheck.ofValues(target);
            fieldPlaces.add(payload);
            this.valueEncoder = (vectors, row) -> rawValues.checked(((BytesVector) vectors.get(0)).getBytes(row));
        }
    }

    List<ProducerRecord<byte[], byte[]>> recordsOf(Batch rows) {
        List<Vector> fields = fieldPlaces.stream().map(rows::column).toList();
        Vector keys = vectorOf(keyEncoder == null ? Metadata.KEY_BYTES : Metadata.KEY, rows);
        List<Vector> keyColumns = keys == null ? List.of() : List.of(keys);
        Vector payloads = vectorOf(places.containsKey(Metadata.VALUE) ? Metadata.VALUE : Metadata.VALUE_BYTES, rows);
        LongVector partitions = (LongVector) vectorOf(Metadata.PARTITION, rows);
        LongVector times = (LongVector) vectorOf(Metadata.TIMESTAMP, rows);
        ListVector headers = (ListVector) vectorOf(Metadata.HEADERS, rows);
        LongVector tombstones = (LongVector) vectorOf(Metadata.TOMBSTONE, rows);
        String topic = facts.topic().name();
        long now = System.currentTimeMillis();
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = keyOf(keyColumns, row);
            boolean isTombstone = tombstones != null && !tombstones.isNull(row) && tombstones.getLong(row) != 0;
            if (isTombstone) {
                checkTombstone(key, fields, row);
            }
            records.add(new ProducerRecord<>(
                    topic,
                    partitionOf(key, partitions, row),
                    times == null || times.isNull(row) ? null : checkedTime(times.getLong(row), now),
                    key,
                    isTombstone || (payloads != null && payloads.isNull(row)) ? null : valueEncoder.encode(fields, row),
                    headers == null || headers.isNull(row) ? null : headersOf(headers, row)));
        }
        return records;
    }

    private void checkTombstone(byte @Nullable [] key, List<Vector> payload, int row) {
        if (key == null) {
            throw target.failure(ErrorCode.NULL_NOT_ALLOWED, "a row whose _tombstone is TRUE needs a _key");
        }
        if (!payload.stream().allMatch(values -> values.isNull(row))) {
            throw target.failure(
                    ErrorCode.INVALID_ARGUMENT,
                    "a row whose _tombstone is TRUE has no payload, so its fields must be NULL");
        }
    }

    private @Nullable Vector vectorOf(Metadata part, Batch rows) {
        Integer place = places.get(part);
        return place == null ? null : rows.column(place);
    }

    private byte @Nullable [] keyOf(List<Vector> columns, int row) {
        if (columns.isEmpty() || columns.get(0).isNull(row)) {
            if (needsKey) {
                throw target.missingKey();
            }
            return null;
        }
        return keyEncoder == null
                ? rawKeys.checked(((BytesVector) columns.get(0)).getBytes(row))
                : keyEncoder.encode(columns, row);
    }

    /** Keys are placed here, since a pooled producer may not know yet that the topic has more partitions. */
    private @Nullable Integer partitionOf(byte @Nullable [] key, @Nullable LongVector given, int row) {
        int count = facts.partitions();
        if (given == null || given.isNull(row)) {
            return key == null ? null : partitioner.partitionOf(key, count);
        }
        int partition = (int) given.getLong(row);
        if (partition < 0 || partition >= count) {
            throw target.failure(
                    ErrorCode.OUT_OF_RANGE,
                    "_partition is %d, but its partitions are 0 to %d".formatted(partition, count - 1));
        }
        if (key != null && configuration.partitioner() != null && !partitioner.allows(key, partition, count)) {
            throw target.failure(
                    ErrorCode.INVALID_ARGUMENT,
                    "_partition is %d, but the table's partitioner puts that key in %d, and queries would look only there"
                            .formatted(partition, partitioner.partitionOf(key, count)));
        }
        return partition;
    }

    /** Times within half of the skew from the clock are within the skew from each other, whoever writes them. */
    private long checkedTime(long time, long now) {
        if (time < 0) {
            throw target.failure(ErrorCode.OUT_OF_RANGE, "a _timestamp cannot be before 1970");
        }
        if (time < now ? now - time > maxAgeMillis : time - now > maxLeadMillis) {
            throw target.failure(
                    ErrorCode.OUT_OF_RANGE,
                    "a _timestamp is further from now than the topic's %s of %d allows"
                            .formatted(time < now ? MAX_AGE : MAX_LEAD, time < now ? maxAgeMillis : maxLeadMillis));
        }
        Duration skew = configuration.maxTimestampSkew();
        if (skew != null && Math.abs(time - now) > skew.toMillis() / 2) {
            throw target.failure(
                    ErrorCode.OUT_OF_RANGE,
                    "a _timestamp must be within %d ms of now, half of the table's max-timestamp-skew, or queries by time could miss records"
                            .formatted(skew.toMillis() / 2));
        }
        return time;
    }

    private List<Header> headersOf(ListVector lists, int row) {
        RowVector entries = (RowVector) lists.child(0);
        BytesVector names = (BytesVector) entries.field(0);
        BytesVector values = (BytesVector) entries.field(1);
        List<Header> headers = new ArrayList<>();
        for (int entry = lists.start(row); entry < lists.end(row); entry++) {
            if (entries.isNull(entry) || names.isNull(entry)) {
                throw target.failure(ErrorCode.NULL_NOT_ALLOWED, "each entry of _headers needs a key");
            }
            headers.add(new RecordHeader(names.getText(entry), values.isNull(entry) ? null : values.getBytes(entry)));
        }
        return headers;
    }
}
