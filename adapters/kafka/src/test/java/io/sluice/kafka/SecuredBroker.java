package io.sluice.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.StoreOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A broker with ACLs, and an OAuth server for it. Its listeners are SASL (over TLS), MUTUAL (client certificates),
 * RELAYED, which is behind the {@link #relay}, and ASTRAY, which advertises a port where nothing listens. Like a broker
 * with default settings, it cannot make its topic of transactions.
 */
final class SecuredBroker implements AutoCloseable {
    static final String PASSWORD = "changeit";

    final KafkaSandbox kafka;
    final Path keyStore;
    final LossyRelay relay;

    private final Map<String, Integer> ports = new LinkedHashMap<>();
    private final Socket deadEnd = new Socket();
    private final HttpServer oauth;

    SecuredBroker(Path directory) throws Exception {
        keyStore = directory.resolve("keys.p12");
        // One certificate serves as the broker's, the client's and the authority that both trust.
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                keyStore.toString()));
        keytool.addAll(
                List.of(("-genkeypair -keyalg EC -dname CN=certified -ext san=ip:127.0.0.1 -storepass " + PASSWORD)
                        .split(" ", -1)));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        deadEnd.bind(new InetSocketAddress(loopback, 0));
        oauth = startOauth(loopback);
        List<ServerSocket> reserved = new ArrayList<>();
        for (String listener : List.of("SASL", "MUTUAL", "RELAYED", "ASTRAY", "BROKER", "CONTROLLER")) {
            ServerSocket socket = new ServerSocket(0, 1, loopback);
            reserved.add(socket);
            ports.put(listener, socket.getLocalPort());
        }
        for (ServerSocket socket : reserved) {
            socket.close();
        }
        relay = new LossyRelay(loopback);
        relay.start(ports.get("RELAYED"));
        kafka = KafkaSandbox.start(new StoreOptions(
                settings(), List.of("-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=" + oauthUrl("keys"))));
    }

    String address(String listener) {
        return "127.0.0.1:" + ports.get(listener);
    }

    String deadAddress() {
        return "127.0.0.1:" + deadEnd.getLocalPort();
    }

    String oauthUrl(String path) {
        return "http://127.0.0.1:" + oauth.getAddress().getPort() + "/" + path;
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        settings.put(
                "listeners",
                ports.keySet().stream()
                        .map(name -> name + "://" + address(name))
                        .collect(joining(",")));
        settings.put(
                "advertised.listeners",
                "SASL://%s,MUTUAL://%s,RELAYED://127.0.0.1:%d,ASTRAY://%s,BROKER://%s"
                        .formatted(address("SASL"), address("MUTUAL"), relay.port(), deadAddress(), address("BROKER")));
        settings.put("controller.quorum.voters", "1@" + address("CONTROLLER"));
        settings.put(
                "listener.security.protocol.map",
                "SASL:SASL_SSL,MUTUAL:SSL,RELAYED:PLAINTEXT,ASTRAY:PLAINTEXT,BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("transaction.state.log.replication.factor", "3");
        settings.put("super.users", "User:ANONYMOUS");
        for (String store : List.of("keystore", "truststore")) {
            settings.put("ssl." + store + ".location", keyStore.toString());
            settings.put("ssl." + store + ".password", PASSWORD);
        }
        settings.put("listener.name.mutual.ssl.client.auth", "required");
        settings.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512,OAUTHBEARER");
        String security = "org.apache.kafka.common.security.";
        settings.put(
                "listener.name.sasl.plain.sasl.jaas.config",
                security + "plain.PlainLoginModule required user_reader=%s user_guest=%1$s;".formatted(PASSWORD));
        settings.put(
                "listener.name.sasl.scram-sha-512.sasl.jaas.config", security + "scram.ScramLoginModule required;");
        settings.put(
                "listener.name.sasl.oauthbearer.sasl.jaas.config",
                security + "oauthbearer.OAuthBearerLoginModule required;");
        settings.put(
                "listener.name.sasl.oauthbearer.sasl.server.callback.handler.class",
                security + "oauthbearer.OAuthBearerValidatorCallbackHandler");
        settings.put("sasl.oauthbearer.jwks.endpoint.url", oauthUrl("keys"));
        settings.put("sasl.oauthbearer.expected.audience", "kafka");
        settings.put("sasl.oauthbearer.expected.issuer", "test");
        return settings;
    }

    private static HttpServer startOauth(InetAddress loopback) throws IOException, GeneralSecurityException {
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        long now = Instant.now().getEpochSecond();
        String unsigned = encode("{\"alg\":\"RS256\",\"kid\":\"1\"}".getBytes(UTF_8)) + "."
                + encode("{\"sub\":\"reader\",\"aud\":\"kafka\",\"iss\":\"test\",\"iat\":%d,\"exp\":%d}"
                        .formatted(now, now + 3600)
                        .getBytes(UTF_8));
        Signature signer = Signature.getInstance("SHA256withRSA");
        signer.initSign(keys.getPrivate());
        signer.update(unsigned.getBytes(UTF_8));
        String token = unsigned + "." + encode(signer.sign());
        String credentials = "Basic " + Base64.getEncoder().encodeToString(("reader:" + PASSWORD).getBytes(UTF_8));
        RSAPublicKey key = (RSAPublicKey) keys.getPublic();

        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
        serve(
                server,
                "/keys",
                request -> "{\"keys\":[{\"kty\":\"RSA\",\"kid\":\"1\",\"n\":\"%s\",\"e\":\"%s\"}]}"
                        .formatted(
                                encode(key.getModulus().toByteArray()),
                                encode(key.getPublicExponent().toByteArray())));
        serve(
                server,
                "/token",
                request -> credentials.equals(request.getRequestHeaders().getFirst("Authorization"))
                        ? "{\"access_token\":\"" + token + "\"}"
                        : "{}");
        server.start();
        return server;
    }

    private static void serve(HttpServer server, String path, Function<HttpExchange, String> answer) {
        server.createContext(path, exchange -> {
            try (exchange) {
                byte[] body = answer.apply(exchange).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    @Override
    public void close() throws IOException {
        kafka.close();
        relay.close();
        oauth.stop(0);
        deadEnd.close();
    }
}
