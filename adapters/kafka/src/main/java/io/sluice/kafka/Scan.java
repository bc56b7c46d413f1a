package io.sluice.kafka;

import io.sluice.api.scan.QueryContext;
import io.sluice.kafka.client.ReadMode;
import io.sluice.kafka.client.RecordStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads a topic's records for one query. */
record Scan(Topic topic, QueryContext context) {
    /** Up to this many records come sooner in small fetches. */
    private static final long FEW_RECORDS = 1024;

    RecordStream open(KafkaSplit split, long maxRecords) {
        boolean bulk = Math.min(split.span(), maxRecords) > FEW_RECORDS && !topic.hasLargeRecords();
        return new RecordStream(
                topic.cluster,
                split.topic(),
                split.partition(),
                split.wanted(),
                new ReadMode(bulk, context.readsUncommitted()));
    }

    /** Visits the records of a split, for planning that has to look at them. */
    void forEach(KafkaSplit split, Consumer<ConsumerRecord<ByteBuffer, ByteBuffer>> visitor) {
        try (RecordStream stream = open(split, Long.MAX_VALUE)) {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records;
            while ((records = stream.next()) != null) {
                context.checkCancelled();
                context.countRead(
                        records.size(),
                        records.stream().mapToLong(RecordStream::sizeOf).sum());
                records.forEach(visitor);
            }
        }
    }
}
