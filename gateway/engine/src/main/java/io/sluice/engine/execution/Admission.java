package io.sluice.engine.execution;

import com.google.common.base.Stopwatch;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.EngineOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The places of the large queries that may work at once. A free place goes to the user who holds the fewest, and
 * among equals to the query that has waited longest. This object's lock guards all tickets.
 */
final class Admission {
    private final EngineOptions.Queueing limits;
    private final List<Ticket> running = new ArrayList<>();
    private final Set<Ticket> waiting = new LinkedHashSet<>();

    Admission(EngineOptions.Queueing limits) {
        this.limits = limits;
    }

    Ticket newTicket(String user) {
        return new Ticket(user);
    }

    synchronized boolean isFull() {
        return running.size() >= limits.running();
    }

    synchronized int placesTaken() {
        return running.size();
    }

    synchronized Duration timeQueued(Ticket ticket) {
        return ticket.queued.elapsed();
    }

    synchronized boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    synchronized boolean isWaiting(Ticket ticket) {
        return waiting.contains(ticket);
    }

    /** Returns when the ticket has a place, or has been closed. Several threads may wait with one ticket. */
    synchronized void enter(Ticket ticket) {
        while (!ticket.admitted && !ticket.closed) {
            if (!waiting.contains(ticket)) {
                if (!ticket.accepted && isFull() && waiting.size() >= limits.waiting()) {
                    throw new SluiceException(
                            ErrorCode.TOO_BUSY,
                            "The gateway is busy: " + running.size() + " large queries are running and "
                                    + waiting.size() + " are queued. Try again later");
                }
                ticket.accepted = true;
                waiting.add(ticket);
                ticket.queued.start();
                admit();
                continue;
            }
            try {
                wait();
            } catch (InterruptedException e) {
                throw Failures.interrupted(e);
            }
        }
    }

    /** The ticket can enter again, even when the queue is full. */
    synchronized void leave(Ticket ticket) {
        ticket.admitted = false;
        if (running.remove(ticket)) {
            admit();
        }
    }

    synchronized void close(Ticket ticket) {
        ticket.closed = true;
        if (waiting.remove(ticket)) {
            ticket.queued.stop();
            notifyAll();
        }
        leave(ticket);
    }

    private void admit() {
        while (!isFull() && !waiting.isEmpty()) {
            Ticket next = Collections.min(waiting, Comparator.comparingLong(this::placesOfItsUser));
            waiting.remove(next);
            next.queued.stop();
            running.add(next);
            next.admitted = true;
            notifyAll();
        }
    }

    private long placesOfItsUser(Ticket ticket) {
        return running.stream().filter(other -> other.user.equals(ticket.user)).count();
    }

    /** One query's claim. */
    static final class Ticket {
        private final String user;
        private final Stopwatch queued = Stopwatch.createUnstarted();
        private volatile boolean admitted;
        private boolean accepted;
        private boolean closed;

        private Ticket(String user) {
            this.user = user;
        }

        boolean isAdmitted() {
            return admitted;
        }
    }
}
