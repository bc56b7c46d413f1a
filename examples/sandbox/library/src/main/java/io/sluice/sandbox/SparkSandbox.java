package io.sluice.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Spark Connect server and two executors, each a process on loopback. It needs a build with {@code -Pspark}. */
public final class SparkSandbox implements AutoCloseable {
    private static final String HOME = "examples/sandbox/spark/target/home";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
    private static final int EXECUTORS = 2;

    /** What Spark's own launcher opens. */
    private static final List<String> OPENED = List.of(
            "java.io",
            "java.lang",
            "java.lang.invoke",
            "java.lang.reflect",
            "java.net",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.nio.cs",
            "sun.util.calendar");

    private final Path directory;
    private final ProcessBuilder command;
    private final int port = freePort();
    private final int pagePort = freePort();
    private Process server;

    /**
     * Starts the cluster, and does not wait for it.
     *
     * @param sluice the installation that executors read with
     * @param configuration the file with their schemas
     * @param more settings of Spark's
     */
    public SparkSandbox(Path checkout, Path sluice, Path configuration, Map<String, String> more) throws IOException {
        directory = Files.createTempDirectory("sluice-spark-");
        Path jars = Files.createSymbolicLink(
                directory.resolve("jars"), checkout.resolve(HOME + "/jars").toAbsolutePath());
        Files.createFile(directory.resolve("RELEASE"));
        String source = checkout.resolve("gateway/spark/source/target/sluice-spark.jar")
                .toAbsolutePath()
                .toString();
        // Tests do without the optimizing compiler, and so does their cluster.
        List<String> options = new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:TieredStopAtLevel="))
                .toList());
        options.addAll(List.of("-XX:+UseParallelGC", "-Djava.io.tmpdir=" + directory));
        Map<String, String> settings = new HashMap<>(Map.of(
                "spark.master", "local-cluster[" + EXECUTORS + ",1,1024]",
                "spark.app.name", "sandbox",
                "spark.connect.grpc.binding.address", "127.0.0.1",
                "spark.connect.grpc.binding.port", String.valueOf(port),
                "spark.ui.port", String.valueOf(pagePort),
                "spark.sql.shuffle.partitions", String.valueOf(EXECUTORS),
                "spark.executor.extraClassPath", source,
                "spark.executor.extraJavaOptions", String.join(" ", options),
                "spark.sluice.home", sluice.toAbsolutePath().toString(),
                "spark.sluice.config", configuration.toAbsolutePath().toString()));
        settings.putAll(more);
        List<String> words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx2g"));
        words.addAll(options);
        OPENED.forEach(name -> words.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        settings.forEach((name, value) -> words.add("-D" + name + "=" + value));
        words.addAll(List.of(
                "-Dio.netty.tryReflectionSetAccessible=true",
                "-cp",
                jars + "/*:" + source,
                "org.apache.spark.sql.connect.service.SparkConnectServer"));
        command = new ProcessBuilder(words)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("server.log").toFile());
        command.environment()
                .putAll(Map.of(
                        "SPARK_HOME", directory.toString(),
                        "SPARK_SCALA_VERSION", "2.13",
                        "SPARK_LOCAL_IP", "127.0.0.1",
                        "SPARK_LOCAL_HOSTNAME", "127.0.0.1",
                        "JAVA_HOME", System.getProperty("java.home")));
        server = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public static boolean isBuilt(Path checkout) {
        return Files.isDirectory(checkout.resolve(HOME));
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the server and both executors are up. */
    public String url() throws IOException {
        Instant deadline = Instant.now().plus(START_TIMEOUT);
        while (!serverLog().contains("Spark Connect server started")
                || executors().size() < EXECUTORS) {
            if (!server.isAlive() || Instant.now().isAfter(deadline)) {
                throw new IOException("Spark did not start: " + serverLog());
            }
            StoreProcess.pause();
        }
        return "sc://127.0.0.1:" + port;
    }

    /** Spark's own pages. */
    public String pageAddress() {
        return "http://127.0.0.1:" + pagePort;
    }

    /** Spark replaces one that dies. */
    public List<ProcessHandle> executors() {
        return server.children().toList();
    }

    private String serverLog() throws IOException {
        return new String(Files.readAllBytes(directory.resolve("server.log")), UTF_8);
    }

    /** Of the server and of every executor so far. */
    public String logs() throws IOException {
        StringBuilder all = new StringBuilder(serverLog());
        try (Stream<Path> files = Files.walk(directory.resolve("work"))) {
            for (Path log : files.filter(file -> file.endsWith("stderr") || file.endsWith("stdout"))
                    .toList()) {
                all.append(new String(Files.readAllBytes(log), UTF_8));
            }
        }
        return all.toString();
    }

    public void kill() {
        List<ProcessHandle> executors = executors();
        server.destroyForcibly().onExit().join();
        executors.forEach(ProcessHandle::destroyForcibly);
    }

    /** On the same port, with no memory of any session. */
    public void restart() throws IOException {
        kill();
        server = command.start();
    }

    @Override
    public void close() {
        kill();
        Keeper.remove(directory);
    }
}
