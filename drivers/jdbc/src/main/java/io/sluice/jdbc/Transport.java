package io.sluice.jdbc;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;

/**
 * Posts one connection's requests over sockets that it keeps open. It blocks on the caller's thread, since handing a
 * request to another thread would take longer than a lookup. Every request is safe to send again, so it retries.
 */
final class Transport {
    /** The gateway answers within a second, unless planning waits for a source that is down. */
    private static final int DEFAULT_TIMEOUT_MILLIS = 300_000;

    private static final List<Integer> PAUSES_BEFORE_RETRIES_MILLIS = List.of(0, 100, 400);
    private static final int MAX_IDLE_SOCKETS = 4;
    private static final long TRUSTED_IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int MAX_REPLY_BYTES = 1 << 30;

    /** A small request leaves with its head, in one packet. */
    private static final Http1Config HTTP =
            Http1Config.custom().setChunkSizeHint(4096).build();

    private final String host;
    private final int port;
    private final @Nullable SSLSocketFactory tls;
    private final Authorization authorization;
    private final int connectMillis;
    private final Map<String, String> headers = new LinkedHashMap<>();
    private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile int timeoutMillis = DEFAULT_TIMEOUT_MILLIS;
    private volatile boolean reached;
    private volatile boolean closed;

    private static final class Link {
        /** Closing the plain socket never waits, as closing TLS can. */
        final Socket socket = new Socket();

        final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(HTTP);

        long idleSince;
    }

    /** A balancer or a replica answered, but could not reach the gateway behind it. The next request may go to another. */
    private static final class NoGateway extends IOException {
        private static final long serialVersionUID = 1;

        NoGateway(String message) {
            super(message);
        }
    }

    Transport(Options options) throws SQLException {
        host = options.host;
        port = options.port;
        tls = options.usesTls() ? Tls.sockets(options) : null;
        connectMillis = options.connectMillis();
        headers.put(HttpHeaders.HOST, host + ":" + port);
        headers.put(HttpHeaders.CONTENT_TYPE, Extensions.CONTENT_TYPE);
        authorization = new Authorization(options);
    }

    int connectMillis() {
        return connectMillis;
    }

    int timeoutMillis() {
        return timeoutMillis;
    }

    void setTimeoutMillis(int millis) {
        timeoutMillis = millis;
    }

    /** The body of the gateway's reply, which can be an error message. */
    byte[] post(byte[] body, Call call) throws SQLException {
        for (int attempt = 0; ; attempt++) {
            try {
                return attempt(body, call);
            } catch (IOException | HttpException failure) {
                call.use(null);
                if (closed) {
                    throw Errors.connectionClosed();
                }
                if (failure instanceof SocketTimeoutException
                        || attempt == PAUSES_BEFORE_RETRIES_MILLIS.size()
                        || (attempt > 0 && !reached && !(failure instanceof NoGateway))) {
                    throw giveUp(failure);
                }
                // What ended this socket has probably ended the others.
                for (Link link; (link = idle.poll()) != null; ) {
                    discard(link);
                }
                pause(PAUSES_BEFORE_RETRIES_MILLIS.get(attempt));
            }
        }
    }

    private SQLException giveUp(Exception failure) {
        String reason = host + ":" + port + ": " + Objects.toString(failure.getMessage(), failure.toString());
        if (!reached) {
            return Errors.of("08001", "Cannot connect to " + reason + hint(failure), failure);
        }
        return Errors.of("08006", "Lost the connection to " + reason, failure);
    }

    private String hint(Exception failure) {
        if (failure.getCause() instanceof CertificateException) {
            return ". Use a host name that the gateway's certificate has, and name its authority with ssl_ca or truststore (for sluice sql, --ssl-ca).";
        }
        if (failure instanceof SSLException) {
            return ". If the gateway has no TLS, add ssl=false to the URL.";
        }
        return tls == null && !(failure instanceof ConnectException || failure instanceof SocketTimeoutException)
                ? ". If the gateway has TLS, add ssl=true to the URL, or write https://."
                : "";
    }

