package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar as a user downloads it from a gateway. */
class DriverJarTest {
    @TempDir
    static Path directory;

    private static Gateway gateway;
    private static Path jar;

    @BeforeAll
    static void download() throws IOException {
        gateway = Gateway.start(Configuration.parse(Path.of("sluice.yaml"), "server: {port: 0}", Map.of()));
        jar = directory.resolve("sluice-jdbc.jar");
        try (InputStream content = gateway.httpAddress()
                .resolve("/drivers/sluice-jdbc.jar")
                .toURL()
                .openStream()) {
            Files.copy(content, jar);
        }
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @Test
    void isSmallAndHoldsNoClassThatAnotherJarCouldHave() throws IOException {
        assertThat(Files.size(jar)).isLessThan(10_000_000);
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .allMatch(name -> name.startsWith("io/sluice/jdbc/")
                            || (name.startsWith("META-INF/") && !name.endsWith(".class")));
        }
    }

    @Test
    void carriesTheLicencesOfWhatItHolds() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar)) {
            assertThat(Files.readString(zip.getPath("META-INF/LICENSE"))).contains("Apache License");
            assertThat(Files.readString(zip.getPath("META-INF/NOTICE"))).contains("Avatica", "HttpComponents");
            assertThat(Files.readString(zip.getPath("META-INF/LICENSE-protobuf.txt")))
                    .contains("Google Inc.", "Redistributions in binary form");
        }
    }

    /** Java 24 and later would print warnings. */
    @Test
    void doesNotUseUnsafe() throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                assertThat(new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1)
                                .contains("sun/misc/Unsafe"))
                        .as(entry.getName())
                        .isFalse();
            }
        }
    }

    @Test
    void runsAloneOnThisJava() throws Exception {
        runsAloneOn(System.getProperty("java.home"));
    }

    @Test
    void runsAloneOnJava11() throws Exception {
        String home = System.getenv("SLUICE_JAVA_11_HOME");
        assumeTrue(home != null, "Set SLUICE_JAVA_11_HOME to a JDK 11");
        runsAloneOn(home);
    }

    private static void runsAloneOn(String javaHome) throws Exception {
        Commands.Outcome outcome = Commands.run(
                new ProcessBuilder(
                        Path.of(javaHome, "bin", "java").toString(),
                        "-cp",
                        jar.toString(),
                        Commands.HOME.resolve("examples/clients/Query.java").toString(),
                        gateway.jdbcUrl(),
                        "SELECT n, ARRAY[n], DATE '2024-02-29' FROM (VALUES 1, 2) AS t(n)"),
                "");
        assertThat(outcome).isEqualTo(new Commands.Outcome(0, "1\t[1]\t2024-02-29\n2\t[2]\t2024-02-29\n", ""));
    }
}
