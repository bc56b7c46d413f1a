package io.sluice.tests;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.engine.ShopFactory;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.RegistrySandbox;
import io.sluice.sandbox.SparkSandbox;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The Spark cluster that all tests share, with the shared stores in its executors' configuration. */
final class SparkWorld {
    /** Whether the build has the profile for Spark. */
    static final boolean IS_ON = Boolean.getBoolean("sluice.spark");

    /** With -Dspark.full, the tests run every query that they have. */
    static final boolean IS_FULL = Boolean.getBoolean("spark.full");

    static final String SECRET = "hunter2";

    private static SparkWorld shared;

    final RegistrySandbox registry = RegistrySandbox.start();
    final SparkSandbox spark;

    private SparkWorld() throws Exception {
        Path home = Files.createTempDirectory(Path.of("target"), "spark").toAbsolutePath();
        Path services = Files.createDirectories(home.resolve("lib/classes/META-INF/services"));
        Files.writeString(services.resolve("io.sluice.api.SourceFactory"), ShopFactory.class.getName());
        Files.writeString(
                home.resolve("lib/classpath"),
                Commands.classPath("gateway/server").strip()
                        + File.pathSeparator
                        + Path.of(ShopFactory.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI()));
        registry.require("Bearer " + SECRET);
        Path file = Files.writeString(home.resolve("sluice.yaml"), """
                schemas:
                  kafka: {%s}
                  hbase: {%s}
                  shop: {type: shop}
                  locked:
                    type: kafka
                    bootstrap-servers: "%s"
                    properties: {security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: "a.B required password=x %s;"}
                """.formatted(
                        kafka(), hbase(), KafkaSandbox.shared().bootstrapServers(), SECRET));
        // The gateway must not rely on the cluster's settings.
        spark = new SparkSandbox(
                Commands.HOME,
                home,
                file,
                Map.of("spark.sql.ansi.enabled", "false", "spark.sql.session.timeZone", "Asia/Tehran"));
    }

    static synchronized SparkWorld shared() throws Exception {
        assumeTrue(IS_ON, "The tests with Spark need mvn -Pspark");
        if (shared == null) {
            shared = new SparkWorld();
        }
        return shared;
    }

    /** The keys of a schema, on one line. */
    String kafka() {
        return "type: kafka, bootstrap-servers: \"%s\", schema-registry: {url: \"%s\", token: %s}"
                .formatted(KafkaSandbox.shared().bootstrapServers(), registry.url(), SECRET);
    }

    String hbase() {
        return "type: hbase, zookeeper: \"%s\"".formatted(HBaseSandbox.shared().zookeeper());
    }

    /** The line of a gateway's configuration. */
    String engine(String more) throws IOException {
        return "engine: {spark: {url: \"" + spark.url() + "\"" + more + "}}\n";
    }

    /** What Spark's pages say of its one application. */
    JsonNode page(String path) throws IOException {
        String applications = spark.pageAddress() + "/api/v1/applications";
        return read(applications + "/" + read(applications).get(0).get("id").asText() + "/" + path);
    }

    private static JsonNode read(String address) throws IOException {
        try (var body = URI.create(address).toURL().openStream()) {
            return new ObjectMapper().readTree(body);
        }
    }
}
