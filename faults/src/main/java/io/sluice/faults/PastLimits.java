package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Requests under, just past and far past each limit of size, alone and many at once, to a gateway with a small heap. */
final class PastLimits implements Scenario {
    private static final int MESSAGE_BYTES = 8 << 20;
    private static final int AT_ONCE = 32;
    private static final String WORKED = "worked";

    /** Gives {@link #WORKED}, or the SQLSTATE or HTTP status and the message. */
    private interface Sender {
        String send(int size) throws Exception;
    }

    /** @param refusal a pattern for the start of what the sender gives past the limit */
    private record Limit(String name, int under, int past, int farPast, String refusal, Sender sender) {}

    private interface Work {
        void run(Connection connection) throws SQLException;
    }

    @Override
    public void run(Trial trial) throws Exception {
        GatewayProcess gateway = trial.gateway("engine: {query-timeout: 20s}", "-Xmx256m");
        List<Limit> limits = new ArrayList<>(httpLimits(gateway));
        for (Client client : Client.values()) {
            requireAnswer(gateway, client);
            limits.addAll(clientLimits(gateway, client));
        }
        Duration slowest = Duration.ZERO;
        String slowestName = "";
        for (Limit limit : limits) {
            for (int size : trial.isShort() ? List.of(limit.past) : List.of(limit.past, limit.farPast)) {
                Duration time = timeRefusal(limit, size);
                for (int tries = 1; tries < 3 && time.toMillis() >= 1000; tries++) {
                    time = timeRefusal(limit, size);
                }
                if (time.compareTo(slowest) > 0) {
                    slowest = time;
                    slowestName = limit.name;
                }
            }
        }
        trial.figure("Limits passed, in a heap of 256 MB", limits.size());
        trial.figure("Slowest refusal, with up to three tries to take under a second: " + slowestName, slowest);
        // The short form shares its machine with a build.
        Trial.require(slowest.toMillis() < (trial.isShort() ? 10_000 : 1000), "A refusal was slow: " + slowestName);
        int worked = 0;
        int sentAtOnce = 0;
        for (Limit limit : trial.isShort() ? limits.subList(1, 2) : limits) {
            worked += requireClean(limit, limit.sender.send(limit.under)).equals(WORKED) ? 1 : 0;
            sentAtOnce += sendAtOnce(limit, limit.under) + (trial.isShort() ? 0 : sendAtOnce(limit, limit.past));
        }
        if (!trial.isShort()) {
            trial.figure("Of those, worked just under the limit, while the others failed cleanly", worked);
        }
        trial.figure("Requests around a limit, sent " + AT_ONCE + " at a time", sentAtOnce);
        for (Client client : Client.values()) {
            requireAnswer(gateway, client);
        }
    }

    private static Duration timeRefusal(Limit limit, int size) throws Exception {
        Stopwatch time = Stopwatch.createStarted();
        String outcome = limit.sender.send(size);
        Trial.require(outcome.matches("(?s)(" + limit.refusal + ").*"), limit.name + " at " + size + ": " + outcome);
        return time.elapsed();
    }

    /** A lack of memory, room or time is a clean failure too. */
    private static String requireClean(Limit limit, String outcome) {
        Trial.require(
                outcome.matches("(?s)(" + WORKED + "|53200|53300|54000|57014|" + limit.refusal + ").*"),
                limit.name + ": " + outcome);
        return outcome;
    }

