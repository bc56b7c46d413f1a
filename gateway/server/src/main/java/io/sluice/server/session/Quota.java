package io.sluice.server.session;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.ActivityListener;
import io.sluice.engine.Principal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Counts how much of one thing each user holds. It goes by name, since each token of a user can have other claims. */
final class Quota {
    private final ToIntFunction<Principal> limits;
    private final String things;
    private final ActivityListener listener;
    private final Map<String, Long> held = new HashMap<>();

    Quota(ToIntFunction<Principal> limits, String things, ActivityListener listener) {
        this.limits = limits;
        this.things = things;
        this.listener = listener;
    }

    synchronized boolean isFull(Principal user) {
        return held.getOrDefault(user.name(), 0L) >= limits.applyAsInt(user);
    }

    synchronized long total() {
        return held.values().stream().mapToLong(Long::longValue).sum();
    }

    void acquire(Principal user, int amount) {
        int limit = limits.applyAsInt(user);
        if (!tryAcquire(user.name(), amount, limit)) {
            String reached = String.format(Locale.ROOT, "the limit of %,d %s", limit, things);
            listener.refused(user, reached);
            throw new SluiceException(
                    ErrorCode.TOO_BUSY,
                    "User " + user.name() + " has reached " + reached + ". Close some and try again.");
        }
    }

    private synchronized boolean tryAcquire(String user, int amount, int limit) {
        long total = held.getOrDefault(user, 0L) + amount;
        if (total <= limit) {
            held.put(user, total);
        }
        return total <= limit;
    }

    synchronized void release(Principal user, int amount) {
        held.computeIfPresent(user.name(), (key, total) -> total == amount ? null : total - amount);
    }
}
