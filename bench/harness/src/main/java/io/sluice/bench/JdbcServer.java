package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A server in a process of its own, which prints its JDBC URL when it is ready, and one connection to it. */
final class JdbcServer implements AutoCloseable {
    static final Path HOME =
            Path.of(Objects.requireNonNull(System.getProperty("sluice.home"), "Start this with ./sluice bench"));

    private final Process process;
    private final String url;
    private final Connection connection;

    JdbcServer(ProcessBuilder command) {
        try {
            process = command.redirectErrorStream(true).start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
            BufferedReader output = process.inputReader(UTF_8);
            url = awaitUrl(output);
            connection = DriverManager.getConnection(url);
            Thread echo = new Thread(() ->
                    output.lines().filter(line -> !line.startsWith("Schemas:")).forEach(System.err::println));
            echo.setDaemon(true);
            // Reading ends with an exception when the process is stopped.
            echo.setUncaughtExceptionHandler((thread, closed) -> {});
            echo.start();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Starts Sluice as a user does. */
    static JdbcServer sluice(Stores stores, String javaOptions) {
        List<String> command = new ArrayList<>(List.of(HOME.resolve("sluice").toString(), "serve", "--port", "0"));
        command.addAll(stores.flags());
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("JAVA_OPTS", javaOptions);
        return new JdbcServer(builder);
    }

    private static String awaitUrl(BufferedReader output) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.contains("jdbc:")) {
                return line.substring(line.indexOf("jdbc:"));
            }
            System.err.println(line);
        }
        throw new IOException("The server ended before it was ready");
    }

    String url() {
        return url;
    }

    Connection connection() {
        return connection;
    }

    Peer.Way way(String tuning, Workload workload, int fetchSize) {
        return new JdbcWork(connection, workload, sql -> sql).way(tuning, fetchSize);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
