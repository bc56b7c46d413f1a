package io.sluice.tests;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code sluice serve} with a small heap, in a time zone that is neither the tests' nor UTC. */
final class GatewayProcess implements AutoCloseable {
    private final Process process;
    private final Path log;
    private final URI address;

    GatewayProcess(Path directory, String... flags) throws IOException {
        this(directory, directory.resolve("plugins"), flags);
    }

    GatewayProcess(Path directory, Path plugins, String... flags) throws IOException {
        log = Files.createTempFile(directory, "gateway", ".log");
        process = Commands.java(
                        Commands.classPath("gateway/server") + File.pathSeparator + plugins + "/*",
                        List.of(
                                "-Xmx256m",
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+ExitOnOutOfMemoryError",
                                "-Duser.timezone=Asia/Kathmandu",
                                Commands.FOR_SPARK.get(0),
                                Commands.FOR_SPARK.get(1)),
                        "io.sluice.server.cli.Main",
                        Stream.concat(Stream.of("serve", "--port", "0"), Stream.of(flags))
                                .toArray(String[]::new))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        await().atMost(1, TimeUnit.MINUTES).until(() -> !process.isAlive() || log().contains("serialization="));
        Matcher url = Pattern.compile("url=([^;]+);").matcher(log());
        if (!url.find()) {
            throw new IllegalStateException("The gateway did not start: " + log());
        }
        address = URI.create(url.group(1));
    }

    URI address() {
        return address;
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        // With a signal that it can catch, it would wait for the cursors that a test left open.
        process.destroyForcibly().onExit().join();
    }
}
