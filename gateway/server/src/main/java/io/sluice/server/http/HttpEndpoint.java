package io.sluice.server.http;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.tls.ServerTls;
import io.sluice.server.config.ServerSettings;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** The listening Jetty server. */
public final class HttpEndpoint implements AutoCloseable {
    private static final int SPARE_THREADS = 200;

    /** Longer than the three minutes for which the Java driver keeps a socket, so that it closes it first. */
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

    /** A Kerberos ticket from Active Directory lists every group, and can take 64 KB. */
    private static final int MAX_HEADER_BYTES = 72 << 10;

    private final Server server;
    private final URI address;

    private HttpEndpoint(Server server, URI address) {
        this.server = server;
        this.address = address;
    }

    /**
     * Starts to listen.
     *
     * @param tls null for plain HTTP
     * @param waitingRequests how many requests can wait for rows. There are threads beyond these, so that the request
     *     that cancels one always gets through.
     */
    public static HttpEndpoint start(
            ServerSettings settings,
            @Nullable ServerTls tls,
            boolean needsLogin,
            int waitingRequests,
            Traffic frontEnd,
            Handler pages) {
        String host = settings.host();
        int port = settings.port();
        InetAddress listened = settings.safeAddress(needsLogin);
        QueuedThreadPool threads = new QueuedThreadPool(waitingRequests + SPARE_THREADS, 4);
        threads.setName("sluice-http");
        threads.setMaxEvictCount(threads.getMaxThreads());
        Server server = new Server(threads);
        HttpConfiguration http = configuration();
        ServerConnector connector = new LingeringConnector(server, protocols(http, tls));
        connector.setHost(listened.getHostAddress());
        connector.setPort(port);
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        connector.setAcceptQueueSize(1024);
        server.addConnector(connector);
        server.setHandler(new SameSiteHandler(
                settings,
                needsLogin,
                new Handler.Sequence(frontEnd, pages, new HealthHandler(frontEnd), new DriverHandler())));
        server.setErrorHandler((request, response, callback) -> {
            sendText(response, response.getStatus(), HttpStatus.getMessage(response.getStatus()), callback);
            return true;
        });
        try {
            server.start();
        } catch (Exception failure) {
            LifeCycle.stop(server);
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Cannot listen on " + HostAndPort.fromParts(host, port) + ": "
                            + Throwables.getRootCause(failure).getMessage()
                            + ". Choose another port with --port or server.port.",
                    failure);
        }
        return new HttpEndpoint(
                server,
                URI.create((tls == null ? "http://" : "https://")
                        + HostAndPort.fromParts(host, connector.getLocalPort())));
    }

    public static HttpConfiguration configuration() {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setSendDateHeader(false);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        // The cache takes 50 KB for each connection, and can mistake a password for one that differs only in case.
        http.setHeaderCacheSize(0);
        return http;
    }

    private static ConnectionFactory[] protocols(HttpConfiguration http, @Nullable ServerTls tls) {
        if (tls == null) {
            return new ConnectionFactory[] {new HttpConnectionFactory(http)};
        }
        // There is one certificate, and probes ask by address for a name that it does not have.
        http.addCustomizer(new SecureRequestCustomizer(false));
        return AbstractConnectionFactory.getFactories(new ReloadingTls(tls), new HttpConnectionFactory(http));
    }

    public static void sendText(Response response, int status, String text, Callback callback) {
        response.setStatus(status);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8");
        Content.Sink.write(response, true, text + "\n", callback);
    }

    public URI address() {
        return address;
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
    }
}
