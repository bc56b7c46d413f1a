package io.sluice.server.postgres;

import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import com.google.common.net.HostAndPort;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Logins;
import io.sluice.auth.tls.ServerTls;
import io.sluice.server.config.ServerSettings;
import io.sluice.server.http.ReloadingTls;
import io.sluice.server.replica.SharedActivity;
import io.sluice.server.session.Sessions;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.util.Optional;
import java.util.OptionalInt;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listening port. Jetty watches the sockets, so a connection has a thread only while it has work. */
public final class PostgresEndpoint implements AutoCloseable {
    public static final String DATABASE = "sluice";

    private static final Logger LOG = LoggerFactory.getLogger(PostgresEndpoint.class);
    private static final String PROTOCOL = "postgres";

    /** Beyond those that wait for rows, so that a request to cancel gets through. */
    private static final int SPARE_THREADS = 200;

    private final Server server;
    private final Clients clients;
    private final URI address;

    private PostgresEndpoint(Server server, Clients clients, URI address) {
        this.server = server;
        this.clients = clients;
        this.address = address;
    }

    /** Starts to listen, unless the port is turned off, or is the default one and taken. */
    public static Optional<PostgresEndpoint> start(
            ServerSettings settings,
            Sessions sessions,
            @Nullable Logins logins,
            @Nullable ServerTls tls,
            Ticker ticker) {
        OptionalInt port = settings.postgresPortToUse();
        if (port.isEmpty()) {
            return Optional.empty();
        }
        String host = settings.host();
        InetAddress listened = settings.safeAddress(logins != null);
        if (!listened.isLoopbackAddress() && (logins == null || tls == null)) {
            // What a proxy provides for HTTP, it does not provide for this port.
            listened = InetAddress.getLoopbackAddress();
            host = listened.getHostAddress();
            LOG.info(
                    "The PostgreSQL port listens on loopback only. Beyond it, it needs server.tls and an auth section.");
        }
        QueuedThreadPool threads = new QueuedThreadPool(sessions.limits().cursors() + SPARE_THREADS, 3);
        threads.setName("sluice-postgres");
        threads.setMaxEvictCount(threads.getMaxThreads());
        Server server = new Server(threads);
        Clients clients = new Clients(sessions, logins, ticker);
        ServerConnector connector = connector(server, clients, tls);
        connector.setHost(listened.getHostAddress());
        connector.setPort(port.getAsInt());
        try {
            server.start();
        } catch (Exception failure) {
            LifeCycle.stop(server);
            String problem = "Cannot listen on " + HostAndPort.fromParts(host, port.getAsInt()) + ": "
                    + Throwables.getRootCause(failure).getMessage()
                    + ". Choose another port with --postgres-port or server.postgres-port.";
            if (settings.postgresPort() != null) {
                throw new SluiceException(ErrorCode.INVALID_CONFIGURATION, problem, failure);
            }
            LOG.warn("{} Until then, ODBC and PostgreSQL clients cannot reach this gateway.", problem);
            return Optional.empty();
        }
        return Optional.of(new PostgresEndpoint(
                server,
                clients,
                URI.create("postgresql://" + HostAndPort.fromParts(host, connector.getLocalPort()) + "/" + DATABASE)));
    }

    private static ServerConnector connector(Server server, Clients clients, @Nullable ServerTls tls) {
        SslConnectionFactory encryption =
                tls == null ? null : new SslConnectionFactory(new ReloadingTls(tls), PROTOCOL);
        ConnectionFactory protocol = new AbstractConnectionFactory(PROTOCOL) {
            @Override
            public Connection newConnection(Connector connector, EndPoint socket) {
                return configure(new PostgresConnection(socket, connector, clients, encryption), connector, socket);
            }
        };
        ServerConnector connector = new ServerConnector(server, protocol) {
            @Override
            protected void configure(Socket socket) {
                super.configure(socket);
                try {
                    socket.setKeepAlive(true);
                } catch (SocketException closed) {
                    LOG.debug("A client left at once", closed);
                }
            }
        };
        if (encryption != null) {
            connector.addConnectionFactory(encryption);
        }
        // Jetty's timeout starts anew with each byte. Clients.expire has the deadlines.
        connector.setIdleTimeout(0);
        connector.setAcceptQueueSize(1024);
        server.addConnector(connector);
        return connector;
    }

    /** A request to cancel whose key is not known here goes on to the other replicas. */
    public void shareCancels(SharedActivity others) {
        clients.cancelElsewhere = others::cancel;
        others.shareCancels(clients::cancelOwn);
    }

    /** From now on, a connection ends once it has no query, transaction or cursor. */
    public void drain() {
        clients.draining = true;
        clients.expire();
    }

    public boolean hasWork() {
        return clients.hasWork();
    }

    /** As psql takes it. */
    public URI address() {
        return address;
    }

    /** Drops the connections that are past a deadline, or have lost their client or session. Call it about twice a second. */
    public void expire() {
        clients.expire();
    }

    @Override
    public void close() {
        clients.expire();
        LifeCycle.stop(server);
    }
}
