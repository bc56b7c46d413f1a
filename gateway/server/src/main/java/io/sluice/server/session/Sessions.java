package io.sluice.server.session;

import com.google.common.base.Ticker;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** All open sessions. An id means something only together with its owner, so someone else's id is an unknown one. */
public final class Sessions implements AutoCloseable {
    private static final Pattern VALID_ID = Pattern.compile("\\p{Graph}{1,128}");

    private record Key(Principal owner, String id) {}

    private final Function<Principal, Session> engine;
    private final Accounts accounts;
    private final Map<Key, ClientSession> open = new ConcurrentHashMap<>();

    public Sessions(Function<Principal, Session> engine, Limits limits, Ticker ticker) {
        this.engine = engine;
        this.accounts = Accounts.of(limits, ticker);
    }

    public Limits limits() {
        return accounts.limits();
    }

    /** Opening an id again gives the same session, because clients resend requests. */
    public ClientSession open(Principal owner, String id) {
        if (!VALID_ID.matcher(id).matches()) {
            throw new SluiceException(
                    ErrorCode.PROTOCOL_VIOLATION, "A connection id must be 1 to 128 visible ASCII characters");
        }
        if (accounts.sessions().isFull(owner)) {
            closeLongestIdle(owner);
        }
        return open.computeIfAbsent(new Key(owner, id), key -> {
            accounts.sessions().acquire(owner, 1);
            try {
                return new ClientSession(engine.apply(owner), accounts);
            } catch (RuntimeException failure) {
                accounts.sessions().release(owner, 1);
                throw failure;
            }
        });
    }

    public ClientSession get(Principal owner, String id) {
        ClientSession session = open.get(new Key(owner, id));
        if (session == null) {
            throw ClientSession.gone();
        }
        session.touch();
        return session;
    }

    /** Closes the session with its statements and cursors, if it is open. */
    public void close(Principal owner, String id) {
        close(new Key(owner, id));
    }

    @Override
    public void close() {
        open.keySet().forEach(this::close);
    }

    private void close(Key key) {
        ClientSession session = open.remove(key);
        if (session != null) {
            accounts.sessions().release(key.owner(), 1);
            session.close();
        }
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
                .filter(entry ->
                        entry.getKey().owner().equals(owner) && entry.getValue().isIdleFor(limits().cursorTimeout()))
                .min(Comparator.comparingLong(entry -> entry.getValue().lastUsed()))
                .ifPresent(entry -> close(entry.getKey()));
    }
}
