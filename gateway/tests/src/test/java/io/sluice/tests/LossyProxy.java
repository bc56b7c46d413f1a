package io.sluice.tests;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.sluice.jdbc.Extensions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/** Stands between a driver and a gateway. It counts requests, and can lose replies after the gateway has acted. */
final class LossyProxy implements AutoCloseable {
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<byte[]> requests = new CopyOnWriteArrayList<>();
    private final AtomicInteger count = new AtomicInteger();
    private volatile URI target;
    private volatile boolean passesCookies = true;
    private volatile IntPredicate loses = number -> false;

    LossyProxy(URI target) throws IOException {
        this.target = target;
        server.setExecutor(threads);
        server.createContext("/", this::forward);
        server.start();
    }

    String url() {
        return "jdbc:sluice://127.0.0.1:" + server.getAddress().getPort();
    }

    URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    void dropCookies() {
        passesCookies = false;
    }

    List<byte[]> requests() {
        return requests;
    }

    void redirect(URI other) {
        target = other;
    }

    /** Is asked about each reply, by its number from now on. */
    void lose(IntPredicate which) {
        count.set(0);
        loses = which;
    }

    HttpResponse<byte[]> send(byte[] request) throws IOException, InterruptedException {
        return send(request, Map.of("Content-Type", List.of(Extensions.CONTENT_TYPE)));
    }

    private HttpResponse<byte[]> send(byte[] request, Map<String, List<String>> headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder sent = HttpRequest.newBuilder(target);
        for (String name : List.of("Content-Type", "User-Agent", "Cookie")) {
            headers.getOrDefault(name, List.of()).forEach(value -> sent.header(name, value));
        }
        return client.send(
                sent.POST(HttpRequest.BodyPublishers.ofByteArray(request)).build(),
                HttpResponse.BodyHandlers.ofByteArray());
    }

    private void forward(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] request = exchange.getRequestBody().readAllBytes();
            requests.add(request);
            HttpResponse<byte[]> reply = send(request, exchange.getRequestHeaders());
            int number = count.getAndIncrement();
            if (!loses.test(number)) {
                if (passesCookies) {
                    reply.headers()
                            .allValues("Set-Cookie")
                            .forEach(cookie -> exchange.getResponseHeaders().add("Set-Cookie", cookie));
                }
                exchange.getResponseHeaders()
                        .put("Content-Type", reply.headers().allValues("Content-Type"));
                exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
                exchange.getResponseBody().write(reply.body());
            } else if (number % 4 == 2) {
                exchange.sendResponseHeaders(503, -1);
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
