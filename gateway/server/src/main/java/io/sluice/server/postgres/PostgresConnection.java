package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.auth.login.Credentials;
import io.sluice.auth.login.Login;
import io.sluice.auth.login.Logins;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Blocker;
import org.eclipse.jetty.util.HostPort;
import org.jspecify.annotations.Nullable;

/** One socket, from its first byte through TLS and the login. A {@link Conversation} then takes its messages. */
final class PostgresConnection extends AbstractConnection {
    private static final int CANCEL_REQUEST = 80877102;
    private static final int TLS_REQUEST = 80877103;
    private static final int GSS_REQUEST = 80877104;
    private static final int MAJOR_VERSION = 3;

    private final Connector connector;
    private final Clients clients;
    private final @Nullable SslConnectionFactory encryption;
    private final Inbox in;
    private final Outbox out = new Outbox(this::write);
    private final long openedAt;
    private final Set<Integer> declined = new HashSet<>();

    /** Held by the thread that reads or writes. */
    private final ReentrantLock turn = new ReentrantLock();

    private @Nullable Map<String, String> startup;
    private volatile @Nullable Conversation conversation;
    private volatile @Nullable Long writingSince;

    PostgresConnection(
            EndPoint socket, Connector connector, Clients clients, @Nullable SslConnectionFactory encryption) {
        super(socket, connector.getExecutor());
        this.connector = connector;
        this.clients = clients;
        this.encryption = encryption;
        this.in = new Inbox(socket, clients);
        this.openedAt = clients.ticker.read();
    }

    @Override
    public void onOpen() {
        super.onOpen();
        clients.arrived(this);
        fillInterested();
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
        clients.left(this);
        in.release();
        Conversation ended = conversation;
        if (ended != null) {
            ended.close();
        }
        super.onClose(cause);
    }

    @Override
    public void onFillable() {
        boolean wantsMore = false;
        turn.lock();
        try {
            wantsMore = serve();
        } catch (IOException | ClientGone gone) {
            drop();
        } catch (RuntimeException | Error failure) {
            sayGoodbye(Refusal.of(failure));
        } finally {
            turn.unlock();
        }
        if (wantsMore) {
            fillInterested();
        }
    }

    private boolean serve() throws IOException {
        while (true) {
            Conversation current = conversation;
            Message message = in.next(startup != null, current != null);
            if (message == null) {
                if (current != null && clients.draining && current.isAtRest()) {
                    throw Conversation.sessionEnded();
                }
                out.rest();
                return true;
            }
            if (message.type == 'X') {
                out.send();
                close();
                return false;
            }
            if (current != null) {
                current.take(message);
                out.sendIfFull();
            } else if (startup != null) {
                takePassword(message, startup);
            } else if (!takeFirst(message)) {
                return false;
            }
        }
    }

    /** False if this object has no more to do with the socket. */
    private boolean takeFirst(Message message) {
        int code = message.int32();
        boolean wantsTls = encryption != null && getEndPoint().getSslSessionData() == null;
        if (code == CANCEL_REQUEST) {
            // Most clients send it with no TLS. It gets no answer.
            clients.cancel((long) message.int32() << 32 | Integer.toUnsignedLong(message.int32()));
            close();
            return false;
        }
        if (code == TLS_REQUEST && encryption != null && wantsTls) {
            if (!in.isEmpty()) {
                throw Refusal.violation("The client sent more in clear text after it asked for TLS");
            }
            out.answer('S');
            out.send();
            getEndPoint().upgrade(encryption.newConnection(connector, getEndPoint()));
            return false;
        }
        if ((code == TLS_REQUEST || code == GSS_REQUEST) && declined.add(code)) {
            out.answer('N');
            return true;
        }
        if (wantsTls) {
            throw new Refusal(ErrorCode.LOGIN_REFUSED, "This gateway needs TLS. Connect with sslmode=verify-full.");
        }
        if (code >>> 16 != MAJOR_VERSION) {
            throw new Refusal(ErrorCode.NOT_SUPPORTED, "Sluice speaks version 3 of PostgreSQL's protocol");
        }
        start(message, code & 0xFFFF);
        return true;
    }

