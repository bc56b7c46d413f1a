package io.sluice.server.replica;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds the replica that has a session, by asking all of them once. It goes by the id alone, since only the owner can check
 * a login's cookie. So the sessions of several users with one id are all on one replica, which keeps them apart.
 */
final class Owners {
    /** Nearly every id that is opened is new, so a slow replica may hold that up only briefly. */
    private static final Duration WAIT_TO_OPEN = Duration.ofSeconds(1);

    private static final int REMEMBERED = 100_000;

    /** @param claimant the instance that wants to open the session, or empty */
    record Search(String id, String claimant) {}

    private static final Link.Call<Search, Boolean> HAS = new Link.Call<>("/has", Search.class, Boolean.class);

    /** An id that requests are opening here. Of two replicas that both still ask, the lower instance gets it. */
    private static final class Claim {
        int requests;
        boolean won;
        String yieldedTo = "";
    }

    private final Replicas replicas;
    private final Predicate<String> isOpenHere;
    private final Map<String, Claim> claims = new HashMap<>();
    private final Cache<String, Peer> known =
            CacheBuilder.newBuilder().maximumSize(REMEMBERED).build();

    Owners(Replicas replicas, Predicate<String> isOpenHere) {
        this.replicas = replicas;
        this.isOpenHere = isOpenHere;
        replicas.link.answer(HAS, (search, sender) -> has(search));
    }

    private synchronized boolean has(Search search) {
        Claim claim = claims.get(search.id());
        if (isHere(search.id()) || (claim != null && claim.won)) {
            return true;
        }
        if (claim == null || search.claimant().isEmpty()) {
            return false;
        }
        if (search.claimant().compareTo(replicas.instance) > 0) {
            return true;
        }
        if (claim.yieldedTo.isEmpty() || search.claimant().compareTo(claim.yieldedTo) < 0) {
            claim.yieldedTo = search.claimant();
        }
        return false;
    }

    boolean isHere(String id) {
        return isOpenHere.test(id);
    }

    /** Empty if no replica that answers has it. */
    Optional<Peer> find(String id) {
        Peer owner = known.getIfPresent(id);
        if (owner != null && owner.isReachable()) {
            return Optional.of(owner);
        }
        Optional<Peer> found = search(new Search(id, ""), Peer::isReachable, Peer.PATIENCE);
        found.ifPresent(peer -> known.put(id, peer));
        return found;
    }

    void forget(String id) {
        known.invalidate(id);
    }

    /**
     * Where to open a session, or empty for here. Call {@link #release} when the request is answered.
     *
     * @param settled whether it is to be here in any case
     */
    Optional<Peer> claim(String id, boolean settled) {
        Claim claim;
        synchronized (this) {
            claim = claims.computeIfAbsent(id, absent -> new Claim());
            claim.requests++;
            claim.won |= settled || isHere(id);
            if (claim.won) {
                return Optional.empty();
            }
        }
        known.invalidate(id);
        Optional<Peer> holder = search(new Search(id, replicas.instance), Peer::isPrompt, WAIT_TO_OPEN);
        synchronized (this) {
            Optional<Peer> elsewhere = holder.or(() -> replicas.others().stream()
                            .filter(peer ->
                                    peer.isReachable() && peer.instance().equals(claim.yieldedTo))
                            .findAny())
                    .or(replicas::successor);
            claim.won |= elsewhere.isEmpty();
            return claim.won ? Optional.empty() : elsewhere;
        }
    }

    synchronized void release(String id) {
        claims.computeIfPresent(id, (key, claim) -> --claim.requests == 0 ? null : claim);
    }

    private Optional<Peer> search(Search search, Predicate<Peer> worthAsking, Duration wait) {
        return replicas.firstAnswer(
                HAS, search, worthAsking, wait, (peer, has) -> has ? Optional.of(peer) : Optional.empty());
    }
}
