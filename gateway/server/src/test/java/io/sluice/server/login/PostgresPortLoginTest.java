package io.sluice.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ticker;
import io.sluice.auth.login.PasswordFile;
import io.sluice.server.FakeSession;
import io.sluice.server.config.ServerSettings;
import io.sluice.server.postgres.PostgresEndpoint;
import io.sluice.server.postgres.RawClient;
import io.sluice.server.session.Limits;
import io.sluice.server.session.Sessions;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PostgresPortLoginTest extends SecuredGateway {
    private static final String TLS = "port: 0, tls: {certificate: server.pem, key: server.key}";
    private static final String USERS = "password-file: users.txt" + roles("users: [ana]");

    @BeforeEach
    void prepare() throws Exception {
        new Authority(directory, "ca").issue("server", true);
        PasswordFile.set(file("users.txt"), "ana", PASSWORD);
        PasswordFile.set(file("users.txt"), "bo", PASSWORD);
    }

    private URI address() {
        return gateway.postgresAddress().orElseThrow();
    }

    private Connection logIn(String options, String user, String password) throws SQLException {
        return DriverManager.getConnection("jdbc:" + address() + options, user, password);
    }

    private String verified() {
        return "?sslmode=verify-full&sslrootcert=" + file("ca.pem");
    }

    @Test
    void usersGrantsAndTheAuditLogAreThoseOfTheGateway() throws Exception {
        start(USERS);
        try (Connection ana = logIn("", "ana", PASSWORD);
                Connection bo = logIn("", "bo", PASSWORD)) {
            ana.createStatement().execute("SET on_bad_record = 'null'");
            assertThat(ask(ana, "SELECT amount FROM hr.pay")).isEqualTo("7");
            assertThatThrownBy(() -> ask(bo, "SELECT amount FROM hr.pay")).hasMessageContaining("There is no");
        }
        assertRefused(() -> logIn("", "ana", "a wrong s3cret"));
        await().untilAsserted(
                        () -> assertThat(file("audit.log")).content().contains("hr.pay", "on_bad_record", "127.0.0.1"));
        try (RawClient client = new RawClient(address())) {
            assertThat(client.send('\0', 3 << 16, "user", "ana", "").next()).isEqualTo("R3");
            assertThat(client.send('Q', "SELECT 1").read()).isEqualTo("FATAL:08P01 closed");
        }
    }

    @Test
    void aChangedPasswordEndsTheConnection() throws Exception {
        start(USERS);
        try (Connection ana = logIn("", "ana", PASSWORD)) {
            PasswordFile.set(file("users.txt"), "ana", "another s3cret");
            await().until(() -> !ana.isValid(5));
        }
    }

    @Test
    void withACertificateNoPasswordIsAskedForInClearText() throws Exception {
        start(TLS, USERS);
        try (Connection ana = logIn(verified(), "ana", PASSWORD)) {
            assertThat(ask(ana, "SELECT REPEAT('x', 500000)")).hasSize(500_000);
        }
        try (RawClient plain = new RawClient(address());
                RawClient eager = new RawClient(address())) {
            assertThat(plain.send('\0', 3 << 16, "user", "ana", "").read()).isEqualTo("FATAL:28000 closed");
            eager.write(RawClient.fields(8, 80877103, 9, 3 << 16, ""));
            assertThat(eager.read()).isEqualTo("FATAL:08P01 closed");
        }
    }

    @Test
    void aClientCertificateNamesItsUser() throws Exception {
        Path keys = new Authority(directory, "clients").issue("ana", false);
        KeyStore store = KeyStore.getInstance(keys.toFile(), Authority.PASSWORD.toCharArray());
        KeyStore.PasswordProtection protection = new KeyStore.PasswordProtection(Authority.PASSWORD.toCharArray());
        // pgjdbc looks for the key under this name.
        store.setEntry("user", store.getEntry("ana", protection), protection);
        try (OutputStream file = Files.newOutputStream(keys)) {
            store.store(file, Authority.PASSWORD.toCharArray());
        }
        start(TLS, "client-certificates: {trusted-certificates: clients.pem}");
        assertThat(userOnce(logIn(verified() + "&sslkey=" + keys + "&sslpassword=" + Authority.PASSWORD, "root", "")))
                .isEqualTo("ana");
        assertRefused(() -> logIn(verified(), "ana", PASSWORD));
    }

    @Test
    void whatAProxyProvidesForHttpDoesNotOpenThePort() {
        ServerSettings settings = new ServerSettings(
                "0.0.0.0", 0, null, null, null, null, List.of(ServerSettings.Protection.values()), null, null);
        try (Sessions sessions =
                        new Sessions(new FakeSession.Engine()::openSession, Limits.DEFAULT, Ticker.systemTicker());
                PostgresEndpoint endpoint = PostgresEndpoint.start(
                                settings, sessions, null, null, Ticker.systemTicker())
                        .orElseThrow()) {
            assertThat(endpoint.address().getHost()).isEqualTo("127.0.0.1");
        }
    }
}
