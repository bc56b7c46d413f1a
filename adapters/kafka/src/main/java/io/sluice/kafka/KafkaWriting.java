package io.sluice.kafka;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.Writing;
import io.sluice.kafka.client.ProducerPool;
import io.sluice.kafka.client.TopicFacts;
import io.sluice.kafka.client.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Writes to the topics of one cluster in one transaction, which opens at the first record. */
final class KafkaWriting implements Writing {
    /** The request that the last rows came with, and what makes its records. */
    private record Step(
            WriteRequest request,
            TopicFacts facts,
            @Nullable RecordMaker maker,
            @Nullable Tombstones tombstones) {}

    private static final int LEARNED_RECORDS = 2000;
    private static final int LEARNED_BYTES = 4 << 20;

    private final ProducerPool producers;
    private final QueryContext context;
    private final Map<String, TopicFacts> factsByTopic = new HashMap<>();
    /** The first values that can need wider columns, so that the next query has those without sampling. */
    private final Map<TopicTable, Samples> toLearn = new HashMap<>();

    private long learnedBytes;
    private @Nullable Step step;
    private @Nullable Transaction transaction;
    private long rowsTaken;
    private long rowsWritten;
    private long rowsInDoubt;

    KafkaWriting(ProducerPool producers, QueryContext context) {
        this.producers = producers;
        this.context = context;
    }

    @Override
    public boolean isAtomic() {
        return true;
    }

    @Override
    public void write(WriteRequest request, Batch rows) {
        if (rows.size() == 0) {
            return;
        }
        Step current = step;
        if (current == null || !current.request.equals(request)) {
            sendTombstones();
            current = start(request);
            step = current;
        }
        if (current.maker != null) {
            List<ProducerRecord<byte[], byte[]>> records = current.maker.recordsOf(rows);
            note((TopicTarget) request.target(), records);
            send(current.facts, records);
        } else if (current.tombstones != null) {
            current.tombstones.add(rows);
            if (current.tombstones.isFull()) {
                sendTombstones();
            }
        }
        rowsTaken += rows.size();
    }

    private void note(TopicTarget target, List<ProducerRecord<byte[], byte[]>> records) {
        if (!target.takesMoreThanItReads) {
            return;
        }
        List<byte[]> values =
                toLearn.computeIfAbsent(target.table, table -> new Samples()).values();
        for (ProducerRecord<byte[], byte[]> record : records) {
            if (values.size() >= LEARNED_RECORDS || learnedBytes >= LEARNED_BYTES) {
                return;
            }
            byte[] value = record.value();
            if (value != null && value.length > 0) {
                values.add(value);
                learnedBytes += value.length;
            }
        }
    }

    private Step start(WriteRequest request) {
        TopicTarget target = (TopicTarget) request.target();
        Topic topic = target.table.topic;
        TopicFacts facts = factsByTopic.computeIfAbsent(topic.name, name -> TopicFacts.of(topic.cluster, name));
        if (!facts.topic().equals(target.table.topicId)
                && !topic.renew(facts.topic()).columns().equals(target.table.columns())) {
            throw target.failure(
                    ErrorCode.DATA_LOST, "it was deleted and made again with other columns. Run the statement again");
        }
        target.check(request.kind(), request.columns(), facts);
        return request.kind() == WriteKind.DELETE
                ? new Step(request, facts, null, new Tombstones(target.table, facts, context))
                : new Step(request, facts, new RecordMaker(target, request.columns(), facts), null);
    }

    private void sendTombstones() {
        if (step != null && step.tombstones != null) {
            send(step.facts, step.tombstones.take());
        }
    }

    private void send(TopicFacts facts, List<ProducerRecord<byte[], byte[]>> records) {
        if (records.isEmpty()) {
            return;
        }
        if (transaction == null) {
            transaction = producers.begin(facts.topic(), context);
        }
        transaction.send(facts, records);
    }

    @Override
    public void commit() {
        sendTombstones();
        toLearn.forEach((table, samples) -> table.topic.learn(table.topicId, samples));
        try {
            if (transaction != null) {
                transaction.commit();
            }
            rowsWritten = rowsTaken;
        } catch (SluiceException e) {
            rowsInDoubt = e.code() == ErrorCode.OUTCOME_UNKNOWN ? rowsTaken : 0;
            throw e;
        }
    }

    @Override
    public long rowsWritten() {
        return rowsWritten;
    }

    @Override
    public long rowsInDoubt() {
        return rowsInDoubt;
    }

    @Override
    public void close() {
        if (transaction != null) {
            transaction.close();
        }
    }
}
