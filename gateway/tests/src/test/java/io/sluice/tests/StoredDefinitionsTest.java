package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Resources;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Definitions outlive their gateway, and gateways share them. */
class StoredDefinitionsTest {
    private static final String NAME = Sandbox.uniqueName("stored");

    @TempDir
    Path directory;

    @BeforeAll
    static void fill() {
        KafkaSandbox.shared().createTopic(NAME, 1);
        KafkaSandbox.shared().produce(NAME, "{\"id\":1}");
    }

    private String configuration(String definitions) {
        return """
                server: {data-dir: "%s"}
                %s
                schemas:
                  kafka: {type: kafka, bootstrap-servers: %s, writable: true}
                """.formatted(
                directory.resolve("data"), definitions, KafkaSandbox.shared().bootstrapServers());
    }

    private LocalEngine open() {
        return new LocalEngine(configuration(""));
    }

    private Path file() {
        return directory.resolve("data/definitions");
    }

    @Test
    void aGatewayThatDefinesNothingMakesNoFile() {
        try (LocalEngine engine = open()) {
            assertThat(engine.rows("SELECT id FROM " + NAME)).containsExactly("1");
            engine.rows("DROP VIEW IF EXISTS nothing");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void theFirstFormatStillOpens() throws IOException {
        Files.createDirectory(directory.resolve("data"));
        String sample = Resources.toString(Resources.getResource("definitions-format-1"), StandardCharsets.UTF_8);
        Files.writeString(file(), sample);
        try (LocalEngine engine = open()) {
            assertThat(engine.rows("SELECT * FROM sample_view")).containsExactly("42,é\t'");
            assertThat(engine.rows(
                            "SELECT table_type FROM information_schema.tables WHERE table_name = 'sample_table'"))
                    .containsExactly("BASE TABLE");
            assertThatThrownBy(() -> engine.rows("SELECT * FROM sample_table")).hasMessageContaining("sample.topic");
            engine.rows("CREATE VIEW later AS SELECT 1 AS n");
        }
        // One of them is in a schema that this gateway does not have.
        assertThat(Files.readAllLines(file()))
                .containsAll(sample.lines().skip(1).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"damaged", "Run a newer Sluice"})
    void anUnreadableFileIsLeftAlone(String reason) throws IOException {
        try (LocalEngine engine = open()) {
            engine.rows("CREATE VIEW v AS SELECT 1 AS n");
        }
        String text = reason.equals("damaged")
                ? Files.readString(file()).replace("SELECT 1", "SELECT 2")
                : Files.readString(file()).replace("sluice-definitions 1", "sluice-definitions 2");
        Files.writeString(file(), text);
        try (LocalEngine engine = open()) {
            for (String sql : List.of("SELECT * FROM v", "SELECT * FROM " + NAME, "CREATE VIEW w AS SELECT 1 AS n")) {
                assertThatThrownBy(() -> engine.rows(sql)).hasMessageContaining(reason);
            }
        }
        assertThat(file()).hasContent(text);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replicasAgree(boolean inTopic) {
        String topic = NAME + "_definitions";
        String yaml = configuration(inTopic ? "definitions: {schema: kafka, topic: " + topic + "}" : "");
        String made = NAME + "_made_" + inTopic;
        try (LocalEngine first = new LocalEngine(yaml);
                LocalEngine second = new LocalEngine(yaml)) {
            for (int round = 0; round < 3; round++) {
                String view = "contested" + round;
                CompletableFuture<Boolean> other = CompletableFuture.supplyAsync(() -> wins(second, view, 2));
                boolean firstWins = wins(first, view, 1);
                assertThat(other.join()).isNotEqualTo(firstWins);
                Stream.of(first, second)
                        .forEach(engine -> assertThat(engine.rows("SELECT * FROM " + view))
                                .containsExactly(firstWins ? "1" : "2"));
            }
            first.rows("CREATE TABLE " + made + " WITH (format = 'csv') AS SELECT '007' AS code");
            assertThat(second.rows("SELECT code FROM " + made)).containsExactly("007");
            first.rows("CREATE OR REPLACE VIEW contested0 AS SELECT 3 AS n");
            first.rows("DROP VIEW contested1");
            await().untilAsserted(() ->
                    assertThat(second.rows("SELECT * FROM contested0")).containsExactly("3"));
            for (String sql : inTopic
                    ? List.of(
                            "SELECT * FROM %s",
                            "INSERT INTO %s (_value) VALUES ('x')", "CREATE TABLE t WITH (topic = '%s')")
                    : List.<String>of()) {
                assertThatThrownBy(() -> second.rows(sql.formatted(topic)))
                        .hasMessageFindingMatch("There is no table|needs a grant");
            }
        }
        try (LocalEngine later = new LocalEngine(yaml)) {
            assertThat(later.rows("SHOW TABLES"))
                    .contains("contested0", "contested2")
                    .doesNotContain("contested1")
                    .matches(names -> !inTopic || !names.contains(topic));
        }
    }

    private static boolean wins(LocalEngine engine, String view, int value) {
        try {
            engine.rows("CREATE VIEW " + view + " AS SELECT " + value + " AS n");
            return true;
        } catch (SluiceException failure) {
            assertThat(failure.code()).as(failure.getMessage()).isEqualTo(ErrorCode.ALREADY_EXISTS);
            return false;
        }
    }

    @Test
    void noRawTopicAnswersWhileTheDefinitionsCannotBeRead() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                LocalEngine engine = new LocalEngine(configuration("definitions: {schema: down}")
                        + "  down: {type: kafka, bootstrap-servers: \"127.0.0.1:%d\", timeout: 300ms}"
                                .formatted(silent.getLocalPort()))) {
            assertThat(engine.rows("SELECT 1")).containsExactly("1");
            assertThatThrownBy(() -> engine.rows("SELECT id FROM " + NAME))
                    .hasMessageContaining("Cannot read the definitions");
        }
    }

    @Test
    void aKilledGatewayLosesNothingThatItAcknowledged() throws Exception {
        Path yaml = Files.writeString(directory.resolve("sluice.yaml"), configuration(""));
        List<String> acknowledged = new CopyOnWriteArrayList<>();
        List<ProcessHandle> earlier = ProcessHandle.current().children().toList();
        try (GatewayProcess gateway = new GatewayProcess(directory, "--config", yaml.toString());
                LocalEngine neighbour = open()) {
            List<ProcessHandle> started = ProcessHandle.current()
                    .children()
                    .filter(child -> !earlier.contains(child))
                    .toList();
            assertThat(started).hasSize(1);
            CompletableFuture<Void> client = CompletableFuture.runAsync(() -> defineUntilKilled(gateway, acknowledged));
            await().atMost(1, TimeUnit.MINUTES).until(() -> !acknowledged.isEmpty());
            for (int number = 0; number < 20; number++) {
                neighbour.rows("CREATE VIEW near" + number + " AS SELECT 1 AS n");
                acknowledged.add("near" + number);
            }
            await().atMost(1, TimeUnit.MINUTES).until(() -> acknowledged.size() > 40);
            started.forEach(ProcessHandle::destroyForcibly);
            client.join();
        }
        try (LocalEngine restarted = open()) {
            assertThat(restarted.rows("SHOW TABLES")).containsAll(acknowledged);
            restarted.rows("CREATE VIEW afterwards AS SELECT * FROM far0");
        }
    }

    private static void defineUntilKilled(GatewayProcess gateway, List<String> acknowledged) {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:avatica:remote:url=" + gateway.address() + ";serialization=protobuf");
                Statement statement = connection.createStatement()) {
            for (int number = 0; number < 5000; number++) {
                statement.execute("CREATE VIEW far" + number + " AS SELECT 1 AS n");
                acknowledged.add("far" + number);
            }
        } catch (SQLException | RuntimeException killed) {
            assertThat(acknowledged).as(killed.toString()).hasSizeGreaterThan(40);
        }
    }
}
