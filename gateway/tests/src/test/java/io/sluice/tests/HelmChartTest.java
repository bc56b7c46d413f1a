package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.StockDriver;
import io.sluice.server.config.Configuration;
import io.sluice.tests.Commands.Outcome;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Installs the chart into a real API server, in a namespace that enforces the restricted Pod Security level. */
class HelmChartTest {
    private static final String CHART = Commands.HOME.resolve("k8s/sluice").toString();
    private static final String TOPIC = Sandbox.uniqueName("chart");
    private static final String EVERYTHING = "--values=everything.yaml --set-file=tls.certificate=cert.pem"
            + " --set-file=tls.key=key.pem --set-file=users.passwordFile=users.txt"
            + " --set=definitions.topic=" + TOPIC + "_definitions";

    @TempDir
    static Path directory;

    private static ControlPlane cluster;

    @BeforeAll
    static void install() throws Exception {
        cluster = new ControlPlane(directory);
        cluster.start();
        for (String name : List.of("cluster.yaml", "least.yaml", "everything.yaml")) {
            Files.write(directory.resolve(name), Resources.toByteArray(Resources.getResource("kubernetes/" + name)));
        }
        Files.writeString(directory.resolve("users.txt"), "ana:" + GuardedWorld.HASH + "\n");
        cluster.succeed("kubectl create --filename=cluster.yaml");
        cluster.succeed("kubectl create secret generic sources --from-literal=brokers="
                + KafkaSandbox.shared().bootstrapServers());
        cluster.succeed("kubectl wait --for=condition=Established crd/servicemonitors.monitoring.coreos.com");
        helm("install sluice " + EVERYTHING);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String helm(String words) throws Exception {
        Outcome outcome = cluster.succeed("helm " + words, CHART);
        assertThat(outcome.err()).doesNotContain("Warning", "PodSecurity");
        return outcome.out();
    }

    private static JsonNode template(String deployment) throws Exception {
        return cluster.get("deployment/" + deployment).at("/spec/template");
    }

    private static Outcome admit(JsonNode template) throws Exception {
        ObjectNode pod = template.deepCopy();
        pod.put("apiVersion", "v1").put("kind", "Pod").withObject("/metadata").put("name", "trial");
        Files.writeString(directory.resolve("pod.json"), pod.toString());
        return cluster.run("kubectl create --dry-run=server --filename=pod.json");
    }

    private static Configuration configuration(String name) throws Exception {
        String text = cluster.get("configmap/" + name).at("/data/sluice.yaml").asText();
        return Configuration.parse(
                Path.of("/etc/sluice/sluice.yaml"), text, Map.of("SLUICE_REPLICA_SECRET", "0123456789".repeat(4)));
    }

    @Test
    void thePodIsRestricted() throws Exception {
        JsonNode template = template("sluice");
        assertThat(admit(template)).isEqualTo(new Outcome(0, "pod/trial created (server dry run)\n", ""));
        assertThat(template.at("/metadata/annotations/note").asText())
                .isEqualTo("{{ 1 }} <no value>\nhostNetwork: true");

        template.withObject("/spec/securityContext").remove("seccompProfile");
        assertThat(admit(template).err()).contains("violates PodSecurity \"restricted");
    }

    @Test
    void onlyReplicasReachTheLink() throws Exception {
        JsonNode replicas = cluster.get("deployment/sluice").at("/spec/selector");
        JsonNode peers = cluster.get("service/sluice-peers").get("spec");
        assertThat(peers.get("selector")).isEqualTo(replicas.get("matchLabels"));
        assertThat(peers.get("publishNotReadyAddresses").asBoolean()).isTrue();
        assertThat(cluster.get("networkpolicy/sluice").at("/spec/ingress"))
                .filteredOn(rule -> rule.findValuesAsText("port").contains("8766"))
                .extracting(rule -> rule.get("from"))
                .containsExactly(new ObjectMapper().readTree("[{\"podSelector\":" + replicas + "}]"));
    }

    @Test
    void anUpgradeKeepsTheSecretsAndRestartsOnlyWhereItMust() throws Exception {
        String secrets = "secret/sluice-link secret/sluice-metrics";
        List<JsonNode> made = cluster.get(secrets).findValues("data");
        JsonNode before = template("sluice");

        Files.writeString(directory.resolve("more.txt"), "ana:%1$s\nbo:%1$s\n".formatted(GuardedWorld.HASH));
        helm("upgrade sluice " + EVERYTHING
                + " --set=config.auth.roles.admin.users={ana,bo} --set-file=users.passwordFile=more.txt");
        assertThat(cluster.get("configmap/sluice").toString()).contains("- bo");
        assertThat(template("sluice")).isEqualTo(before);

        helm("upgrade sluice " + EVERYTHING + " --set=config.engine.query-timeout=1m");
        assertThat(template("sluice")).isNotEqualTo(before);
        assertThat(cluster.get(secrets).findValues("data")).hasSize(2).isEqualTo(made);
    }

    @Test
    void aGatewayServesFromWhatWasInstalled(@TempDir Path root) throws Exception {
        JsonNode spec = template("sluice").get("spec");
        try (LocalPod pod = new LocalPod(cluster, spec, root)) {
            KafkaSandbox.shared().createTopic(TOPIC, 1);
            KafkaSandbox.shared().produce(TOPIC, "{\"id\":3}", "{\"id\":4}");
            String address = "://127.0.0.1:" + pod.httpPort();
            for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                JsonNode request = spec.at("/containers/0/" + probe + "/httpGet");
                assertThat(status(request(address, request))).as(probe).isEqualTo(200);
            }

            JsonNode scrape = cluster.get("servicemonitor/sluice").at("/spec/endpoints/0");
            String token = LocalPod.secret(cluster, scrape.at("/authorization/credentials"));
            assertThat(status(request(address, scrape))).isEqualTo(401);
            assertThat(status(request(address, scrape).header("Authorization", "Bearer " + token)))
                    .isEqualTo(200);

            String url = "jdbc:sluice" + address + "?ssl_ca=" + directory.resolve("cert.pem");
            try (Connection connection = DriverManager.getConnection(url, "ana", "secret");
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE VIEW total AS SELECT SUM(id) AS ids FROM \"" + TOPIC + "\"");
                assertThat(StockDriver.rows(connection, "SELECT ids FROM total"))
                        .containsExactly("7");
                assertThat(StockDriver.rows(connection, "SELECT note FROM awkward"))
                        .containsExactly("{{ .Release.Name }} <no value> \"a\": #b\n---\nkind: é");
            }
            assertThatThrownBy(() -> DriverManager.getConnection(url, "ana", "wrong"))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            refusal -> assertThat(refusal.getSQLState()).isEqualTo("28000"));
            assertThat(pod.standardOutput()).contains("\"event\":\"statement\"", "\"event\":\"login_refused\"");
            assertThat(KafkaSandbox.shared().admin().listTopics().names().get()).contains(TOPIC + "_definitions");
        }
    }

    private static HttpRequest.Builder request(String address, JsonNode target) {
        String scheme = target.get("scheme").asText().toLowerCase(Locale.ROOT);
        return HttpRequest.newBuilder(
                URI.create(scheme + address + target.get("path").asText()));
    }

    private static int status(HttpRequest.Builder request) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(directory.resolve("cert.pem"))) {
            trusted.setCertificateEntry(
                    "gateway", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder()
                .sslContext(tls)
                .build()
                .send(request.build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void oneReplicaKeepsItsDefinitionsAndAuditLogOnAVolume() throws Exception {
        helm(
                "install single --values=least.yaml --set=replicaCount=1,definitions.store=volume,config.auth.audit.to=file");
        JsonNode deployment = cluster.get("deployment/single-sluice").get("spec");
        assertThat(deployment.at("/strategy/type").asText()).isEqualTo("Recreate");
        assertThat(admit(deployment.get("template")).err()).isEmpty();
        assertThat(deployment.findValuesAsText("mountPath")).contains("/var/lib/sluice");
        Configuration configuration = configuration("single-sluice");
        assertThat(configuration.server().dataDir()).startsWithRaw(Path.of("/var/lib/sluice"));
        assertThat(configuration.auth().audit().file()).startsWithRaw(Path.of("/var/lib/sluice"));

        cluster.succeed("helm uninstall single");
        assertThat(cluster.get("pvc/" + deployment.findValue("claimName").asText())
                        .at("/metadata/deletionTimestamp")
                        .isMissingNode())
                .isTrue();
    }

    @Test
    void behindAProxyThereIsNoPostgresPort() throws Exception {
        String notes = helm("install proxied --values=least.yaml --set=tls.existingSecret=,tls.providedByProxy=true"
                + ",networkPolicy.clients[0].podSelector.matchLabels.app=proxy,definitions.store=none");
        assertThat(notes).contains("http://proxied-sluice.data.svc:8765").doesNotContain("postgresql:");
        assertThat(template("proxied-sluice").findValuesAsText("scheme")).containsOnly("HTTP");
        Configuration configuration = configuration("proxied-sluice");
        assertThat(configuration.server().safeAddress(true).isAnyLocalAddress()).isTrue();
        assertThat(configuration.server().postgresPortToUse()).isEmpty();
        assertThat(configuration.replicas().peers()).containsExactly("proxied-sluice-peers.data.svc:8766");
        assertThat(configuration.definitions()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            image.repository=                               | set image.repository
            users.existingSecret=                           | Set users.existingSecret or users.passwordFile
            tls.existingSecret=                             | Set exactly one of tls.existingSecret
            tls.key=stray                                   | Set exactly one of tls.existingSecret
            tls.existingSecret=,tls.providedByProxy=true    | Name it in networkPolicy.clients
            config.server.proxy-provides={authentication}   | The chart sets config.server.proxy-provides
            config.schemas.kafka.type=hbase                 | must outlive a pod
            config.schemas.hbase.type=hbase                 | Set config.default-schema
            definitions.store=volume                        | A volume serves one replica
            config.auth.audit.to=file                       | would vanish with its pod
            ingress.enabled=true                            | Set ingress.host
            replicaCont=3                                   | replicaCont
            resources.limits.memory=null                    | memory
            resources.limits.memory=512m                    | 512Mi
            image.repository=registry:5000/sluice:1.0       | image.tag
            service.port=5439                               | must differ
            """)
    void refusesBadValues(String values, String message) throws Exception {
        Outcome outcome = cluster.run("helm template bad --values=least.yaml --set=" + values, CHART);
        assertThat(outcome.exitCode()).isOne();
        assertThat(outcome.err()).contains(message);
    }

    @Test
    void sparksTokenComesFromASecret() throws Exception {
        String values = "template big --values=least.yaml --set=spark.url=sc://spark:15002";
        String manifests = helm(values + " --set=spark.existingSecret=spark --set=spark.autoAboveRows=5000000000");
        assertThat(manifests)
                .contains(
                        "sc://spark:15002/;token=${SLUICE_SPARK_TOKEN}",
                        "auto-above-rows: 5000000000",
                        "name: SLUICE_SPARK_TOKEN");
        assertThat(cluster.run("helm " + values + "/;token=x", CHART).err()).contains("spark.existingSecret");
    }
}
