package io.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import io.sluice.distribution.Installation.Outcome;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the tarball holds, and that it does the main job. */
class DistributionTest {
    private static final String THIS_JAVA = System.getProperty("java.home");
    private static final String TOPIC = Sandbox.uniqueName("orders");
    private static final String TABLE = Sandbox.uniqueName("users");

    private static Installation installation;
    private static Path home;
    private static List<String> jars;

    @BeforeAll
    static void install(@TempDir Path directory) throws Exception {
        installation = Installation.in(directory);
        home = installation.home();
        jars = namesIn(home.resolve("lib/classpath"));
        KafkaSandbox.shared().createTopic(TOPIC, 1, Map.of("compression.type", "zstd"));
        KafkaSandbox.shared()
                .produce(
                        TOPIC,
                        "{\"buyer\":\"u1\",\"price\":3}",
                        "{\"buyer\":\"u2\",\"price\":5}",
                        "{\"buyer\":\"u1\",\"price\":4}");
        HBaseSandbox.shared().createTable(TABLE);
        HBaseSandbox.shared()
                .put(
                        TABLE,
                        Stream.of(HBaseSandbox.row("u1", "d:name", "Ada"), HBaseSandbox.row("u2", "d:name", "Zoë")));
    }

    private static List<String> namesIn(Path classPath) throws IOException {
        return Stream.of(Files.readString(classPath).split(":", -1))
                .map(entry -> Path.of(entry).getFileName().toString())
                .toList();
    }

