package io.sluice.tests;

import static org.awaitility.Awaitility.await;

import io.sluice.auth.login.PasswordFile;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.StockDriver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Three gateway processes behind HAProxy, as docs/replicas.md configures it. */
final class BalancedReplicas implements AutoCloseable {
    static final List<String> NAMES = List.of("one", "two", "three");
    static final int NUMBERS = 1000;

    private static final String PASSWORD = "a password";
    private static final String CONFIGURATION = """
            server: {port: %d, postgres-port: %d, shutdown-grace: 20s}
            replicas: {secret: 0123456789abcdef0123456789abcdef, name: %s, port: %d, peers: [%s]}
            auth:
              password-file: users.txt
              roles:
                admin: {users: [root], grants: [{tables: "*", allow: [select, admin]}]}
                user: {users: [ana, bo], grants: [{tables: "*", allow: [select, insert, ddl]}]}
            schemas:
              kafka:
                type: kafka
                bootstrap-servers: %s
                writable: true
                timeout: 30s # A new JVM on a busy machine is slow to load the client.
                include: [none]
                tables:
                  log: {topic: %s, columns: [{name: tag, type: VARCHAR}, {name: n, type: INTEGER}]}
              files: {type: files, directory: files}
            """;

    private record Ports(int http, int postgres, int link) {}

    private final Path directory;
    private final Map<String, Ports> ports = new LinkedHashMap<>();
    private final Map<String, Process> processes = new ConcurrentHashMap<>();
    private final Ports balancer;
    private final HttpClient http = HttpClient.newHttpClient();

    BalancedReplicas(Path directory) throws Exception {
        this.directory = directory;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        balancer = freePorts();
        for (String name : NAMES) {
            ports.put(name, freePorts());
        }
        String topic = Sandbox.uniqueName("replicas");
        KafkaSandbox.shared().createTopic(topic, 1);
        Files.writeString(
                Files.createDirectory(directory.resolve("files")).resolve("numbers.csv"),
                IntStream.range(0, NUMBERS).mapToObj(String::valueOf).collect(Collectors.joining("\n", "n\n", "\n")));
        for (String user : List.of("ana", "bo", "root")) {
            PasswordFile.set(directory.resolve("users.txt"), user, PASSWORD);
        }
        String peers = ports.values().stream()
                .map(own -> "'127.0.0.1:" + own.link + "'")
                .collect(Collectors.joining(", "));
        String documented = Files.readString(Commands.HOME.resolve("docs/replicas.md"))
                .replaceAll("(?s).*```haproxy\n(.*?)```.*", "$1")
                .replace("bind :8765", "bind 127.0.0.1:" + balancer.http)
                .replace("bind :5439", "bind 127.0.0.1:" + balancer.postgres);
        for (String name : NAMES) {
            Ports own = ports.get(name);
            Files.writeString(
                    directory.resolve(name + ".yaml"),
                    CONFIGURATION.formatted(
                            own.http,
                            own.postgres,
                            name,
                            own.link,
                            peers,
                            KafkaSandbox.shared().bootstrapServers(),
                            topic));
            documented = documented
                    .replaceAll(name + " \\S+:8765", name + " 127.0.0.1:" + own.http)
                    .replaceAll(name + " \\S+:5439", name + " 127.0.0.1:" + own.postgres);
        }
        startThoseThatAreDown();
        Path file = Files.writeString(directory.resolve("haproxy.cfg"), documented);
        launch("haproxy", new ProcessBuilder("haproxy", "-db", "-f", file.toString()));
        await().ignoreExceptions().until(() -> readiness(balancer.http) == 200);
    }

    /** Below the range from which the system takes the ports of clients, so that one stays free during a restart. */
    private Ports freePorts() {
        int[] free = new Random()
                .ints(10_000, 30_000)
                .distinct()
                .filter(BalancedReplicas::isFree)
                .limit(3)
                .toArray();
        return new Ports(free[0], free[1], free[2]);
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    private void launch(String name, ProcessBuilder command) throws IOException {
        processes.put(
                name,
                command.redirectErrorStream(true)
                        .redirectOutput(directory.resolve(name + ".log").toFile())
                        .start());
    }

    void startThoseThatAreDown() throws IOException {
        for (String name : NAMES) {
            if (!processes.containsKey(name) || !process(name).isAlive()) {
                launch(
                        name,
                        Commands.sluice(
                                List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                                "serve",
                                "--config",
                                directory.resolve(name + ".yaml").toString()));
            }
        }
        for (String name : NAMES) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> !process(name).isAlive() || log(name).contains("serialization="));
            if (!process(name).isAlive()) {
                throw new IllegalStateException(log(name));
            }
        }
    }

    Process process(String name) {
        return processes.get(name);
    }

    String log(String name) throws IOException {
        return Files.readString(directory.resolve(name + ".log"));
    }

    URI address(String name) {
        return URI.create("http://127.0.0.1:" + ports.get(name).http);
    }

    int readiness(String name) throws Exception {
        return readiness(ports.get(name).http);
    }

    private int readiness(int port) throws Exception {
        return http.send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/health/ready"))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    /** Through the balancer. The client is sluice, pgjdbc, or one of Apache's drivers. */
    Connection connect(String client, String user) throws SQLException {
        return connect(balancer, client, user);
    }

    Connection connectDirectly(String replica, String client, String user) throws SQLException {
        return connect(ports.get(replica), client, user);
    }

    /** A connection through the balancer that lives on this replica.  */
    Connection connectOn(String replica, String client, String user) throws Exception {
        Random turns = new Random(1);
        for (int attempt = 0; attempt < 100; attempt++) {
            Connection connection = connect(client, user);
            if (home(connection).equals(replica)) {
                return connection;
            }
            connection.close();
            // Otherwise each round could take a multiple of three requests.
            for (int extra = turns.nextInt(3); extra > 0; extra--) {
                readiness(balancer.http);
            }
        }
        throw new IllegalStateException("No connection reached " + replica);
    }

    static String home(Connection connection) throws SQLException {
        String sql = "SELECT replica FROM system.queries WHERE sql LIKE '%" + UUID.randomUUID() + "%'";
        return String.join(",", StockDriver.rows(connection, sql));
    }

    static Properties login(String user) {
        Properties login = new Properties();
        login.putAll(Map.of("user", user, "password", PASSWORD));
        return login;
    }

    private static Connection connect(Ports to, String client, String user) throws SQLException {
        Properties login = login(user);
        return switch (client) {
            case "sluice" -> DriverManager.getConnection("jdbc:sluice://127.0.0.1:" + to.http, login);
            case "pgjdbc" ->
                DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + to.postgres + "/sluice", login);
            default -> {
                login.put("transparent_reconnection", "true");
                yield StockDriver.valueOf(client).connect(URI.create("http://127.0.0.1:" + to.http), login);
            }
        };
    }

    @Override
    public void close() {
        processes.values().forEach(process -> process.destroyForcibly().onExit().join());
    }
}
