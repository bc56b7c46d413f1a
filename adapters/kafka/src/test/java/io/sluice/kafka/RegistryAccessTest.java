package io.sluice.kafka;

import static io.sluice.sandbox.RegistrySandbox.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.formats.registry.RegistrySettings;
import io.sluice.sandbox.RegistrySandbox;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryAccessTest extends RegistryTestBase {
    private static final String SCHEMA = recordOf("Stock", "{'name':'qty','type':'int'}");

    @BeforeEach
    void fill() {
        createWith(avro(SCHEMA, "{'qty':4}"));
    }

    private KafkaSource with(String url, String settings) {
        return source("schema-registry: {url: '" + url + "', " + settings + "}");
    }

    @Test
    void saysWhatToConfigure() {
        assertThat(failure(ErrorCode.INVALID_CONFIGURATION, () -> table(source())))
                .contains(topic, "schema-registry: {url:", "format: bytes");
        assertThat(rows(declared("{format: bytes}"), "_value_bytes")).isEqualTo("[[000000000108]]");
        try (RegistrySandbox other = RegistrySandbox.start()) {
            assertThat(failure(ErrorCode.INVALID_CONFIGURATION, () -> table(with(other.url(), ""))))
                    .contains("none of the schemas");
        }
    }

    @Test
    void fetchesASchemaOnce() {
        Table table = table();
        registry.failWith(500);
        assertThat(rows(table, "qty") + rows(table, "qty")).isEqualTo("[[4]][[4]]");
        assertThat(registry.requests()).isEqualTo(1);
    }

    @Test
    void neverTakesAnOutageForABadRecord() {
        Table table = table();
        send(null, avro(recordOf("Stock", "{'name':'qty','type':'long'}"), "{'qty':5}"));
        for (int status : new int[] {500, 429, 404, 302}) {
            registry.failWith(status);
            assertThat(failure(
                            ErrorCode.SOURCE_UNAVAILABLE,
                            () -> Scans.read(table, Scans.request(table, Constraint.ALL, "qty"), new TestContext())))
                    .contains(registry.url(), "HTTP " + status);
        }
        registry.failWith(0);
        assertThat(rows(table, "qty")).isEqualTo("[[4], [5]]");
        send(null, frame(99, hex("08")));
        assertThat(failure(ErrorCode.BAD_RECORD, () -> rows(table, "qty"))).contains("id 99, is not in the registry");
    }

    @Test
    void givesUpOnASilentRegistryAndTriesTheNext() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + silent.getLocalPort();
            assertThat(source("timeout: PT1S", "schema-registry: {url: '" + url + "'}")
                            .check())
                    .anyMatch(problem -> problem.contains(url + ": no answer came within 1000 ms"));
            assertThat(rows(
                            table(source(
                                    "timeout: PT2S", "schema-registry: {url: '" + url + ", " + registry.url() + "/'}")),
                            "qty"))
                    .isEqualTo("[[4]]");
        }
    }

    @Test
    void sendsCredentialsAndNeverShowsThem() {
        registry.require("Basic " + Base64.getEncoder().encodeToString(bytes("ana:sécret")));
        assertThat(rows(table(with(registry.url(), "user: ana, password: sécret")), "qty"))
                .isEqualTo("[[4]]");
        assertThat(failure(ErrorCode.SOURCE_REFUSED, () -> table(with(registry.url(), "token: hidden"))))
                .contains("HTTP 401")
                .doesNotContain("hidden");
        registry.require("Bearer hidden");
        assertThat(rows(table(with(registry.url(), "token: hidden")), "qty")).isEqualTo("[[4]]");
        assertThatThrownBy(() -> RegistrySettings.at("http://ana:hidden@127.0.0.1"))
                .hasMessageContaining("not in its url")
                .hasMessageNotContaining("hidden");
    }

    @Test
    void checksTheCertificateAndShowsItsOwn(@TempDir Path directory) throws Exception {
        Path keys = directory.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "own",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        "hidden",
                        "-keystore",
                        keys.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(keys.toFile(), "hidden".toCharArray());
        Path pem = Files.writeString(
                directory.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(store.getCertificate("own").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(store, "hidden".toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        try (RegistrySandbox secure = RegistrySandbox.start(tls)) {
            secure.register("stock", RegistrySandbox.Type.AVRO, SCHEMA);
            String client = "key-store: '" + keys + "', key-store-password: hidden";
            for (String trust : new String[] {"'" + pem + "'", "'" + keys + "', trust-store-password: hidden"}) {
                assertThat(rows(table(with(secure.url(), client + ", trust-store: " + trust)), "qty"))
                        .isEqualTo("[[4]]");
            }
            assertThat(failure(ErrorCode.SOURCE_UNAVAILABLE, () -> table(with(secure.url(), client))))
                    .contains("TLS failed");
            assertThat(failure(
                            ErrorCode.SOURCE_UNAVAILABLE,
                            () -> table(with(secure.url(), "trust-store: '" + pem + "'"))))
                    .contains(secure.url());
            assertThat(failure(ErrorCode.INVALID_CONFIGURATION, () -> table(with(secure.url(), client + "-wrong"))))
                    .contains("key-store")
                    .doesNotContain("hidden");
        }
    }
}
