package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher in a tiny checkout, with scripts for Maven and Java: a real build would replace this one's jars. */
class LauncherTest {
    @TempDir
    Path directory;

    private Path checkout;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = directory.toRealPath().resolve("my checkout");
        source = write(checkout.resolve("gateway/server/src/main/java/A.java"), "");
        write(checkout.resolve("pom.xml"), "");
        write(checkout.resolve("adapters/api/pom.xml"), "");
        write(checkout.resolve("auth/pom.xml"), "");
        write(checkout.resolve("drivers/jdbc/pom.xml"), "");
        write(checkout.resolve("sluice"), Files.readString(Commands.HOME.resolve("sluice")));
        Files.createSymbolicLink(directory.resolve("link"), Path.of("my checkout/sluice"));
        write(directory.resolve("a jdk/bin/java"), "#!/bin/sh\nlocale charmap\nprintf '%s\\n' \"$@\"\n");
        write(directory.resolve("bin/mvn"), """
                #!/bin/sh
                echo "[INFO] Building sluice-server 1 [1/1]"
                if [ -e broken ]; then echo "[ERROR] A.java is broken"; exit 1; fi
                printf '%s' "$PWD/pom.xml" > gateway/server/target/classpath
                """);
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.setPosixFilePermissions(
                Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }

    private Commands.Outcome launch(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(directory.resolve("link").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.resolve("bin").toFile());
        builder.environment().put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", directory.resolve("a jdk").toString());
        builder.environment().put("JAVA_OPTS", "-Xmx1g -XX:+UseG1GC");
        builder.environment().put("SLUICE_HEAP_PERCENT", "70");
        builder.environment().put("LC_ALL", "C");
        return Commands.run(builder, "");
    }

    /** Makes everything so far older than what follows, however coarse the file system's clock is. */
    private void age() throws IOException {
        try (Stream<Path> files = Files.walk(checkout)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            }
        }
    }

    @Test
    void passesArgumentsAndOptionsThroughInUtf8() throws Exception {
        Commands.Outcome outcome = launch("sql", "-e", "SELECT * FROM t");
        assertThat(outcome.out().lines())
                .startsWith("UTF-8")
                .contains("-Xmx1g", "-XX:+UseG1GC")
                .doesNotContain("-XX:+UseParallelGC")
                .endsWith(
                        "%1$s/gateway/server/target/classes:%1$s/pom.xml:%1$s/plugins/*".formatted(checkout),
                        "io.sluice.server.cli.Main",
                        "sql",
                        "-e",
                        "SELECT * FROM t");
        assertThat(outcome.err()).contains("[1/1] sluice-server");
    }

    @Test
    void theSqlCommandUsesAClassArchiveUntilTheNextBuild() throws Exception {
        Path target = checkout.resolve("gateway/server/target");
        Path jar = write(target.resolve("sluice-server-1.jar"), "");
        write(target.resolve("sluice-server-1-tests.jar"), "");
        launch("sql");
        age();
        write(target.resolve("sql.jsa"), "");
        assertThat(launch("sql").out()).contains("-XX:SharedArchiveFile=" + target.resolve("sql.jsa"), jar + ":");
        assertThat(launch("serve").out()).doesNotContain("sql.jsa");
        age();
        Files.writeString(source, "changed");
        assertThat(launch("sql").out()).doesNotContain("SharedArchiveFile");
    }

    @Test
    void buildsOnlyAfterASourceChangesOrGoes() throws Exception {
        assertThat(launch().err()).contains("Building");
        age();
        write(checkout.resolve("gateway/server/src/test/java/ATest.java"), "");
        assertThat(launch().err()).isEmpty();
        Files.writeString(source, "changed");
        assertThat(launch().err()).contains("Building");
        age();
        Files.delete(source);
        assertThat(launch().err()).contains("Building");
    }

    @Test
    void aDistributionBuildsNothingAndKeepsTheOrderOfItsJars() throws Exception {
        Path home = checkout.resolveSibling("R&D tools");
        write(home.resolve("lib/classpath"), "./b.jar:./a.jar");
        Files.delete(directory.resolve("link"));
        Files.createSymbolicLink(
                directory.resolve("link"),
                write(home.resolve("bin/sluice"), Files.readString(checkout.resolve("sluice"))));
        Commands.Outcome outcome = launch("serve");
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out().lines())
                .containsSubsequence("-XX:MaxRAMPercentage=70", "-Xmx1g")
                .endsWith(
                        "%1$s/lib/b.jar:%1$s/lib/a.jar:%1$s/plugins/*".formatted(home),
                        "io.sluice.server.cli.Main",
                        "serve");
        assertThat(launch("bench").err()).contains("only in a checkout");
        Files.delete(home.resolve("lib/classpath"));
        assertThat(launch("serve").err()).contains("Link to it instead of copying it");
    }

    @Test
    void runsNothingAfterAFailedBuild() throws Exception {
        write(checkout.resolve("broken"), "");
        for (int attempt = 0; attempt < 2; attempt++) {
            Commands.Outcome outcome = launch("serve");
            assertThat(outcome.exitCode()).isEqualTo(1);
            assertThat(outcome.out()).isEmpty();
            assertThat(outcome.err()).contains("A.java is broken");
        }
    }
}
