package io.sluice.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.auth.login.PasswordFile;
import io.sluice.server.StockDriver;
import io.sluice.server.cli.Main;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PasswordLoginTest extends SecuredGateway {
    private static final String AUTH = "password-file: users.txt";

    @BeforeEach
    void startWithTwoUsers() throws IOException {
        PasswordFile.set(file("users.txt"), "ana", PASSWORD);
        PasswordFile.set(file("users.txt"), "bo", "s3cret");
        start(AUTH + roles("users: [ana]"));
    }

    @ParameterizedTest
    @EnumSource
    void apachesDriverLogsInBothWays(StockDriver driver) throws SQLException {
        assertThat(userOnce(connect(
                        driver, "authentication", "BASIC", "avatica_user", "ana", "avatica_password", PASSWORD)))
                .isEqualTo("ana");
        try (Connection connection = connect(driver, "user", "ana", "password", PASSWORD)) {
            assertThat(ask(connection, "SELECT CURRENT_USER, amount FROM pay")).isEqualTo("ana,7");
            assertThat(connection.getMetaData().getStringFunctions()).isNotEmpty();
        }
        assertRefused(
                () -> connect(driver, "authentication", "BASIC", "avatica_user", "ana", "avatica_password", "s3cret"));
        assertRefused(() -> connect(driver, "user", "ana", "password", "s3cret"));
        assertThatThrownBy(() -> connect(driver)).hasMessageContaining("401");
    }

    @Test
    void anUnknownUserLooksLikeAWrongPassword() {
        String same = "The login was refused: the user name or the password is wrong";
        assertRefused(() -> connect("user", "ana", "password", "s3cret")).isEqualTo(same);
        assertRefused(() -> connect("user", "nobody", "password", "s3cret")).isEqualTo(same);
        assertRefused(() -> connect("user", "ana")).isEqualTo(same);
        assertRefused(this::connect).contains("needs a login");
        assertRefused(() -> connect("token", "s3cret")).contains("does not take a token");
    }

    @Test
    void aUsersFailuresHoldUpNeitherOthersNorTheirOpenConnections() throws SQLException {
        try (Connection open = connect("user", "ana", "password", PASSWORD)) {
            await().pollInterval(Duration.ofMillis(1))
                    .untilAsserted(() -> assertRefused(
                                    () -> connect("user", "ana", "password", "s3cret" + System.nanoTime()))
                            .contains("Try again"));
            assertThat(user(open)).isEqualTo("ana");
            assertThat(userOnce(connect("user", "bo", "password", "s3cret"))).isEqualTo("bo");
        }
    }

    @Test
    void aRemovedUsersSessionsEnd() throws Exception {
        try (Connection own = connect("user", "bo", "password", "s3cret");
                Connection stock = connect(StockDriver.V1_28_PROTOBUF, "user", "bo", "password", "s3cret");
                Connection other = connect("user", "ana", "password", PASSWORD)) {
            Files.write(file("users.txt"), Files.readAllLines(file("users.txt")).subList(0, 1));
            await().untilAsserted(() -> assertRefused(() -> user(own)));
            assertRefused(() -> user(stock));
            assertThat(user(other)).isEqualTo("ana");
        }
    }

    @Test
    void aRemovedUsersQueryStopsWithoutAnotherRequest() throws Exception {
        configure(
                "port: 0",
                AUTH + ", roles: {all: {users: [ana, bo], grants: [{tables: '*', allow: [select, admin]}]}}");
        gateway.reload(configuration().auth());
        String running = "SELECT COUNT(*) FROM system.queries WHERE user_name = 'bo' AND error IS NULL";
        try (Connection removed = connect("user", "bo", "password", "s3cret");
                Connection watcher = connect("user", "ana", "password", PASSWORD)) {
            Files.writeString(file("data/many.csv"), "n\n" + "1\n".repeat(5000));
            assertThat(removed.createStatement()
                            .executeQuery("SELECT a.n FROM many a, many b")
                            .next())
                    .isTrue();
            assertThat(ask(watcher, running)).isEqualTo("1");
            Files.write(file("users.txt"), Files.readAllLines(file("users.txt")).subList(0, 1));
            await().untilAsserted(() -> assertThat(ask(watcher, running)).isEqualTo("0"));
        }
    }

    @Test
    void rolesFollowTheFileUnlessItIsBroken() throws Exception {
        try (Connection bo = connect("user", "bo", "password", "s3cret")) {
            assertThatThrownBy(() -> ask(bo, "SELECT * FROM hr.pay")).isInstanceOf(SQLException.class);
            configure("port: 0", AUTH + roles("users: [bo]"));
            await().ignoreExceptions()
                    .until(() -> ask(bo, "SELECT * FROM hr.pay").equals("7"));
            Files.writeString(file("sluice.yaml"), "auth: {password-file: users.txt, rol");
            Files.writeString(file("users.txt"), "bo:s3cret");
            await().untilAsserted(() -> assertThat(log()).contains("not valid YAML", "users.txt, line 1"));
            assertThat(ask(bo, "SELECT * FROM hr.pay")).isEqualTo("7");
        }
    }

    @Test
    void connectionsOutliveARestart() throws Exception {
        List<Connection> connections = List.of(
                connect("user", "ana", "password", PASSWORD),
                connect(StockDriver.V1_23_JSON, "transparent_reconnection", true, "user", "ana", "password", PASSWORD),
                connect(
                        StockDriver.V1_28_PROTOBUF,
                        "transparent_reconnection",
                        true,
                        "user",
                        "ana",
                        "password",
                        PASSWORD));
        int port = gateway.httpAddress().getPort();
        gateway.close();
        start("port: " + port, AUTH + roles("users: [ana]"));
        for (Connection connection : connections) {
            assertThat(userOnce(connection)).isEqualTo("ana");
        }
    }

    @Test
    void anothersIdIsAnUnknownOne() throws Exception {
        assertThat(post("ana:" + PASSWORD, "{'request':'openConnection','connectionId':'c'}")
                        .statusCode())
                .isEqualTo(200);
        String id = post("ana:" + PASSWORD, "{'request':'createStatement','connectionId':'c'}")
                .body()
                .replaceFirst("(?s).*\"statementId\":(\\d+).*", "$1");
        for (String request : List.of(
                "createStatement",
                "prepare",
                "prepareAndExecute",
                "prepareAndExecuteBatch",
                "executeBatch",
                "fetch",
                "syncResults",
                "connectionSync",
                "commit",
                "rollback",
                "getTables",
                "getColumns",
                "getSchemas",
                "closeStatement",
                "closeConnection")) {
            String body = "{'request':'" + request + "','connectionId':'%s','statementId':" + id + ",'sql':'SELECT 1'}";
            assertThat(post("bo:s3cret", body.formatted("c")).body())
                    .as(request)
                    .isEqualTo(post("bo:s3cret", body.formatted("unknown")).body());
            assertThat(post(null, body.formatted("c")).statusCode()).as(request).isEqualTo(401);
        }
        assertThat(post(
                                "ana:" + PASSWORD,
                                "{'request':'prepareAndExecute','connectionId':'c','statementId':" + id
                                        + ",'sql':'SELECT CURRENT_USER'}")
                        .body())
                .contains("[[\"ana\"]]");
    }

    @Test
    void theProbesAndTheDriverNeedNoLogin() throws Exception {
        assertThat(send(HttpRequest.newBuilder(gateway.httpAddress().resolve("/health/ready")))
                        .body())
                .isEqualTo("ready\n");
        HttpResponse<String> driver =
                send(HttpRequest.newBuilder(gateway.httpAddress().resolve("/drivers/sluice-jdbc.jar")));
        assertThat(driver.body()).matches(body -> body.startsWith("PK") || body.contains("not packaged"));
        assertThat(send(HttpRequest.newBuilder(gateway.httpAddress()).header("Origin", "http://site.example"))
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void passwdReadsStandardInputAndTheGatewayFollows() throws SQLException {
        InputStream standardInput = System.in;
        System.setIn(new ByteArrayInputStream("s3cret 密码\r\n".getBytes(UTF_8)));
        try {
            assertThat(Main.commandLine(Main.class)
                            .execute("passwd", "--file", file("users.txt").toString(), "zoë"))
                    .isZero();
        } finally {
            System.setIn(standardInput);
        }
        await().until(() -> log().contains("Reloaded"));
        await().untilAsserted(() -> assertThat(userOnce(connect("user", "zoë", "password", "s3cret 密码")))
                .isEqualTo("zoë"));
        for (StockDriver driver : StockDriver.values()) {
            assertThat(userOnce(connect(driver, "user", "zoë", "password", "s3cret 密码")))
                    .isEqualTo("zoë");
        }
        assertThat(userOnce(connect(
                        StockDriver.V1_28_JSON,
                        "authentication",
                        "BASIC",
                        "avatica_user",
                        "zoë",
                        "avatica_password",
                        "s3cret 密码")))
                .isEqualTo("zoë");
    }

    private HttpResponse<String> post(String login, String json) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(gateway.httpAddress())
                .POST(HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')));
        if (login != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        return send(request);
    }

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
