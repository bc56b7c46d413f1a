package io.sluice.server.replica;

import com.google.common.base.Throwables;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One address at which a replica may be, and what was last heard from there. */
final class Peer {
    /** Longer than a pause for garbage collection. Past it, requests for the replica's sessions fail. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration PROMPT = Duration.ofMillis(1500);
    private static final Logger LOG = LoggerFactory.getLogger(Peer.class);

    final URI address;
    final AtomicBoolean greeting = new AtomicBoolean();
    private volatile @Nullable Status status;
    private volatile long heardAt = System.nanoTime();
    private volatile boolean refuses;
    private boolean reportedLost;

    Peer(URI address) {
        this.address = address;
    }

    synchronized void heard(Status latest) {
        Status earlier = status;
        boolean isSame = earlier != null && earlier.instance().equals(latest.instance());
        // A greeting and the reply to one can overtake each other.
        if (earlier == null || !isSame || latest.phase().compareTo(earlier.phase()) > 0) {
            status = latest;
        }
        if (reportedLost) {
            LOG.info("The replica {} answers", name());
        }
        heardAt = System.nanoTime();
        refuses = false;
        reportedLost = false;
    }

    synchronized void failed(Throwable failure) {
        refuses |= Throwables.getCausalChain(failure).stream().anyMatch(ConnectException.class::isInstance);
        if (!reportedLost && !hasLeft() && isSilentFor(PATIENCE)) {
            reportedLost = true;
            Throwable cause = Throwables.getRootCause(failure);
            LOG.warn(
                    "The replica {} does not answer: {}",
                    name(),
                    refuses ? "nothing listens there" : Objects.requireNonNullElse(cause.getMessage(), cause));
        }
    }

    /** Empty until it has answered. */
    String instance() {
        Status known = status;
        return known == null ? "" : known.instance();
    }

    String name() {
        Status known = status;
        return known == null ? address.getAuthority() : known.name();
    }

    boolean isSilentFor(Duration time) {
        return System.nanoTime() - heardAt > time.toNanos();
    }

    /** Whether it said goodbye, so that nothing is missing without it. */
    boolean hasLeft() {
        return isIn(Status.Phase.GONE);
    }

    boolean isReachable() {
        return status != null && !refuses && !hasLeft() && !isSilentFor(PATIENCE);
    }

    boolean isPrompt() {
        return isReachable() && !isSilentFor(PROMPT);
    }

    boolean takesSessions() {
        return isReachable() && isIn(Status.Phase.READY);
    }

    private boolean isIn(Status.Phase phase) {
        Status known = status;
        return known != null && known.phase() == phase;
    }
}
