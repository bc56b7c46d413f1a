package io.sluice.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.sandbox.KafkaSandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The newest record of a stream shows without another behind it. A client that waited for one would time out here. */
@Timeout(value = 40, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LiveClientsTest {
    private WritableWorld world;

    @BeforeAll
    @Timeout(300)
    void start(@TempDir Path directory) throws IOException {
        world = new WritableWorld(directory);
    }

    @AfterAll
    void stop() {
        world.close();
    }

    private static String stream(String tag) {
        return "SELECT STREAM n FROM kafka.log WHERE _offset >= 0 AND tag = '" + tag + "'";
    }

    private void produce(String tag, int n) {
        KafkaSandbox.shared().produce(world.topic(), "{\"tag\":\"" + tag + "\",\"n\":" + n + "}");
    }

    private void awaitStreams(String tag, int count) {
        await().until(() ->
                world.rows("SELECT id FROM system.queries WHERE state = 'running' AND sql LIKE 'SELECT STREAM%''" + tag
                                        + "'''")
                                .size()
                        == count);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sluice", "pgjdbc"})
    void aDriverGivesEachRecordAsItComes(String client) throws SQLException {
        String tag = world.newTag();
        produce(tag, 0);
        try (Connection connection = world.connect(client);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.setFetchSize(100);
            ResultSet rows = statement.executeQuery(stream(tag));
            for (int n = 0; n < 3; n++) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getInt(1)).isEqualTo(n);
                produce(tag, n + 1);
            }
            awaitStreams(tag, 1);
        }
        awaitStreams(tag, 0);
    }

    @Test
    void aStreamOpensBeforeItHasARow() throws SQLException {
        String tag = world.newTag();
        try (Connection connection = world.connect("sluice");
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT STREAM tag FROM kafka.log")) {
            produce(tag, 1);
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo(tag);
        }
    }

    @ParameterizedTest
    @CsvSource({"table, | 41 |", "csv, 41", "json, {\"n\":41}"})
    void theShellPrintsEachRecordAsItComes(String format, String line) throws Exception {
        String tag = world.newTag();
        follow(
                Commands.sluice(
                        List.of(), "sql", "--url", world.gateway.jdbcUrl(), "--format", format, "-e", stream(tag)),
                tag,
                line);
    }

    @Test
    void psqlPrintsEachRecordAsItComes() throws Exception {
        PostgresClients.require("postgresql-client", "psql", "--version");
        String tag = world.newTag();
        String url = "postgresql://ana@"
                + world.gateway.postgresAddress().orElseThrow().getAuthority() + "/sluice";
        follow(new ProcessBuilder("psql", "-Xtw", "--set=FETCH_COUNT=1", "-c", stream(tag), url), tag, "41");
    }

    private void follow(ProcessBuilder command, String tag, String line) throws IOException {
        Process process = command.start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            awaitStreams(tag, 1);
            produce(tag, 41);
            assertThat(output.lines().map(String::strip).anyMatch(line::equals)).isTrue();
        } finally {
            process.destroy();
        }
        awaitStreams(tag, 0);
    }

    /** Python and Go take no empty frame, so their request is held until there is a row. */
    @Test
    void aHeldRequestEndsWithItsSocket() throws Exception {
        String tag = world.newTag();
        post("{\"request\":\"openConnection\",\"connectionId\":\"held\"}")
                .getInputStream()
                .readAllBytes();
        String created = new String(
                post("{\"request\":\"createStatement\",\"connectionId\":\"held\"}")
                        .getInputStream()
                        .readAllBytes(),
                UTF_8);
        Socket waiting = post("{\"request\":\"prepareAndExecute\",\"connectionId\":\"held\",\"statementId\":"
                + created.replaceFirst("(?s).*\"statementId\":(\\d+).*", "$1") + ",\"sql\":\"" + stream(tag) + "\"}");
        awaitStreams(tag, 1);
        waiting.close();
        awaitStreams(tag, 0);
    }

    private Socket post(String body) throws IOException {
        URI address = world.gateway.httpAddress();
        Socket socket = new Socket(address.getHost(), address.getPort());
        socket.getOutputStream()
                .write(("POST / HTTP/1.1\r\nHost: " + address.getAuthority()
                                + "\r\nContent-Type: application/octet-stream\r\nConnection: close\r\nContent-Length: "
                                + body.length() + "\r\n\r\n" + body)
                        .getBytes(UTF_8));
        return socket;
    }
}
