package io.sluice.tests;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which part may know which. */
class BoundariesTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar") && !location.contains("/jdbc/shaded/"))
            .importPackages("io.sluice");

    private static final String CALCITE = "org.apache.calcite..";
    private static final String ENGINE = "io.sluice.engine..";
    private static final String SERVER = "io.sluice.server..";
    private static final String[] KAFKA = {"io.sluice.kafka..", "org.apache.kafka.."};
    private static final String[] HBASE = {"io.sluice.hbase..", "org.apache.hadoop.."};
    private static final String[] FORMATS = {"io.sluice.formats.."};

    private static void forbid(String from, String[]... targets) {
        noClasses()
                .that()
                .resideInAPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(Stream.of(targets).flatMap(Stream::of).toArray(String[]::new))
                .check(CLASSES);
    }

    private static String[] of(String... packages) {
        return packages;
    }

    @Test
    void adaptersKnowNoPlannerAndNoOtherStore() {
        String[] gateway = of(CALCITE, ENGINE, SERVER);
        forbid("io.sluice.api..", gateway, KAFKA, HBASE, FORMATS);
        forbid(FORMATS[0], gateway, KAFKA, HBASE);
        forbid(KAFKA[0], gateway, HBASE);
        forbid(HBASE[0], gateway, KAFKA);
        forbid("io.sluice.files..", gateway, KAFKA, HBASE);
    }

    @Test
    void theEngineKnowsNoStoreAndNoFrontEnd() {
        forbid(ENGINE, KAFKA, HBASE, of(SERVER, "org.apache.spark..", "org.eclipse.jetty.."));
    }

    @Test
    void theServerKnowsNoStoreAndOnlyTheEnginesTopPackage() {
        forbid(
                SERVER,
                KAFKA,
                HBASE,
                FORMATS,
                of(
                        "io.sluice.sandbox..",
                        "io.sluice.engine.*..",
                        "org.apache.calcite.sql..",
                        "org.apache.calcite.rel..",
                        "org.apache.calcite.jdbc.."));
    }

    @Test
    void loginsKnowNoProtocol() {
        forbid("io.sluice.auth..", of(SERVER, "org.eclipse.jetty..", "org.apache.calcite.avatica.."));
    }

    @Test
    void theDriverKnowsNothingOfTheGateway() {
        forbid("io.sluice.jdbc..", of("io.sluice.api..", ENGINE, SERVER));
    }

    @Test
    void theSessionCoreKnowsNoProtocol() {
        String[] protocols = of(
                CALCITE,
                "org.eclipse.jetty..",
                "com.google.protobuf..",
                "io.sluice.server.avatica..",
                "io.sluice.server.http..");
        forbid("io.sluice.server.session..", protocols);
        forbid("io.sluice.server.result..", protocols);
        slices().matching("io.sluice.server.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theGatewaysClassPathHoldsClientsAndNoServer() throws IOException {
        List<URL> entries = new ArrayList<>();
        for (String entry : Commands.classPath("gateway/server").split(File.pathSeparator, -1)) {
            entries.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader gateway = new URLClassLoader(entries.toArray(URL[]::new), null)) {
            List<String> clients =
                    List.of("org/apache/kafka/clients/consumer/KafkaConsumer", "org/apache/hadoop/hbase/client/Scan");
            List<String> others = List.of(
                    "kafka/Kafka",
                    "org/apache/hadoop/hbase/regionserver/HRegionServer",
                    "org/apache/hadoop/hbase/master/HMaster",
                    "org/apache/calcite/avatica/server/HttpServer",
                    "org/apache/calcite/adapter/csv/CsvSchemaFactory",
                    "org/apache/spark/sql/SparkSession",
                    "io/sluice/sandbox/Sandbox",
                    "org/junit/jupiter/api/Test");
            assertThat(clients).allMatch(name -> gateway.findResource(name + ".class") != null);
            assertThat(others).noneMatch(name -> gateway.findResource(name + ".class") != null);

            // The copies inside HBase's client fail on later JDKs.
            assertThat(gateway.findResource("org/apache/hadoop/security/UserGroupInformation.class"))
                    .asString()
                    .contains("hadoop-client-api");
            assertThat(gateway.findResource("META-INF/services/java.net.spi.InetAddressResolverProvider"))
                    .asString()
                    .contains("dnsjava");
        }
    }
}
