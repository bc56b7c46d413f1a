package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.engine.Session;
import io.sluice.jdbc.Writes;
import java.util.ArrayList;
import java.util.List;

/**
 * A transaction block as clients expect to see one. A rollback restores settings and closes cursors. It cannot undo a
 * write, so after one it does that much and then fails.
 */
final class Transaction {
    private static final int MAX_SAVEPOINTS = 10_000;

    private record Mark(String name, long nextPortal, ClientSettings.Snapshot settings, long writes) {}

    private final Session engine;
    private final Portals portals;
    private final ClientSettings settings;
    private final Outbox out;

    /** The start of the block and then its savepoints, or nothing outside a block. */
    private final List<Mark> marks = new ArrayList<>();

    private boolean failed;

    /** The engine's count of writes when the last transaction ended, and when a write was last reported as done. */
    private long settledWrites;

    private long acknowledgedWrites;

    Transaction(Session engine, Portals portals, ClientSettings settings, Outbox out) {
        this.engine = engine;
        this.portals = portals;
        this.settings = settings;
        this.out = out;
    }

    boolean isOpen() {
        return !marks.isEmpty();
    }

    char status() {
        return failed ? 'E' : isOpen() ? 'T' : 'I';
    }

    void requireUsableFor(Command command) {
        if (failed
                && !(command instanceof Command.End
                        || command instanceof Command.RollbackTo
                        || command instanceof Command.Empty)) {
            throw new Refusal(
                    Refusal.State.FAILED_TRANSACTION,
                    "current transaction is aborted, commands ignored until end of transaction block");
        }
    }

    void requireOpen(String statement) {
        if (!isOpen()) {
            throw new Refusal(Refusal.State.NO_TRANSACTION, statement + " can only be used in transaction blocks");
        }
    }

    void acknowledgeWrite() {
        acknowledgedWrites = engine.writesSoFar();
    }

    /** Returns what to tell the client. Outside a block, it would take an error to have undone the writes before it. */
    Refusal fail(Refusal reason) {
        failed = isOpen();
        return !failed && acknowledgedWrites > settledWrites
                ? reason.adding("The writes before this error were not rolled back.")
                : reason;
    }

    void begin() {
        if (isOpen()) {
            out.warn(Refusal.State.IN_TRANSACTION.code, "there is already a transaction in progress");
        } else {
            mark("");
        }
    }

    /** Returns what it came to, since a block that has failed cannot commit. */
    String end(Command.End end) {
        boolean commits = end.commits() && !failed;
        if (end.chains()) {
            requireOpen("AND CHAIN");
        }
        boolean wrote = engine.writesSoFar() != settledWrites;
        if (!isOpen()) {
            out.warn(Refusal.State.NO_TRANSACTION.code, "there is no transaction in progress");
        } else if (!commits) {
            returnTo(0);
        }
        marks.clear();
        endImplicit();
        if (wrote && !commits) {
            throw new Refusal(ErrorCode.NOT_UNDONE, Writes.NOT_UNDONE);
        }
        if (end.chains()) {
            begin();
        }
        return commits ? "COMMIT" : "ROLLBACK";
    }

    /** Outside a block, a transaction ends whenever the client is told that it may send more. */
    void endImplicit() {
        if (!isOpen()) {
            portals.closeIf(portal -> !portal.isHeld);
            settings.endLocal();
            settledWrites = engine.writesSoFar();
        }
    }

    void savepoint(String name) {
        requireOpen("SAVEPOINT");
        if (marks.size() > MAX_SAVEPOINTS) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED, "A transaction can have at most " + MAX_SAVEPOINTS + " savepoints");
        }
        mark(name);
    }

    void release(String name) {
        requireOpen("RELEASE SAVEPOINT");
        marks.subList(find(name), marks.size()).clear();
    }

    void rollbackTo(String name) {
        requireOpen("ROLLBACK TO SAVEPOINT");
        int index = find(name);
        returnTo(index);
        if (marks.get(index).writes() != engine.writesSoFar()) {
            // The client is told once, so that it can still get out of the failed state this way.
            marks.remove(index);
            mark(name);
            throw new Refusal(ErrorCode.NOT_UNDONE, Writes.NOT_UNDONE);
        }
    }

    private void mark(String name) {
        marks.add(new Mark(name, portals.nextNumber(), settings.snapshot(), engine.writesSoFar()));
    }

    private void returnTo(int index) {
        Mark mark = marks.get(index);
        marks.subList(index + 1, marks.size()).clear();
        failed = false;
        portals.closeIf(portal -> portal.number >= mark.nextPortal());
        settings.restore(mark.settings());
    }

    private int find(String name) {
        for (int index = marks.size() - 1; index > 0; index--) {
            if (marks.get(index).name().equals(name)) {
                return index;
            }
        }
        throw new Refusal(Refusal.State.UNKNOWN_SAVEPOINT, "savepoint \"" + name + "\" does not exist");
    }
}
