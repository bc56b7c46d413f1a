package io.sluice.server.session;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Login;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** One client connection: an engine session and the statements opened on it. Safe for several threads. */
public final class ClientSession {
    /** Each statement that a client has yet to send leaves a gap, so a client needs about one for each of its threads. */
    private static final int MAX_GAPS_IN_IDS = 10_000;

    private final Session engine;
    private final Accounts accounts;
    private final Map<String, String> protocolState = new ConcurrentHashMap<>();
    private final Map<Integer, ClientStatement> statements = new HashMap<>();
    private final RangeSet<Long> retired = TreeRangeSet.create();
    private final Attachments attachments = new Attachments();

    /** A stock driver keeps its ids when it connects again, and an old one must not name another statement's write. */
    private int lastStatementId = ThreadLocalRandom.current().nextInt(1 << 30);

    private boolean closed;
    private volatile long lastUsed;
    private volatile @Nullable Login login;

    ClientSession(Session engine, Accounts accounts) {
        this.engine = engine;
        this.accounts = accounts;
        this.lastUsed = accounts.ticker().read();
    }

    static SluiceException gone() {
        return new SluiceException(
                ErrorCode.NO_SUCH_SESSION,
                "The connection is not open on this gateway: it was closed, it was idle for too long,"
                        + " or its gateway or replica has stopped. Connect again.");
    }

    /** For the catalog and the settings. SQL runs through {@link #createStatement}, which applies the limits. */
    public Session engine() {
        return engine;
    }

    public Principal owner() {
        return engine.principal();
    }

    /** Ties the session to the login of its latest request, since a client may renew its token. */
    public ClientSession usedBy(Login latest) {
        login = latest;
        return this;
    }

    /** It can wait for a directory. */
    public boolean hasLostItsLogin() {
        Login latest = login;
        return latest != null && !latest.standsFor(owner());
    }

    /** What a front end remembers about this client. */
    public Map<String, String> protocolState() {
        return protocolState;
    }

    public Attachments attachments() {
        return attachments;
    }

    public synchronized ClientStatement createStatement() {
        do {
            lastStatementId = lastStatementId % Integer.MAX_VALUE + 1;
        } while (statements.containsKey(lastStatementId));
        return add(lastStatementId);
    }

    /** The statement with an id that the client chose, made on first use. A request that comes late finds it retired. */
    public synchronized ClientStatement claimStatement(int id) {
        return statements.containsKey(id) || retired.contains((long) id) ? statement(id) : add(id);
    }

    /** Whether no request has named this id yet. */
    public synchronized boolean isNewStatement(int id) {
        return !statements.containsKey(id) && !retired.contains((long) id);
    }

    public synchronized boolean hasStatements() {
        return !statements.isEmpty();
    }

    /** Whether its client would lose rows or the outcome of a write, if it ended now. */
    public boolean hasWork() {
        return openStatements().stream().anyMatch(ClientStatement::hasWork);
    }

    void endStreams() {
        openStatements().forEach(ClientStatement::endStream);
    }

    /** Closes the statement, and bars its id for good, even if the request that claims it has not arrived yet. */
    public void retireStatement(int id) {
        synchronized (this) {
            if (retired.asRanges().size() > MAX_GAPS_IN_IDS) {
                throw new SluiceException(ErrorCode.PROTOCOL_VIOLATION, "Statement ids must be consecutive");
            }
            retired.add(Range.closedOpen((long) id, id + 1L));
        }
        closeStatement(id);
    }

    private ClientStatement add(int id) {
        if (closed) {
            throw gone();
        }
        accounts.statements().acquire(engine.principal(), 1);
        ClientStatement statement = new ClientStatement(id, engine, accounts);
        statements.put(id, statement);
        return statement;
    }

    public synchronized ClientStatement statement(int id) {
        ClientStatement statement = statements.get(id);
        if (statement == null) {
            throw ClientStatement.gone();
        }
        return statement;
    }

    /** Closes the statement, if it is open, and cancels its query. */
    public void closeStatement(int id) {
        ClientStatement statement;
        synchronized (this) {
            statement = statements.remove(id);
        }
        if (statement != null) {
            accounts.statements().release(engine.principal(), 1);
            statement.close();
        }
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    void touch() {
        lastUsed = accounts.ticker().read();
    }

    long lastUsed() {
        return lastUsed;
    }

    boolean isIdleFor(Duration timeout) {
        return accounts.hasPassed(timeout, lastUsed)
                && openStatements().stream().noneMatch(ClientStatement::isRunning);
    }

    void expireCursors() {
        openStatements().forEach(ClientStatement::expireCursor);
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        openStatements().forEach(statement -> closeStatement(statement.id()));
        engine.close();
    }

    private synchronized List<ClientStatement> openStatements() {
        return List.copyOf(statements.values());
    }
}
