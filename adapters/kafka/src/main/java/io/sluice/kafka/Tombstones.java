package io.sluice.kafka;

import static java.util.Objects.requireNonNull;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.scan.QueryContext;
import io.sluice.kafka.client.Snapshot;
import io.sluice.kafka.client.TopicFacts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/**
 * The keys that a DELETE has chosen. Each gets a tombstone in every partition that holds it, or an older record in
 * another partition would take its place. Finding those can take a pass over the log, so keys are collected first.
 */
final class Tombstones {
    private static final int MAX_BYTES = 32 << 20;
    private static final int KEY_OVERHEAD_BYTES = 200;

    private final TopicTable table;
    private final TopicFacts facts;
    private final QueryContext context;
    private final Map<ByteBuffer, BitSet> holders = new LinkedHashMap<>();
    private long bytes;

    Tombstones(TopicTable table, TopicFacts facts, QueryContext context) {
        this.table = table;
        this.facts = facts;
        this.context = context;
    }

    /** @param rows of {@link TopicTarget#identity} */
    void add(Batch rows) {
        BytesVector keys = (BytesVector) rows.column(0);
        LongVector partitions = (LongVector) rows.column(1);
        for (int row = 0; row < rows.size(); row++) {
            holders.computeIfAbsent(ByteBuffer.wrap(keys.getBytes(row)), key -> new BitSet())
                    .set((int) partitions.getLong(row));
            bytes += keys.length(row) + KEY_OVERHEAD_BYTES;
        }
    }

    boolean isFull() {
        return bytes >= MAX_BYTES;
    }

    /** The tombstones of the keys that were added since the last call. */
    List<ProducerRecord<byte[], byte[]>> take() {
        if (!holders.isEmpty() && facts.partitions() > 1 && table.topic.configuration.partitioner() == null) {
            findOtherHolders();
        }
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        holders.forEach((key, partitions) -> {
            byte[] copy = Utils.toArray(key);
            partitions.stream()
                    .forEach(partition -> records.add(new ProducerRecord<>(table.topic.name, partition, copy, null)));
        });
        holders.clear();
        bytes = 0;
        return records;
    }

    private void findOtherHolders() {
        Topic topic = table.topic;
        Scan scan = new Scan(topic, context);
        Snapshot snapshot = topic.cluster.checkedSnapshot(topic.name);
        StateKeeper.Held held = topic.states.hasState(context) ? topic.states.hold(scan, table.layout, snapshot) : null;
        if (held != null) {
            holders.forEach((key, partitions) -> held.view().holdersOf(key).forEach(partitions::set));
            return;
        }
        for (KafkaSplit split : Selection.of(snapshot, false).wholePartitions()) {
            Map<ByteBuffer, Boolean> isLive = new HashMap<>();
            scan.forEach(split, record -> {
                ByteBuffer key = record.key();
                if (key != null && holders.containsKey(key)) {
                    // A fetched key is a view that would keep all of its fetch in memory.
                    isLive.put(ByteBuffer.wrap(Utils.toArray(key)), record.value() != null);
                }
            });
            isLive.forEach((key, live) -> {
                if (live) {
                    requireNonNull(holders.get(key)).set(split.partition());
                }
            });
        }
    }
}
