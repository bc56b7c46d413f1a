package io.sluice.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.auth.tls.KeyFiles;
import io.sluice.auth.tls.SharedSecretTls;
import io.sluice.server.Gateway;
import io.sluice.server.StockDriver;
import io.sluice.server.config.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two replicas with client certificates. The second knows the first, which learns of it from its greeting. */
class ReplicaLinkTest extends SecuredGateway {
    private static final String SECRET = "the s3cret of these replicas, 0123456789";

    private Gateway second;
    private int linkPort;

    @BeforeEach
    void startTwo() throws Exception {
        new Authority(directory, "ca").issue("server", true);
        Authority clients = new Authority(directory, "clients");
        clients.issue("ana", false);
        clients.issue("bo", false);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            linkPort = free.getLocalPort();
        }
        gateway = replica("first", SECRET, linkPort);
        second = replica("second", SECRET, 0);
    }

    @AfterEach
    void stopSecond() {
        second.close();
    }

    private Gateway replica(String name, String secret, int port) {
        Configuration configuration =
                Configuration.parse(file("sluice.yaml"), """
                server: {port: 0, tls: {certificate: server.pem, key: server.key}}
                auth: {client-certificates: {trusted-certificates: clients.pem}}
                replicas: {name: %s, secret: "%s", port: %d, peers: ["127.0.0.1:%d"]}
                """.formatted(name, secret, port, linkPort), Map.of());
        assertThat(configuration.toString()).doesNotContain(secret);
        return Gateway.start(configuration);
    }

    /** Null for a client with no certificate. */
    private HttpClient client(String user) throws Exception {
        KeyManager[] own = null;
        if (user != null) {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            char[] password = Authority.PASSWORD.toCharArray();
            keys.init(KeyStore.getInstance(file(user + ".p12").toFile(), password), password);
            own = keys.getKeyManagers();
        }
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own, new TrustManager[] {KeyFiles.trusting(file("ca.pem"))}, null);
        return HttpClient.newBuilder().sslContext(tls).build();
    }

    private static HttpRequest.Builder request(Gateway to, String kind, String id) {
        return HttpRequest.newBuilder(to.httpAddress())
                .POST(HttpRequest.BodyPublishers.ofString(
                        "{\"request\":\"%s\",\"connectionId\":\"%s\"}".formatted(kind, id)));
    }

    private static HttpResponse<String> send(HttpClient client, HttpRequest.Builder request) throws Exception {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private Connection connectAsAna() throws Exception {
        return connect("ssl_ca", file("ca.pem"), "ssl_certificate", file("ana.pem"), "ssl_key", file("ana.key"));
    }

    @Test
    void aCertificateReachesTheOwnerAndAClientCannotClaimOne() throws Exception {
        HttpClient ana = client("ana");
        assertThat(send(ana, request(second, "openConnection", "c")).statusCode())
                .isEqualTo(200);
        assertThat(send(ana, request(gateway, "createStatement", "c")).body()).contains("statementId");
        assertThat(send(client("bo"), request(gateway, "createStatement", "c")).body())
                .contains("08003");
        String certificate = Files.readString(file("ana.pem")).replaceAll("-----.*-----|\\s", "");
        for (Gateway replica : List.of(gateway, second)) {
            HttpRequest.Builder claiming =
                    request(replica, "createStatement", "c").header("Sluice-Client-Certificate", certificate);
            assertThat(send(client(null), claiming).statusCode()).isEqualTo(401);
        }
    }

    @Test
    void anIdIsOpenOnOneReplicaAtATime() throws Exception {
        HttpClient ana = client("ana");
        List<CompletableFuture<HttpResponse<String>>> opened = new ArrayList<>();
        for (int id = 0; id < 20; id++) {
            for (Gateway replica : List.of(gateway, second)) {
                opened.add(ana.sendAsync(
                        request(replica, "openConnection", "c" + id).build(), HttpResponse.BodyHandlers.ofString()));
            }
            assertThat(opened).allMatch(reply -> reply.join().statusCode() == 200);
        }
        try (Connection connection = connectAsAna()) {
            assertThat(ask(connection, "SELECT COUNT(*) FROM system.sessions")).isEqualTo("21");
        }
        for (Gateway owner : List.of(gateway, second, gateway)) {
            send(ana, request(owner, "openConnection", "again"));
            for (Gateway replica : List.of(gateway, second)) {
                assertThat(send(ana, request(replica, "createStatement", "again"))
                                .body())
                        .contains("statementId");
            }
            send(ana, request(gateway, "closeConnection", "again"));
        }
    }

    @Test
    void theLinkNeedsTheSameStrongSecretAtBothEnds() throws Exception {
        assertThatThrownBy(() -> replica("weak", "a".repeat(40), 0)).hasMessageContaining("32 random characters");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + linkPort + "/"));
        assertThat(send(
                                HttpClient.newBuilder()
                                        .sslContext(SharedSecretTls.context(SECRET))
                                        .build(),
                                request)
                        .statusCode())
                .isEqualTo(404);
        assertThatThrownBy(() -> send(
                        HttpClient.newBuilder()
                                .sslContext(SharedSecretTls.context(SECRET + "x"))
                                .build(),
                        request))
                .hasStackTraceContaining("another secret");
        X509Certificate shown = (X509Certificate) send(
                        HttpClient.newBuilder()
                                .sslContext(SharedSecretTls.context(SECRET))
                                .build(),
                        request)
                .sslSession()
                .orElseThrow()
                .getPeerCertificates()[0];
        Files.writeString(
                file("link.pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getEncoder().encodeToString(shown.getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        // It trusts the replica, and has no key.
        try (Socket socket = KeyFiles.clientSockets(file("link.pem")).createSocket("127.0.0.1", linkPort)) {
            assertThatThrownBy(() -> {
                        socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
                        socket.getInputStream().read();
                    })
                    .isInstanceOf(IOException.class)
                    .hasStackTraceContaining("SSLSocket");
        }
    }

    @Test
    void aReplicaThatHasLeftIsNotMissed() throws Exception {
        second.close();
        try (Connection connection = connectAsAna();
                Statement statement = connection.createStatement()) {
            assertThat(StockDriver.rows(statement.executeQuery("SELECT replica FROM system.sessions")))
                    .containsExactly("first");
            assertThat((Throwable) statement.getWarnings()).isNull();
        }
    }
}
