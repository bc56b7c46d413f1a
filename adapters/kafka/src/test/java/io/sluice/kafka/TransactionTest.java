package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.ErrorCode;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.Writing;
import io.sluice.conformance.TestContext;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;

class TransactionTest extends WritingTestBase {
    /** Enough for the producer to send them without waiting for more. */
    private static final List<List<Object>> MANY =
            IntStream.range(0, 20_000).mapToObj(n -> row((long) n)).toList();

    private long heldBack(KafkaSource source) {
        return source.cluster.snapshot(topic).partitions().get(0).heldBack();
    }

    @Test
    void twoTopicsGetAllOrNothing() {
        String other = topic + "-other";
        createNumbered(1);
        kafka.createTopic(other, 1);
        KafkaSource source = source("writable: true");
        for (boolean commits : List.of(false, true)) {
            try (Writing writing = source.startWriting(new TestContext())) {
                write(writing, inserting(source, "n"), MANY);
                write(writing, request(source.writeTarget(other), WriteKind.INSERT, "_value"), List.of(row("x")));
                eventually(() -> heldBack(source) > 0);
                if (commits) {
                    assertThat(committed()).hasSize(1);
                    writing.commit();
                }
                assertThat(writing.rowsWritten()).isEqualTo(commits ? MANY.size() + 1 : 0);
            }
            eventually(() -> heldBack(source) == 0);
        }
        assertThat(committed()).hasSize(1 + MANY.size());
        assertThat(consume(topic, "read_uncommitted")).hasSizeGreaterThan(1 + MANY.size());
        assertThat(consume(other, "read_committed")).hasSize(1);
    }

    @Test
    void eachWriterSeesItsRowAtOnceAndIdsAreUsedAgain() {
        kafka.createTopic(topic, 2);
        KafkaSource source = writable(NUMBERED, "transactional-id-prefix: " + topic);
        IntStream.range(0, 3)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> {
                            for (long n = writer * 100L; n < writer * 100L + 15; n++) {
                                assertThat(insert(source, "n", row(n)).warnings())
                                        .isEmpty();
                                assertThat(rows(table(source), "n")).contains("[" + n + "]");
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(committed()).hasSize(45);
        assertThat(get(kafka.admin().listTransactions().all()))
                .map(TransactionListing::transactionalId)
                .filteredOn(id -> id.startsWith(topic))
                .hasSizeBetween(1, 3);
    }

    @Test
    void anotherOpenTransactionGivesAWarningAndNoHang() {
        createNumbered(1);
        KafkaSource source = writable(NUMBERED);
        try (KafkaProducer<byte[], byte[]> other = transactional()) {
            begin(other, "{\"n\":9}");
            assertThat(insert(source, "n", row(1L)).warnings())
                    .singleElement()
                    .asString()
                    .contains("another open transaction");
            other.abortTransaction();
        }
        eventually(() -> heldBack(source) == 0);
        assertThat(values()).containsExactly("{\"n\":0}", "{\"n\":1}");
    }

    @Test
    void aStatementThatStallsIsAbortedAtTheLimit() {
        kafka.createTopic(topic, 1);
        KafkaSource source = writable(NUMBERED, "transaction-timeout: PT2S");
        try (Writing writing = source.startWriting(new TestContext())) {
            write(writing, inserting(source, "n"), MANY);
            eventually(() -> heldBack(source) > 0);
            eventually(() -> heldBack(source) == 0);
            assertThat(failure(ErrorCode.LIMIT_EXCEEDED, writing::commit)).contains("2000 ms", "transaction-timeout");
            assertThat(writing.rowsInDoubt()).isZero();
        }
        insert(source, "n", row(-1L));
        assertThat(values()).containsExactly("{\"n\":-1}");
    }

    @Test
    void aCancelAndAShutdownAbort() {
        kafka.createTopic(topic, 1);
        KafkaSource source = writable(NUMBERED);
        TestContext context = new TestContext();
        try (Writing writing = source.startWriting(context)) {
            write(writing, inserting(source, "n"), MANY);
            eventually(() -> heldBack(source) > 0);
            context.cancel();
            failure(ErrorCode.CANCELLED, writing::commit);
        }
        eventually(() -> heldBack(source) == 0);

        KafkaSource stopping = writable(NUMBERED);
        try (Writing writing = stopping.startWriting(new TestContext())) {
            write(writing, inserting(stopping, "n"), MANY);
            eventually(() -> heldBack(source) > 0);
            stopping.close();
            eventually(() -> heldBack(source) == 0);
        }
        assertThat(committed()).isEmpty();
    }

    @Test
    void aDeletedTopicIsNeverMadeAgain() {
        kafka.createTopic(topic, 1);
        KafkaSource source =
                writable(NUMBERED, "timeout: PT1S", "properties: {metadata.max.age.ms: 50, delivery.timeout.ms: 1100}");
        WriteRequest request = inserting(source, "n");
        try (Writing writing = source.startWriting(new TestContext())) {
            write(writing, request, MANY);
            eventually(() -> heldBack(source) > 0);
            deleteTopic();
            assertThat(failure(ErrorCode.DATA_LOST, () -> {
                        write(writing, request, MANY);
                        writing.commit();
                    }))
                    .contains("deleted");
        }
        try (Writing writing = source.startWriting(new TestContext())) {
            failure(ErrorCode.UNKNOWN_TABLE, () -> write(writing, request, MANY));
        }
        assertThat(source.cluster.topicNames()).doesNotContain(topic);
    }

    @Test
    void anIdleProducerLeavesADeletedTopicAloneAndWritesToItsSuccessor() {
        kafka.createTopic(topic, 3);
        KafkaSource source = writable(NUMBERED, "properties: {metadata.max.age.ms: 50}");
        insert(source, "n", row(1L));
        deleteTopic();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
        assertThat(source.cluster.topicNames()).doesNotContain(topic);

        kafka.createTopic(topic, 1);
        insert(source, "n", row(2L));
        assertThat(values()).containsExactly("{\"n\":2}");
    }

    @Test
    void aLimitAboveTheBrokersIsNamed() {
        kafka.createTopic(topic, 1);
        KafkaSource source = writable(NUMBERED, "transaction-timeout: PT1H");
        assertThat(failure(ErrorCode.INVALID_CONFIGURATION, () -> insert(source, "n", row(1L))))
                .contains("transaction.max.timeout.ms");
    }

    private void deleteTopic() {
        get(kafka.admin().deleteTopics(List.of(topic)).all());
        eventually(() -> !get(kafka.admin().listTopics().names()).contains(topic));
    }
}
