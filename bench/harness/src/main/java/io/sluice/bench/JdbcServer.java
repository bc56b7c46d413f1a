package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server in a process of its own. What it prints goes to a log in {@link #WORK}. */
final class JdbcServer implements AutoCloseable {
    static final Path HOME =
            Path.of(Objects.requireNonNull(System.getProperty("sluice.home"), "Start this with ./sluice bench"));
    static final Path WORK = HOME.resolve("bench/harness/target/run");

    private static final Pattern URL = Pattern.compile("jdbc:\\S*?//([^/;\\s]+)");
    private static final Pattern POSTGRES_URL = Pattern.compile("postgresql://\\S+");
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");
    private static final int START_SECONDS = 120;

    enum Driver {
        SLUICE("jdbc:sluice://%s"),
        STOCK("jdbc:avatica:remote:url=http://%s;serialization=protobuf"),
        STOCK_JSON("jdbc:avatica:remote:url=http://%s;serialization=json"),
        TRINO("jdbc:trino://%s?user=bench");

        private final String url;

        Driver(String url) {
            this.url = url;
        }
    }

    private final Process process;
    private final String address;
    private final CompletableFuture<String> postgresAddress = new CompletableFuture<>();

    /** For a server that prints its JDBC URL when it is ready. */
    JdbcServer(String name, ProcessBuilder command) {
        this(
                name,
                command,
                line -> URL.matcher(line).results().map(url -> url.group(1)).findFirst());
    }

    /** Returns once {@code ready} has made an address of a line of the server's output. */
    JdbcServer(String name, ProcessBuilder command, Function<String, Optional<String>> ready) {
        Path log = WORK.resolve(name + ".log");
        try {
            process = command.redirectErrorStream(true).start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        CompletableFuture<String> found = new CompletableFuture<>();
        Thread reader = new Thread(() -> {
            try (Writer out = Files.newBufferedWriter(log, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                BufferedReader output = process.inputReader(UTF_8);
                for (String line = output.readLine(); line != null; line = output.readLine()) {
                    out.append(line).append('\n').flush();
                    ready.apply(line).ifPresent(found::complete);
                    POSTGRES_URL.matcher(line).results().forEach(url -> postgresAddress.complete(url.group()));
                }
                throw new IOException("The server ended");
            } catch (IOException ended) {
                found.completeExceptionally(ended);
            }
        });
        reader.setDaemon(true);
        reader.start();
        try {
            address = found.orTimeout(START_SECONDS, TimeUnit.SECONDS).join();
        } catch (CompletionException failure) {
            process.destroyForcibly();
            throw new IllegalStateException("It did not start. See " + HOME.relativize(log), failure);
        }
    }

    /** Starts Sluice as a user does. */
    static JdbcServer sluice(Stores stores, String javaOptions) {
        List<String> command = new ArrayList<>(List.of(HOME.resolve("sluice").toString(), "serve", "--port", "0"));
        command.addAll(stores.flags());
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("JAVA_OPTS", javaOptions);
        return new JdbcServer("sluice", builder);
    }

    /** The command for a peer's JVM: the same Java as Sluice's, and the huge pages that Sluice's launcher asks for. */
    static List<String> java(String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        if (Files.exists(Path.of("/sys/kernel/mm/transparent_hugepage"))) {
            command.add("-XX:+UseTransparentHugePages");
        }
        command.addAll(List.of(arguments));
        return command;
    }

    /** A new connection, which ends with the server at the latest. */
    Connection connect(Driver driver) {
        return connect(driver, "");
    }

    Connection connect(Driver driver, String path) {
        try {
            return DriverManager.getConnection(driver.url.formatted(address + path));
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** The host and the HTTP port. */
    String address() {
        return address;
    }

    /** Sluice prints it after its JDBC URL. */
    URI postgresAddress() {
        return URI.create(
                postgresAddress.orTimeout(START_SECONDS, TimeUnit.SECONDS).join());
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** The peak resident size, or 0 where the system does not tell it as Linux does. */
    long peakMegabytes() {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid(), "status")));
            return peak.find() ? Long.parseLong(peak.group(1)) / 1024 : 0;
        } catch (IOException unknown) {
            return 0;
        }
    }

    /** Gives the server a moment to end by itself, in which a profiler writes its recording. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 5, TimeUnit.SECONDS).join();
        process.destroyForcibly().onExit().join();
    }
}
