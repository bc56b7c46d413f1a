package io.sluice.server.postgres;

import com.google.common.base.Ticker;
import com.google.common.primitives.Ints;
import io.sluice.auth.login.Logins;
import io.sluice.server.session.Sessions;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** All connections to the port, and what they share. */
final class Clients {
    static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(15);
    static final int MAX_STRANGERS = 1000;

    final Sessions sessions;
    final @Nullable Logins logins;
    final Ticker ticker;
    final Semaphore largeMessageBytes = new Semaphore(Ints.saturatedCast(
            Math.max(2L * Inbox.MAX_MESSAGE, Runtime.getRuntime().maxMemory() / 32)));

    /** At least the largest message, with its array decoded. */
    final Semaphore heldBytes = new Semaphore(Ints.saturatedCast(
            Math.max(4L * Inbox.MAX_MESSAGE, Runtime.getRuntime().maxMemory() / 8)));

    /** Those that have not logged in, the oldest first. */
    private final Set<PostgresConnection> strangers = new LinkedHashSet<>();

    private final Set<PostgresConnection> open = ConcurrentHashMap.newKeySet();
    private final Map<Long, Conversation> byCancelKey = new ConcurrentHashMap<>();
    private final SecureRandom random = new SecureRandom();

    volatile LongConsumer cancelElsewhere = key -> {};

    /** Whether each connection is to end as soon as it is at rest. */
    volatile boolean draining;

    Clients(Sessions sessions, @Nullable Logins logins, Ticker ticker) {
        this.sessions = sessions;
        this.logins = logins;
        this.ticker = ticker;
    }

    /** The oldest stranger makes room, so that sockets which only wait lock nobody out. */
    void arrived(PostgresConnection connection) {
        open.add(connection);
        PostgresConnection oldest = null;
        synchronized (strangers) {
            strangers.add(connection);
            if (strangers.size() > MAX_STRANGERS) {
                oldest = strangers.iterator().next();
                strangers.remove(oldest);
            }
        }
        if (oldest != null) {
            oldest.drop();
        }
    }

    void isNoStranger(PostgresConnection connection) {
        synchronized (strangers) {
            strangers.remove(connection);
        }
    }

    void left(PostgresConnection connection) {
        isNoStranger(connection);
        open.remove(connection);
    }

    /** The secret with which a client can cancel: the protocol's process id, which is positive, and its key. */
    long register(Conversation conversation) {
        long key;
        do {
            key = random.nextLong() >>> 1 | 1L << 32;
        } while (byCancelKey.putIfAbsent(key, conversation) != null);
        return key;
    }

    void unregister(long key) {
        byCancelKey.remove(key);
    }

    void cancel(long key) {
        if (!cancelOwn(key)) {
            cancelElsewhere.accept(key);
        }
    }

    boolean hasWork() {
        return byCancelKey.values().stream().anyMatch(conversation -> !conversation.isIdle());
    }

    boolean cancelOwn(long key) {
        Conversation conversation = byCancelKey.get(key);
        if (conversation != null) {
            conversation.cancel();
        }
        return conversation != null;
    }

    void expire() {
        open.forEach(PostgresConnection::expire);
    }

    boolean hasPassed(Duration timeout, long sinceNanos) {
        return Duration.ofNanos(ticker.read() - sinceNanos).compareTo(timeout) >= 0;
    }
}
