package io.sluice.kafka;

import static io.sluice.sandbox.RegistrySandbox.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.sandbox.RegistrySandbox;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class SchemaInsertTest extends RegistryTestBase {
    private static final String ORDER = recordOf("Order", "{'name':'n','type':'long'}");

    private KafkaSource writableWithRegistry(String entry) {
        return writable(entry, "schema-registry: {url: '" + registry.url() + "'}");
    }

    @Test
    void theFirstRecordsFollowSchemasThatWereRegisteredAfterTheTopicWasSeen() {
        kafka.createTopic(topic, 1);
        KafkaSource source = writableWithRegistry("{}");
        assertThat(count(table(source))).isZero();
        int valueId = register(RegistrySandbox.Type.AVRO, ORDER);
        int keyId = registry.register(topic + "-key", RegistrySandbox.Type.AVRO, json("'long'"));
        assertThat(source.writeTarget(topic)).isSameAs(source.writeTarget(topic));

        failure(ErrorCode.BAD_RECORD, () -> insert(source, "_value", row("{\"n\":1}")));
        insert(source, "n", row(1L));
        insert(source, "_key n", row(5L, 2L));

        assertThat(committed())
                .map(ConsumerRecord::value)
                .containsExactly(frame(valueId, bare(ORDER, "{'n':1}")), frame(valueId, bare(ORDER, "{'n':2}")));
        assertThat(committed().get(1).key()).isEqualTo(frame(keyId, bare("'long'", "5")));
        assertThat(rows(table(source), "_key", "n")).isEqualTo("[[null, 1], [5, 2]]");
    }

    @Test
    void protobufGoesOutAsTheTopicHasIt() {
        String messages = "message Order { int64 n = 1; }";
        createWith(protobuf(messages, "00 08 01"));
        insert(writableWithRegistry("{}"), "n", row(2L));
        assertThat(committed().get(1).value()).isEqualTo(protobuf(messages, "00 08 02"));
    }

    @Test
    void aTopicWithoutASubjectIsPlainJsonUnlessItsFormatNeedsOne() {
        kafka.createTopic(topic, 1);
        KafkaSource avro = writableWithRegistry("{format: avro, columns: [{name: n, type: BIGINT}]}");
        assertThat(failure(ErrorCode.UNKNOWN_OBJECT, () -> insert(avro, "n", row(1L))))
                .contains(topic + "-value");
        insert(writableWithRegistry(NUMBERED), "n", row(1L));
        assertThat(values()).containsExactly("{\"n\":1}");
    }
}