    private static int sendAtOnce(Limit limit, int size) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            Callable<String> send = () -> limit.sender.send(size);
            for (Future<String> outcome : threads.invokeAll(Collections.nCopies(AT_ONCE, send))) {
                requireClean(limit, outcome.get());
            }
            return AT_ONCE;
        } finally {
            threads.shutdownNow();
        }
    }

    private static void requireAnswer(GatewayProcess gateway, Client client) throws SQLException {
        try (Connection connection = gateway.connect(client);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT SUM(n) FROM (VALUES (1), (2)) AS t(n)")) {
            Trial.require(rows.next() && rows.getLong(1) == 3, "A plain query gave a wrong answer");
        }
    }

    private static List<Limit> httpLimits(GatewayProcess gateway) {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        String start = "{\"request\":\"databaseProperties\",\"other\":";
        byte[] spaces = " ".repeat(1 << 16).getBytes(UTF_8);
        Sender body = count -> {
            List<byte[]> pieces = new ArrayList<>(Collections.nCopies(count, spaces));
            pieces.add(0, (start + "0}").getBytes(UTF_8));
            return post(http, request(gateway).POST(HttpRequest.BodyPublishers.ofByteArrays(pieces)));
        };
        Sender tokens = count -> post(http, json(gateway, start + "[" + "{},".repeat(count / 2) + "0]}"));
        Sender levels = count -> post(http, json(gateway, start + "[".repeat(count) + "]".repeat(count) + "}"));
        Sender header = length -> post(http, json(gateway, start + "0}").header("Other", "a".repeat(length)));
        return List.of(
                new Limit("an HTTP body", 127, 128, 1600, "54000", body),
                new Limit("JSON tokens", 999_000, 1_000_002, 5_000_000, "08P01.*Token count", tokens),
                new Limit("JSON levels", 99, 100, 1_000_000, "08P01.*nesting depth", levels),
                new Limit("HTTP headers", 70 << 10, 73 << 10, 200 << 10, "431", header));
    }

    private static HttpRequest.Builder request(GatewayProcess gateway) {
        return HttpRequest.newBuilder(gateway.httpAddress()).timeout(Trial.PATIENCE);
    }

    private static HttpRequest.Builder json(GatewayProcess gateway, String body) {
        return request(gateway).POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static String post(HttpClient http, HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return switch (response.statusCode()) {
            case 200 -> WORKED;
            case 500 -> response.body().replaceFirst("(?s).*\"sqlState\":\"(\\w+)\".*", "$1 ") + response.body();
            default -> response.statusCode() + " " + response.body();
        };
    }

    private static List<Limit> clientLimits(GatewayProcess gateway, Client client) {
        Port port = new Port(gateway, client);
        List<Limit> limits = new ArrayList<>(List.of(
                port.sql(
                        "a statement",
                        3_999_000,
                        4_000_000,
                        8_000_000,
                        size -> "SELECT LENGTH('" + "a".repeat(size) + "')"),
                port.sql(
                        "an IN list",
                        220_000,
                        600_000,
                        1_000_000,
                        size -> "SELECT 1 WHERE 7 IN (" + numbers(size) + ")"),
                port.sql("parentheses", 100, 101, 1_000_000, size -> "SELECT " + nested("(", ")", size)),
                port.sql(
                        "arrays", 100, 101, 500_000, size -> "SELECT CARDINALITY(" + nested("ARRAY[", "]", size) + ")"),
                port.sql("CASE", 1000, 1001, 100_000, size -> "SELECT " + nested("CASE WHEN TRUE THEN ", " END", size)),
                port.sql("a sum", 5000, 5001, 1_000_000, size -> "SELECT 1" + "+1".repeat(size)),
                port.sql("a chain", 9_990, 10_001, 400_000, size -> "SELECT 1=1" + " OR 1=2".repeat(size)),
                port.limit(
                        "a name", 1024, 1025, 3_000_000, "42601", size -> execute("SELECT 1 AS " + "a".repeat(size))),
                port.limit("a number", 1000, 2001, 3_000_000, "22003", size -> execute("SELECT " + "1".repeat(size))),
                port.limit(
                        "a parameter", MESSAGE_BYTES - 1000, MESSAGE_BYTES, 12_000_000, "54000", size -> connection -> {
                            try (PreparedStatement statement = connection.prepareStatement("SELECT LENGTH(?)")) {
                                statement.setString(1, "a".repeat(size));
                                statement.executeQuery().next();
                            }
                        }),
                port.limit("an array parameter", 499_000, 500_001, 900_000, "54000", size -> connection -> {
                    try (PreparedStatement statement =
                            connection.prepareStatement("SELECT CARDINALITY(CAST(? AS INTEGER ARRAY))")) {
                        statement.setArray(
                                1,
                                connection.createArrayOf(
                                        "integer", Collections.nCopies(size, 7).toArray(Integer[]::new)));
                        statement.executeQuery().next();
                    }
                })));
        return limits;
    }

    private static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).collect(Collectors.joining(","));
    }

    private static String nested(String open, String close, int levels) {
        return open.repeat(levels) + "1" + close.repeat(levels);
    }

    private static Work execute(String sql) {
        return connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.executeQuery(sql).next();
            }
        };
    }

    private record Port(GatewayProcess gateway, Client client) {
        Limit sql(String name, int under, int past, int farPast, IntFunction<String> sql) {
            return limit(name, under, past, farPast, "54000", size -> execute(sql.apply(size)));
        }

        Limit limit(String name, int under, int past, int farPast, String refusal, IntFunction<Work> work) {
            return new Limit(name + " from " + client.title, under, past, farPast, refusal, size -> {
                try (Connection connection = gateway.connect(client)) {
                    work.apply(size).run(connection);
                    return WORKED;
                } catch (SQLException failure) {
                    return failure.getSQLState() + " "
                            + Ascii.truncate(String.valueOf(failure.getMessage()), 300, "...");
                }
            });
        }
    }
}