    private byte[] attempt(byte[] body, Call call) throws IOException, HttpException, SQLException {
        Link kept = keptLink();
        Link link = kept != null ? kept : new Link();
        boolean reusable = false;
        boolean sent = false;
        try {
            call.use(link.socket);
            int timeout = call.timeoutMillis() > 0 ? call.timeoutMillis() : timeoutMillis;
            if (kept == null) {
                connect(link, timeout > 0 ? Math.min(timeout, connectMillis) : connectMillis);
            }
            link.socket.setSoTimeout(timeout);
            ClassicHttpRequest request = request(body);
            sent = true;
            ClassicHttpResponse response = exchange(link.http, request);
            byte[] reply = read(response);
            while (authorization.needsCredentials(request, response)) {
                if (hasHeader(response, HttpHeaders.CONNECTION, "close")) {
                    // It was turned away, so it did not run.
                    sent = false;
                    throw new NoHttpResponseException("The socket was closed after a request for the login");
                }
                request = request(body);
                response = exchange(link.http, request);
                reply = read(response);
            }
            call.use(null);
            reusable = !hasHeader(response, HttpHeaders.CONNECTION, "close") && idle.size() < MAX_IDLE_SOCKETS;
            checkStatus(response, reply);
            reached = true;
            sent = false;
            return reply;
        } finally {
            if (sent) {
                call.markResent();
            }
            if (reusable) {
                link.idleSince = System.nanoTime();
                idle.push(link);
            } else {
                discard(link);
            }
        }
    }

    /** A write that is sent into a socket which the other end has closed cannot be told from one whose reply was lost. */
    private @Nullable Link keptLink() {
        for (Link link; (link = idle.poll()) != null; ) {
            if (System.nanoTime() - link.idleSince < TRUSTED_IDLE_NANOS || isOpen(link)) {
                return link;
            }
            discard(link);
        }
        return null;
    }

    private static boolean isOpen(Link link) {
        try {
            return !link.http.isStale();
        } catch (IOException reset) {
            return false;
        }
    }

    private void connect(Link link, int timeout) throws IOException {
        sockets.add(link.socket);
        if (closed) {
            throw new SocketException("The connection is closed");
        }
        link.socket.setTcpNoDelay(true);
        link.socket.setSoTimeout(timeout);
        link.socket.connect(new InetSocketAddress(host, port), timeout);
        if (tls == null) {
            link.http.bind(link.socket);
            return;
        }
        SSLSocket secure = (SSLSocket) tls.createSocket(link.socket, host, port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        secure.startHandshake();
        link.http.bind(secure);
    }

    private ClassicHttpRequest request(byte[] body) throws SQLException {
        BasicClassicHttpRequest request = new BasicClassicHttpRequest(Method.POST, (HttpHost) null, "/");
        headers.forEach(request::addHeader);
        request.addHeader(HttpHeaders.CONTENT_LENGTH, body.length);
        request.setEntity(new ByteArrayEntity(body, null));
        authorization.addTo(request);
        return request;
    }

    private static ClassicHttpResponse exchange(DefaultBHttpClientConnection http, ClassicHttpRequest request)
            throws IOException, HttpException {
        http.sendRequestHeader(request);
        http.sendRequestEntity(request);
        http.flush();
        ClassicHttpResponse response = http.receiveResponseHeader();
        if (response == null) {
            throw new NoHttpResponseException("The socket was closed without a reply");
        }
        http.receiveResponseEntity(response);
        return response;
    }

    private static byte[] read(ClassicHttpResponse response) throws IOException {
        long length = response.getEntity().getContentLength();
        try (DataInputStream content = new DataInputStream(response.getEntity().getContent())) {
            if (length < 0 || length > MAX_REPLY_BYTES) {
                return content.readNBytes(MAX_REPLY_BYTES);
            }
            byte[] reply = new byte[(int) length];
            content.readFully(reply);
            return reply;
        }
    }

    private void checkStatus(ClassicHttpResponse response, byte[] reply) throws IOException, SQLException {
        int status = response.getCode();
        if (status == HttpStatus.SC_OK || hasHeader(response, HttpHeaders.CONTENT_TYPE, "application/octet-stream")) {
            return;
        }
        String text = hasHeader(response, HttpHeaders.CONTENT_TYPE, "text/plain")
                ? ": " + new String(reply, 0, Math.min(reply.length, 500), StandardCharsets.UTF_8).strip()
                : "";
        if (status >= HttpStatus.SC_BAD_GATEWAY && status <= HttpStatus.SC_GATEWAY_TIMEOUT) {
            throw new NoGateway("HTTP status " + status + text);
        }
        throw Errors.of(
                status == HttpStatus.SC_UNAUTHORIZED ? "28000" : "08004",
                host + ":" + port + " answered with HTTP status " + status + text);
    }

    private static boolean hasHeader(ClassicHttpResponse response, String name, String start) {
        Header header = response.getFirstHeader(name);
        return header != null && header.getValue().regionMatches(true, 0, start, 0, start.length());
    }

    private static void pause(int millis) throws SQLException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw Errors.cancelled();
        }
    }

    private void discard(Link link) {
        sockets.remove(link.socket);
        Closer.closeQuietly(link.socket);
    }

    /** Also ends the requests that are under way. */
    void close() {
        closed = true;
        idle.clear();
        sockets.forEach(Closer::closeQuietly);
    }
}
