package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.sandbox.RegistrySandbox;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest extends RegistryTestBase {
    @Test
    void triesEachDeclaredTableOnASample(@TempDir Path directory) throws Exception {
        kafka.createTopic(topic, 1);
        produce(record(0, 1, "k", "{\"v\":\"secret\"}"), record(0, 1, "k", "{\"v\":\"1\"}"));
        Path schema = Files.writeString(directory.resolve("r.avsc"), recordOf("R", "{'name':'n','type':'long'}"));

        assertThat(registered("{columns: [{name: v, type: VARCHAR}], mode: latest}")
                        .check())
                .isEmpty();
        assertThat(registered("{columns: [{name: v, type: BIGINT}]}").check())
                .singleElement()
                .asString()
                .contains(topic, "1 of 2 sampled values", "'v'", "BIGINT")
                .doesNotContain("secret");
        assertThat(registered("{key: {format: text, type: BIGINT}}").check())
                .singleElement()
                .asString()
                .contains("2 of 2 sampled keys");
        assertThat(registered("{schema-file: '" + schema + "'}").check())
                .singleElement()
                .asString()
                .contains("2 of 2 sampled values");
        assertThat(source("tables: {" + topic + ": {format: avro}, missing_" + topic + ": {}}")
                        .check())
                .satisfiesExactly(
                        first -> assertThat(first).contains("no such topic"),
                        second -> assertThat(second).contains("schema-file"));
    }

    @Test
    void anUnknownSchemaIdIsAnErrorUnlessTheValuesMayBeNumbers() {
        createWith(RegistrySandbox.frame(999, bytes("abc")));
        assertThat(rows(table(), "_value_bytes")).isEqualTo("[[00000003e7616263]]");
        send(null, RegistrySandbox.frame(999, bytes("abcd")));
        assertThat(failure(ErrorCode.INVALID_CONFIGURATION, this::table)).contains("none of the schemas");
    }

    @Test
    void aClusterThatDoesNotAnswerGetsACommandThatWorksAsTyped() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            assertThat(Stream.of("", "properties: {client.rack: a}")
                            .map(more -> failure(
                                    ErrorCode.SOURCE_UNAVAILABLE,
                                    sourceAt(address, "timeout: PT0.2S", more)::tableNames)))
                    .satisfiesExactly(
                            plain -> assertThat(plain).contains("'./sluice check --kafka " + address + "'"),
                            secured -> assertThat(secured).contains("'./sluice check --config FILE'"));
        }
    }
}
