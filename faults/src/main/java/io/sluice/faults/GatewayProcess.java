package io.sluice.faults;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code sluice serve} as a child process on free loopback ports. It exits if it ever runs out of memory. */
final class GatewayProcess implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("(?s)url=([^;\\s]+);.*For ODBC and psql: (\\S+)\\s");

    private final Process process;
    private final Path log;
    private final URI httpAddress;
    private final int postgresPort;

    /** @param wrapper a command that ends by running its arguments in its own process, or nothing */
    GatewayProcess(Path directory, List<String> wrapper, String configuration, List<String> jvmOptions)
            throws Exception {
        Path file = Files.writeString(
                directory.resolve("sluice.yaml"), configuration.isBlank() ? "schemas: {}" : configuration);
        Path server = home().resolve("gateway/server/target");
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(tool("java"), "-XX:+UseParallelGC", "-XX:+ExitOnOutOfMemoryError"));
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "-cp",
                server.resolve("classes")
                        + File.pathSeparator
                        + Files.readString(server.resolve("classpath")).strip()));
        command.addAll(List.of("io.sluice.server.cli.Main", "serve", "--config", file.toString()));
        command.addAll(List.of("--port", "0", "--postgres-port", "0"));
        log = directory.resolve("log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        Trial.await(
                "the gateway to start",
                Trial.PATIENCE,
                () -> !process.isAlive() || READY.matcher(log()).find());
        Matcher ready = READY.matcher(log());
        Trial.require(ready.find(), "The gateway did not start: " + log());
        httpAddress = URI.create(ready.group(1));
        postgresPort = URI.create(ready.group(2)).getPort();
    }

    /** The checkout. */
    static Path home() {
        return Path.of(System.getProperty("sluice.home", ".")).toAbsolutePath();
    }

    static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    URI httpAddress() {
        return httpAddress;
    }

    int postgresPort() {
        return postgresPort;
    }

    int port(Client client) {
        return client == Client.SLUICE ? httpAddress.getPort() : postgresPort;
    }

    Connection connect(Client client) throws SQLException {
        return client.connect(port(client));
    }

    long pid() {
        return process.pid();
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    /** Fails if it has exited by itself. */
    @Override
    public void close() throws IOException {
        boolean wasAlive = process.isAlive();
        process.destroyForcibly().onExit().join();
        if (!wasAlive) {
            throw new IOException("The gateway exited: " + log());
        }
    }
}
