package io.sluice.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sluice.api.ErrorCode;
import io.sluice.api.SourceFactory;
import io.sluice.api.Table;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceTest extends BrokerTestBase {
    @Test
    void isFoundAsAService() {
        assertThat(ServiceLoader.load(SourceFactory.class))
                .extracting(SourceFactory::type)
                .contains("kafka");
    }

    @Test
    void listsTopicsUnderTheirExactNamesAsThePatternsAllow() {
        String dotted = topic + ".eu.order-lines.v2";
        String upper = topic + ".EU.order-lines.v2".toUpperCase(Locale.ROOT);
        for (String name : List.of(dotted, upper, topic + ".secret", topic + "Xother")) {
            kafka.createTopic(name, 1);
        }
        kafka.produce(dotted, "{\"n\":1}");
        KafkaSource source = source(
                "include: ['" + topic + ".*']", "exclude: ['*secre?']", "tables: {lines: {topic: " + dotted + "}}");
        assertThat(source.tableNames()).containsExactlyInAnyOrder(dotted, upper, "lines");
        assertThat(rows(source.table(dotted).orElseThrow(), "n")).isEqualTo("[[1]]");
        assertThat(rows(source.table("lines").orElseThrow(), "n")).isEqualTo("[[1]]");
        assertThat(count(source.table(upper).orElseThrow())).isZero();
        assertThat(source.table(topic + ".secret")).isEmpty();
        assertThat(rows(source.systemTables().get("partitions"), "topic")).doesNotContain("secret");
    }

    @Test
    void neverCreatesATopic() {
        KafkaSource source = source("include: [" + topic + "]", "tables: {" + topic + ": {}}");
        assertThat(failure(ErrorCode.UNKNOWN_TABLE, () -> table(source))).contains(topic, "no such topic");
        assertThat(source.check()).singleElement().asString().contains(topic, "no such topic");
        create("{\"n\":1}");
        Table table = table(source);
        get(kafka.admin().deleteTopics(List.of(topic)).all());
        eventually(() -> !get(kafka.admin().listTopics().names()).contains(topic));
        assertThat(failure(ErrorCode.UNKNOWN_TABLE, () -> count(table))).contains(topic);
        assertThat(get(kafka.admin().listTopics().names())).doesNotContain(topic);
    }

    @Test
    void namesItselfToAClusterAndSaysThatItDoesNotAnswer() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            KafkaSource source = sourceAt(address, "timeout: PT0.3S");
            assertThat(failure(ErrorCode.SOURCE_UNAVAILABLE, source::tableNames))
                    .contains(address, "did not answer");
            assertThat(source.check()).singleElement().asString().contains(address, "did not answer");
            try (Socket first = silent.accept()) {
                assertThat(first.getInputStream().readNBytes(40))
                        .asString(ISO_8859_1)
                        .contains("sluice-kafka");
            }
        }
    }

    @Test
    void capsTheBytesASecond() {
        create();
        for (int batch = 0; batch < 4; batch++) {
            kafka.produce(topic, Collections.nCopies(50, "x".repeat(1000)).toArray(String[]::new));
        }
        long began = System.nanoTime();
        // The sample and the scan each read 200,000 bytes, and only the last fetch is not paid for.
        assertThat(count(table(source("max-bytes-per-second: 400000")))).isEqualTo(200);
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(800));
    }

    @Test
    void keepsCredentialsOutOfMessages() {
        String properties =
                "properties: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: 'Module required password=my hunter2;'}";
        assertThat(failure(ErrorCode.INVALID_CONFIGURATION, source(properties)::tableNames))
                .contains("JAAS")
                .doesNotContain("hunter2");
        assertThat(configuration("bootstrap-servers: b\n" + properties).toString())
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            properties: {group.id: g} | joins no group
            include: [a/b] | a pattern
            max-bytes-per-second: 0 | above 0
            tables: {t: {format: xml}} | must be one of json
            tables: {t: {mode: newest}} | log, latest
            tables: {t: {format: text, envelope: debezium}} | has no fields
            tables: {t: {columns: [{name: a}]}} | needs a type
            tables: {t: {key: {format: binary}}} | needs a type
            tables: {t: {key: {format: binary, type: DATE}}} | a binary number is
            tables: {t: {key: {type: BIGINT}}} | needs a format
            """)
    void refusesBadConfigurationWithTheReason(String yaml, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> configuration("bootstrap-servers: b\n" + yaml))
                .withMessageContaining(reason);
    }
}