    private static List<String> classesOf(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(home.resolve("lib").resolve(jar).toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.endsWith("module-info.class"))
                    .toList();
        }
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).map(folder::relativize).toList();
        }
    }

    @Test
    void joinsKafkaAndHBaseOnThisJava() throws Exception {
        joinsKafkaAndHBaseOn(THIS_JAVA);
    }

    @Test
    void joinsKafkaAndHBaseOnJava25() throws Exception {
        joinsKafkaAndHBaseOn(Installation.required("SLUICE_JAVA_25_HOME"));
    }

    @Test
    void tellsItsVersion() throws Exception {
        assertThat(installation.run(installation.sluice(THIS_JAVA, "--version")).out())
                .isEqualTo("Sluice " + System.getProperty("sluice.version") + "\n");
    }

    @Test
    void reachesHBaseAsAUserWithNoName() throws Exception {
        List<String> nameless = List.of("unshare", "--user", "--map-user=54321");
        ProcessBuilder probe = new ProcessBuilder("sh", "-c", String.join(" ", nameless) + " true");
        assumeTrue(installation.run(probe).exitCode() == 0, "Needs unshare, and the right to make a user namespace");
        ProcessBuilder check = installation.sluice(
                THIS_JAVA, "check", "--hbase", HBaseSandbox.shared().zookeeper());
        check.command().addAll(0, nameless);
        Outcome checked = installation.run(check);
        assertThat(checked.exitCode()).as(checked.toString()).isZero();
    }

    private static void joinsKafkaAndHBaseOn(String java) throws Exception {
        List<Path> unpacked = filesIn(home);
        Path log = Files.createTempFile(installation.directory(), "gateway", ".log");
        ProcessBuilder serve = installation.sluice(
                java,
                "serve",
                "--port",
                "0",
                "--config",
                home.resolve("conf/sluice.yaml").toString());
        serve.environment().put("KAFKA_BROKERS", KafkaSandbox.shared().bootstrapServers());
        serve.environment().put("HBASE_ZOOKEEPER", HBaseSandbox.shared().zookeeper());
        Process gateway =
                serve.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            await().atMost(2, TimeUnit.MINUTES)
                    .until(() -> !gateway.isAlive() || Files.readString(log).contains("Schemas:"));
            Matcher url = Pattern.compile("jdbc:sluice:\\S+").matcher(Files.readString(log));
            assertThat(url.find()).as(Files.readString(log)).isTrue();
            String join = ("SELECT u.name, SUM(o.price) AS total FROM kafka.\"%s\" o JOIN hbase.\"%s\" u"
                            + " ON u.rowkey = o.buyer GROUP BY 1 ORDER BY 1")
                    .formatted(TOPIC, TABLE);
            Outcome joined = installation.run(
                    installation.sluice(java, "sql", "--url", url.group(), "--format", "csv", "-e", join));
            assertThat(joined.err()).isEmpty();
            assertThat(joined.out().lines()).containsExactly("name,total", "Ada,7", "Zoë,5");
            // The launcher has become the JVM, which so gets a supervisor's signals.
            assertThat(gateway.info().command().orElseThrow()).endsWith("/bin/java");
            gateway.destroy();
            assertThat(gateway.waitFor(1, TimeUnit.MINUTES)).isTrue();
        } finally {
            gateway.destroyForcibly();
        }
        // On a busy machine the query is logged as a slow one.
        assertThat(Files.readAllLines(log))
                .filteredOn(line -> !line.contains("outcome=finished"))
                .noneMatch(Pattern.compile("(?i)warn|error|exception|slf4j").asPredicate());
        assertThat(filesIn(home)).as("It can be read-only").containsExactlyInAnyOrderElementsOf(unpacked);
    }

    @Test
    void holdsTheJarsThatTheGatewayIsTestedWith() throws IOException {
        List<String> tested = namesIn(Installation.CHECKOUT.resolve("gateway/server/target/classpath"));
        assertThat(jars.stream().filter(jar -> !jar.startsWith("sluice-")))
                .containsExactlyInAnyOrderElementsOf(tested.stream()
                        .filter(jar -> !jar.startsWith("sluice-"))
                        .toList());
        assertThat(filesIn(home.resolve("lib")).stream().map(Path::toString).filter(name -> name.endsWith(".jar")))
                .containsExactlyInAnyOrderElementsOf(jars);
    }

    /** As the console's jars have, in place of classes. */
    private boolean hasScripts(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(home.resolve("lib").resolve(jar).toFile())) {
            return zip.stream().anyMatch(entry -> entry.getName().endsWith(".js"));
        }
    }

    @Test
    void holdsNoServerNoTestJarNoEmptyJarAndNoClassTwice() throws IOException {
        Map<String, String> owners = new HashMap<>();
        Set<String> overlaps = new TreeSet<>();
        for (String jar : jars) {
            List<String> classes = classesOf(jar);
            assertThat(!classes.isEmpty() || hasScripts(jar)).as(jar).isTrue();
            for (String name : classes) {
                String owner = owners.putIfAbsent(name, jar);
                if (owner != null) {
                    overlaps.add((owner + " hides " + jar).replaceAll("-\\d\\S*", ""));
                }
            }
        }
        // HBase's client holds copies of other libraries. The parent POM says why three must come before it.
        assertThat(overlaps)
                .allMatch(overlap -> overlap.contains("hbase-shaded-client"))
                .contains(
                        "dnsjava hides hbase-shaded-client",
                        "hadoop-client-api hides hbase-shaded-client",
                        "hadoop-client-runtime hides hbase-shaded-client");
        assertThat(jars).noneMatch(jar -> jar.contains("-test"));
        assertThat(owners.keySet().stream()
                        .filter(Pattern.compile("^(kafka/|scala/|org/junit/|junit/|org/assertj/|net/jqwik/"
                                        + "|io/sluice/(sandbox|demo|conformance)/)|/(HRegionServer|HMaster)\\.class")
                                .asPredicate()))
                .isEmpty();
    }

    @Test
    void theSbomAndTheNoticesDescribeEveryLibrary() throws IOException {
        String notices = Files.readString(home.resolve("THIRD-PARTY-NOTICES.txt"));
        JsonNode sbom =
                new ObjectMapper().readTree(home.resolve("sbom.cdx.json").toFile());
        List<String> described = new ArrayList<>();
        for (JsonNode library : sbom.path("components")) {
            String jar = library.path("name").asText() + "-"
                    + library.path("version").asText() + ".jar";
            described.add(jar);
            byte[] content = Files.readAllBytes(home.resolve("lib").resolve(jar));
            assertThat(library.path("hashes").findValuesAsText("content"))
                    .as(jar)
                    .contains(Hashing.sha256().hashBytes(content).toString());
            assertThat(jar.startsWith("sluice-") || notices.contains("\n" + jar + "\n"))
                    .as(jar)
                    .isTrue();
        }
        assertThat(described).containsExactlyInAnyOrderElementsOf(jars);
        assertThat(notices.lines()).contains("Apache Kafka", "Apache Calcite");
        assertThat(notices).doesNotContain("Licence: BSD-4-Clause");
    }

    @Test
    void holdsTheDriversAndTheDocs() throws IOException {
        assertThat(filesIn(home).stream().map(Path::toString))
                .contains(
                        "LICENSE",
                        "docs/install.md",
                        "drivers/dbeaver/drivers.xml",
                        "drivers/jdbc/sluice-jdbc.jar",
                        "drivers/odbc/odbc-linux.ini",
                        "drivers/tableau/sluice.taco",
                        "plugins/README.md");
    }

    @Test
    void theDemoComesWithItsOwnArchive() throws Exception {
        Outcome without = installation.run(installation.sluice(THIS_JAVA, "demo"));
        assertThat(without.exitCode()).isEqualTo(1);
        assertThat(without.err()).contains("demo.tar");
        installation.unpack("-demo.tar");
        assertThat(installation
                        .run(installation.sluice(THIS_JAVA, "demo", "--help"))
                        .out())
                .startsWith("Usage: sluice demo");
        assertThat(home.resolve("demo/kafka")).isDirectoryContaining("glob:**/kafka_2*.jar");
        assertThat(home.resolve("demo/hbase")).isDirectoryContaining("glob:**/hbase-server-*.jar");
    }
}
