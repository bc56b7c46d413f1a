package io.sluice.server.session;

import com.google.common.base.Ticker;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** All open sessions. An id means something only together with its owner, so someone else's id is an unknown one. */
public final class Sessions implements AutoCloseable {
    /** Starts the ids of the sessions on the PostgreSQL port. */
    public static final String POSTGRES_PREFIX = "postgres-";

    /** Starts the ids of the sessions that last for one request to the HTTP API. */
    public static final String API_PREFIX = "api-";

    private static final Pattern VALID_ID = Pattern.compile("\\p{Graph}{1,128}");

    /** What is open, for all users. */
    public record Count(long avaticaSessions, long postgresSessions, long apiSessions, long cursors) {}

    private record Key(String user, String id) {}

    private final Function<Principal, Session> engine;
    private final Accounts accounts;
    private final Map<Key, ClientSession> open = new ConcurrentHashMap<>();
    private final Multiset<String> ids = ConcurrentHashMultiset.create();
    private volatile BooleanSupplier moving = () -> false;

    public Sessions(Function<Principal, Session> engine, Limits limits, Ticker ticker) {
        this.engine = engine;
        this.accounts = Accounts.of(limits, ticker);
    }

    public Limits limits() {
        return accounts.limits();
    }

    /** Opening an id again gives the same session, because clients resend requests. */
    public ClientSession open(Principal owner, String id) {
        if (!isValidId(id)) {
            throw new SluiceException(
                    ErrorCode.PROTOCOL_VIOLATION, "A connection id must be 1 to 128 visible ASCII characters");
        }
        Key wanted = new Key(owner.name(), id);
        closeIfChanged(wanted, owner);
        if (accounts.sessions().isFull(owner)) {
            closeLongestIdle(owner);
        }
        open.computeIfAbsent(wanted, key -> {
            accounts.sessions().acquire(owner, 1);
            try {
                ClientSession opened = new ClientSession(engine.apply(owner), accounts);
                ids.add(id);
                return opened;
            } catch (RuntimeException failure) {
                accounts.sessions().release(owner, 1);
                throw failure;
            }
        });
        return get(owner, id);
    }

    public ClientSession get(Principal owner, String id) {
        ClientSession session = open.get(new Key(owner.name(), id));
        if (session == null || !session.owner().equals(owner)) {
            closeIfChanged(new Key(owner.name(), id), owner);
            throw ClientSession.gone();
        }
        session.touch();
        return session;
    }

    /** Closes the session with its statements and cursors, if it is open. */
    public void close(Principal owner, String id) {
        close(new Key(owner.name(), id));
    }

    @Override
    public void close() {
        open.keySet().forEach(this::close);
    }

    private void close(Key key) {
        ClientSession session = open.remove(key);
        if (session != null) {
            ids.remove(key.id());
            accounts.sessions().release(session.owner(), 1);
            session.close();
        }
    }

    /** A session never goes on with groups or claims that its user no longer has. */
    private void closeIfChanged(Key key, Principal owner) {
        ClientSession session = open.get(key);
        if (session != null && !session.owner().equals(owner)) {
            close(key);
        }
    }

    public static boolean isValidId(String id) {
        return VALID_ID.matcher(id).matches();
    }

    /** Whether any user has a session with this id. */
    public boolean has(String id) {
        return ids.contains(id);
    }

    /** While this holds, clients are asked to start their new work in a session on another replica. */
    public void moveWhile(BooleanSupplier anotherTakesOver) {
        moving = anotherTakesOver;
    }

    public boolean areMoving() {
        return moving.getAsBoolean();
    }

    public boolean haveWork() {
        return open.values().stream().anyMatch(ClientSession::hasWork);
    }

    /** For a gateway that is stopping, since a stream would never finish. */
    public void endStreams() {
        open.values().forEach(ClientSession::endStreams);
    }

    public Count count() {
        List<String> now = open.keySet().stream().map(Key::id).toList();
        long postgres =
                now.stream().filter(id -> id.startsWith(POSTGRES_PREFIX)).count();
        long api = now.stream().filter(id -> id.startsWith(API_PREFIX)).count();
        return new Count(
                now.size() - postgres - api, postgres, api, accounts.cursors().total());
    }

    public List<Principal> owners() {
        return open.values().stream().map(ClientSession::owner).toList();
    }

    /** Ends sessions, with their running queries. */
    public void closeIf(Predicate<ClientSession> ended) {
        open.forEach((key, session) -> {
            if (ended.test(session)) {
                close(key);
            }
        });
    }

    /** Closes what clients have abandoned. Call it every second or so. */
    public void expire() {
        open.forEach((key, session) -> {
            session.expireCursors();
            if (session.isIdleFor(limits().sessionTimeout())) {
                close(key);
            }
        });
    }

    /** Clients that crash leave their sessions behind, and these must not lock their user out for a day. */
    private void closeLongestIdle(Principal owner) {
        open.entrySet().stream()
                .filter(entry -> entry.getKey().user().equals(owner.name())
                        && entry.getValue().isIdleFor(limits().cursorTimeout()))
                .min(Comparator.comparingLong(entry -> entry.getValue().lastUsed()))
                .ifPresent(entry -> close(entry.getKey()));
    }
}
