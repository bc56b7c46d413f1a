package io.sluice.server.replica;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.tls.SharedSecretTls;
import io.sluice.server.config.ReplicaSettings;
import io.sluice.server.http.HttpEndpoint;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Both ends of HTTP over mutual TLS. It has threads of its own, so replicas whose clients all wait for each other's still
 * answer. Nothing that arrives here is ever sent on.
 */
final class Link implements AutoCloseable {
    private static final int THREADS = 1000;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

    /** Longer than the JDK's client keeps a socket, so that no request meets one that is closing. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(25);

    /** A client's headers, and its certificates. */
    private static final int MAX_HEADER_BYTES = 160 << 10;

    /** Replicas of two versions run side by side during an upgrade. */
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** A question and its answer, both sent as JSON. */
    record Call<Q, A>(String path, Class<Q> question, Class<A> answer) {}

    private final Map<String, Request.Handler> handlers = new ConcurrentHashMap<>();
    private final Server server;
    private final ServerConnector connector;
    private final HttpClient client;

    /** Takes the port, and answers only after {@link #start}. */
    Link(ReplicaSettings settings, InetAddress listened) {
        SSLContext tls = SharedSecretTls.context(settings.secret());
        SslContextFactory.Server encryption = new SslContextFactory.Server();
        encryption.setSslContext(tls);
        encryption.setIncludeProtocols("TLSv1.3");
        encryption.setNeedClientAuth(true);
        HttpConfiguration http = HttpEndpoint.configuration();
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        http.addCustomizer(new SecureRequestCustomizer(false));
        QueuedThreadPool threads = new QueuedThreadPool(THREADS, 4);
        threads.setName("sluice-link");
        threads.setMaxEvictCount(threads.getMaxThreads());
        server = new Server(threads);
        connector = new ServerConnector(server, encryption, new HttpConnectionFactory(http));
        connector.setHost(listened.getHostAddress());
        connector.setPort(settings.port());
        connector.setAcceptQueueSize(1024);
        // Until it has shown the key, a socket gets little time.
        connector.setIdleTimeout(Peer.PATIENCE.toMillis());
        server.addConnector(connector);
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                request.getConnectionMetaData().getConnection().getEndPoint().setIdleTimeout(IDLE_TIMEOUT.toMillis());
                Request.Handler handler = handlers.get(Request.getPathInContext(request));
                return handler != null && handler.handle(request, response, callback);
            }
        });
        try {
            connector.open();
        } catch (IOException failure) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Cannot listen on " + HostAndPort.fromParts(listened.getHostAddress(), settings.port()) + ": "
                            + Throwables.getRootCause(failure).getMessage() + ". Choose another replicas.port.",
                    failure);
        }
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(tls)
                .connectTimeout(CONNECT_TIMEOUT)
                .build();
    }

    int port() {
        return connector.getLocalPort();
    }

    void start() {
        LifeCycle.start(server);
    }

    void serve(String path, Request.Handler handler) {
        handlers.put(path, handler);
    }

    /** The function is also told where the question came from. */
    <Q, A> void answer(Call<Q, A> call, BiFunction<Q, InetAddress, A> answer) {
        serve(call.path(), (request, response, callback) -> {
            InetSocketAddress sender =
                    (InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress();
            Q question;
            try (InputStream body = Request.asInputStream(request)) {
                question = JSON.readValue(body.readAllBytes(), call.question());
            }
            byte[] reply = JSON.writeValueAsBytes(answer.apply(question, sender.getAddress()));
            response.write(true, ByteBuffer.wrap(reply), callback);
            return true;
        });
    }

    /** It ends within the timeout, whatever the peer does. */
    <Q, A> CompletableFuture<A> ask(Peer peer, Call<Q, A> call, Q question, Duration timeout) {
        HttpRequest request = HttpRequest.newBuilder(peer.address.resolve(call.path()))
                .timeout(timeout)
                .POST(HttpRequest.BodyPublishers.ofString(
                        JSON.valueToTree(question).toString()))
                .build();
        return send(request)
                .thenApply(reply -> read(reply, call.answer()))
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static <A> A read(HttpResponse<byte[]> reply, Class<A> type) {
        try {
            if (reply.statusCode() != HttpStatus.OK_200) {
                throw new IOException("HTTP status " + reply.statusCode());
            }
            return JSON.readValue(reply.body(), type);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A POST is sent at most once. Cancelling the result closes its socket. */
    CompletableFuture<HttpResponse<byte[]>> send(HttpRequest request) {
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
        connector.close();
    }
}
