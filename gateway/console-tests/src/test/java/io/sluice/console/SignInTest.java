package io.sluice.console;

import static io.sluice.console.Api.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.server.Gateway;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who the HTTP API lets in. */
class SignInTest {
    private final Api api = new Api(World.SHARED.gateway);

    /** Behind a balancer all replicas have one port, and so one name for the cookie. */
    private static HttpRequest.Builder with(String cookie, Api to, String path) {
        String ticket = cookie.substring(cookie.indexOf('='), cookie.indexOf(';'));
        return to.request(path)
                .header("Cookie", "sluice-console-" + to.gateway().httpAddress().getPort() + ticket);
    }

    private static int visit(String cookie, Api to) throws Exception {
        return send(with(cookie, to, "visit")).statusCode();
    }

    private static void signOut(String cookie, Api at) throws Exception {
        send(with(cookie, at, "sign-out").POST(HttpRequest.BodyPublishers.noBody()));
    }

    @ParameterizedTest
    @CsvSource({"GET,visit", "GET,words", "GET,tables?schema=kafka", "GET,table?schema=kafka&name=orders", "POST,query"
    })
    void nothingIsAnsweredWithoutALogin(String method, String path) throws Exception {
        HttpRequest.Builder request = api.request(path).method(method, HttpRequest.BodyPublishers.ofString("SELECT 1"));
        HttpResponse<String> toAScript = send(request);
        assertThat(toAScript.statusCode()).isEqualTo(401);
        assertThat(toAScript.headers().allValues("WWW-Authenticate"))
                .singleElement()
                .asString()
                .startsWith("Basic");
        assertThat(send(request.header("Sec-Fetch-Site", "same-origin"))
                        .headers()
                        .allValues("WWW-Authenticate"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Origin,http://localhost:1", "Origin,null", "Sec-Fetch-Site,cross-site", "Sec-Fetch-Site,same-site"})
    void anotherSitesPageCanNeitherSignInNorUseASignIn(String header, String value) throws Exception {
        HttpRequest.Builder signIn = api.request("sign-in")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"user\":\"ana\",\"password\":\"anaana\"}"));
        assertThat(send(signIn.copy().header(header, value)).statusCode()).isEqualTo(403);
        assertThat(send(signIn.setHeader("Content-Type", "text/plain")).statusCode())
                .isEqualTo(400);
        assertThat(send(with(api.signIn("ana", "anaana"), api, "visit").header(header, value))
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void aSignInEndsAloneOrWithItsPassword() throws Exception {
        World.SHARED.setPassword("bo", "bobo");
        await().until(() -> send(api.as("bo", "visit")).statusCode() == 200);
        String first = api.signIn("bo", "bobo");
        String second = api.signIn("bo", "bobo");
        assertThat(first).contains("HttpOnly", "SameSite=Strict");
        signOut(first, api);
        assertThat(visit(first, api)).isEqualTo(401);
        assertThat(visit(second, api)).isEqualTo(200);
        World.SHARED.setPassword("bo", "another");
        await().until(() -> visit(second, api) == 401);
    }

    @Test
    void theAuditLogHasTheSignInAndItsStatements() throws Exception {
        World.SHARED.setPassword("cy", "cycy");
        await().until(() -> send(api.as("cy", "visit")).statusCode() == 200);
        String cookie = api.signIn("cy", "cycy");
        send(with(cookie, api, "query").POST(HttpRequest.BodyPublishers.ofString("SELECT price FROM orders")));
        assertThat(Files.readAllLines(World.SHARED.directory.resolve("audit.log")))
                .filteredOn(line -> line.contains("\"user\":\"cy\""))
                .anyMatch(line -> line.contains("\"event\":\"login\""))
                .anyMatch(line -> line.contains("SELECT price FROM orders"));
    }

    @Test
    void aSignInHoldsOnEveryReplicaAndEndsOnAll() throws Exception {
        int linkPort;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            linkPort = free.getLocalPort();
        }
        String section =
                "replicas: {secret: 'the secret of these two replicas, 0123456789', port: %d, peers: ['127.0.0.1:%d']}";
        try (Gateway one = World.SHARED.start("audit: {to: nowhere}", section.formatted(linkPort, linkPort))) {
            Api first = new Api(one);
            String orphan;
            try (Gateway two = World.SHARED.start("audit: {to: nowhere}", section.formatted(0, linkPort))) {
                Api second = new Api(two);
                String cookie = first.signIn("ana", "anaana");
                await().until(() -> visit(cookie, second) == 200);
                HttpRequest.Builder query = with(cookie, second, "query?format=csv")
                        .POST(HttpRequest.BodyPublishers.ofString("SELECT CURRENT_USER AS u, note FROM orders"));
                assertThat(send(query).body()).isEqualTo("u,note\nana,hidden\n");
                signOut(cookie, second);
                assertThat(visit(cookie, first)).isEqualTo(401);
                assertThat(visit(cookie, second)).isEqualTo(401);
                orphan = second.signIn("ana", "anaana");
                await().until(() -> visit(orphan, first) == 200);
            }
            await().until(() -> visit(orphan, first) == 401);
        }
    }
}
