package io.sluice.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The tarball, unpacked outside the checkout in a path with a space, and run through a link from elsewhere. */
record Installation(Path directory) {
    static final Path CHECKOUT = Path.of(System.getProperty("sluice.home")).normalize();
    private static final String NAME = "sluice-" + System.getProperty("sluice.version");

    record Outcome(int exitCode, String out, String err) {}

    static Installation in(Path directory) throws Exception {
        Installation installation = new Installation(directory.toRealPath());
        Files.createDirectories(installation.home());
        installation.unpack(".tar.gz");
        Files.createSymbolicLink(
                directory.resolve("link"),
                installation.directory.relativize(installation.home().resolve("bin/sluice")));
        return installation;
    }

    /** A variable that CI must set, and without which the test is otherwise skipped. */
    static String required(String variable) {
        String value = System.getenv(variable);
        assumeTrue(value != null || System.getenv("CI") != null, "Set " + variable);
        assertThat(value).as(variable).isNotNull();
        return value;
    }

    Path home() {
        return directory.resolve("my programs").resolve(NAME);
    }

    void unpack(String suffix) throws Exception {
        Path archive = CHECKOUT.resolve("gateway/distribution/target").resolve(NAME + suffix);
        assertThat(run(new ProcessBuilder("tar", "-xf", archive.toString())
                        .directory(home().getParent().toFile())))
                .isEqualTo(new Outcome(0, "", ""));
    }

    ProcessBuilder sluice(String javaHome, String... arguments) {
        List<String> command = new ArrayList<>(List.of(directory.resolve("link").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().put("JAVA_HOME", javaHome);
        builder.environment().put("JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1");
        return builder;
    }

    Outcome run(ProcessBuilder command) throws IOException, InterruptedException {
        Path out = Files.createTempFile(directory, "out", ".txt");
        Path err = Files.createTempFile(directory, "err", ".txt");
        Process process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
            return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroy();
        }
    }
}