    private void start(Message message, int minorVersion) {
        Map<String, String> parameters = new LinkedHashMap<>();
        List<String> extensions = new ArrayList<>();
        for (String name = message.string(); !name.isEmpty(); name = message.string()) {
            String value = message.string();
            if (name.startsWith("_pq_.")) {
                extensions.add(name);
            } else {
                parameters.put(name, value);
            }
        }
        message.end();
        if (minorVersion > 0 || !extensions.isEmpty()) {
            out.begin('v').int32(MAJOR_VERSION << 16).int32(extensions.size());
            extensions.forEach(out::string);
            out.end();
        }
        startup = parameters;
        EndPoint.SslSessionData tls = getEndPoint().getSslSessionData();
        X509Certificate[] chain = tls == null ? null : tls.peerCertificates();
        if (clients.logins == null) {
            admit(Login.ANONYMOUS, parameters);
        } else if (chain != null && chain.length > 0) {
            logIn(new Credentials.Certificate(List.of(chain)), parameters);
        } else {
            // A directory and a token need the secret itself, which SCRAM never shows. TLS or loopback protects it.
            out.begin('R').int32(3).end();
        }
    }

    private void takePassword(Message message, Map<String, String> parameters) {
        if (message.type != 'p') {
            throw Refusal.violation("This gateway needs a password");
        }
        logIn(new Credentials.Password(parameters.getOrDefault("user", ""), message.string()), parameters);
    }

    private void logIn(Credentials credentials, Map<String, String> parameters) {
        Logins logins = Objects.requireNonNull(clients.logins);
        String address =
                HostPort.normalizeHost(((InetSocketAddress) getEndPoint().getRemoteSocketAddress())
                        .getAddress()
                        .getHostAddress());
        Login login = logins.check(credentials, null, address);
        logins.opened(login, address);
        admit(login, parameters);
    }

    private void admit(Login login, Map<String, String> parameters) {
        out.begin('R').int32(0).end();
        String database = parameters.getOrDefault("database", "");
        // With no database, libpq sends the user's name for it.
        if (!database.isEmpty()
                && !database.equals(PostgresEndpoint.DATABASE)
                && !database.equals(parameters.get("user"))) {
            throw new Refusal(
                    Refusal.State.UNKNOWN_DATABASE,
                    "There is no database '" + database + "'. Connect to " + PostgresEndpoint.DATABASE + ".");
        }
        Conversation opened = new Conversation(clients, login, out);
        conversation = opened;
        clients.isNoStranger(this);
        if (!getEndPoint().isOpen()) {
            opened.close();
        }
        opened.greet(parameters);
        startup = Map.of();
    }

    private void write(ByteBuffer bytes) throws IOException {
        writingSince = clients.ticker.read();
        try (Blocker.Callback written = Blocker.callback()) {
            getEndPoint().write(written, bytes);
            written.block();
        } finally {
            writingSince = null;
        }
    }

    private void sayGoodbye(Refusal reason) {
        try {
            out.report('E', "FATAL", reason);
            out.send();
            close();
        } catch (ClientGone gone) {
            drop();
        }
    }

    void drop() {
        getEndPoint().close(new EOFException());
    }

    /** It never waits, since one thread does this for all connections. */
    void expire() {
        Conversation current = conversation;
        Long writing = writingSince;
        Long since = writing != null ? writing : in.largeSince();
        if (current == null
                ? clients.hasPassed(Clients.LOGIN_TIMEOUT, openedAt)
                : since != null && clients.hasPassed(clients.sessions.limits().cursorTimeout(), since)) {
            drop();
        } else if (current != null && current.isWorking() && in.hasEnded(current::isWorking)) {
            drop();
        } else if (current != null && (current.hasLostItsSession() || clients.draining) && turn.tryLock()) {
            if (!current.hasLostItsSession() && !current.isAtRest()) {
                turn.unlock();
                return;
            }
            try {
                Outbox last = new Outbox(bytes -> getEndPoint().flush(bytes));
                last.report('E', "FATAL", Conversation.sessionEnded());
                last.send();
            } catch (ClientGone gone) {
                // It is dropped either way.
            } finally {
                drop();
                turn.unlock();
            }
        }
    }
}
