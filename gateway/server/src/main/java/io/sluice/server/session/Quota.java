package io.sluice.server.session;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Principal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Counts how much of one thing each user holds. */
final class Quota {
    private final int limit;
    private final String things;
    private final Map<Principal, Long> held = new HashMap<>();

    Quota(int limit, String things) {
        this.limit = limit;
        this.things = things;
    }

    synchronized boolean isFull(Principal user) {
        return held.getOrDefault(user, 0L) >= limit;
    }

    synchronized void acquire(Principal user, int amount) {
        long total = held.getOrDefault(user, 0L) + amount;
        if (total > limit) {
            throw new SluiceException(
                    ErrorCode.TOO_BUSY,
                    String.format(
                            Locale.ROOT,
                            "User %s has reached the limit of %,d %s. Close some and try again.",
                            user.name(),
                            limit,
                            things));
        }
        held.put(user, total);
    }

    synchronized void release(Principal user, int amount) {
        held.computeIfPresent(user, (key, total) -> total == amount ? null : total - amount);
    }
}
