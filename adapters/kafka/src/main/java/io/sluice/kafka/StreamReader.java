package io.sluice.kafka;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.kafka.client.LogFollower;
import io.sluice.kafka.client.RecordStream;
import io.sluice.kafka.client.TopicId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Cuts the records of a stream into batches. It never waits for more records to fill one. */
final class StreamReader implements SplitReader {
    private final QueryContext context;
    private final TopicId topic;
    private final List<DataType> types;
    private final BatchDecoder decoder;
    private final Sieve sieve;
    private final LogFollower follower;
    private List<ConsumerRecord<ByteBuffer, ByteBuffer>> fetched = List.of();
    private int position;

    StreamReader(TopicTable table, FollowedLog log, ScanRequest request, QueryContext context) {
        this.context = context;
        this.topic = log.topic();
        this.types = Lists.transform(request.columns(), Column::type);
        this.decoder = new BatchDecoder(table, request.columns(), context);
        this.sieve = new Sieve(table, request, context);
        this.follower = log.open(new Scan(table.topic, context));
    }

    @Override
    public @Nullable Batch next() {
        if (position == fetched.size()) {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records = follower.next();
            if (records == null) {
                return null;
            }
            fetched = records;
            position = 0;
        }
        int first = position;
        int end = Math.min(fetched.size(), first + decoder.maxRows());
        long bytes = 0;
        while (position < end && bytes < Batch.TARGET_BYTES) {
            bytes += RecordStream.sizeOf(fetched.get(position++));
        }
        context.countRead(position - first, bytes);
        return first == position ? Batch.EMPTY : decode(fetched.subList(first, position));
    }

    /** One batch for all partitions, since a lookup join goes to its store once for each batch. */
    private Batch decode(List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        List<Batch> batches = new ArrayList<>();
        Multimaps.asMap(Multimaps.index(records, ConsumerRecord::partition)).forEach((partition, some) -> {
            KafkaSplit split = new KafkaSplit(topic, partition, List.of(), null);
            batches.add(decoder.decode(split, sieve.keep(split, some)));
        });
        return Batch.concatenate(types, batches);
    }

    @Override
    public void close() {
        follower.close();
    }
}
