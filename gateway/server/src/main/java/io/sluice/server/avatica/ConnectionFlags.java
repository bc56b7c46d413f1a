package io.sluice.server.avatica;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Session;
import io.sluice.jdbc.Writes;
import io.sluice.server.session.ClientSession;

/** What auto-commit and read-only mean for a stock driver's connection. */
final class ConnectionFlags {
    private final Session engine;
    private boolean autoCommit = true;
    private boolean readOnly;
    private long committedWrites;

    private ConnectionFlags(Session engine) {
        this.engine = engine;
    }

    static ConnectionFlags of(ClientSession session) {
        return session.attachments().get(ConnectionFlags.class, () -> new ConnectionFlags(session.engine()));
    }

    synchronized void sync(boolean commitsAtOnce, boolean onlyReads) {
        autoCommit = commitsAtOnce;
        // The client repeats the flag, which must not undo a SET.
        if (onlyReads != readOnly) {
            engine.set("default_transaction_read_only", onlyReads ? "on" : null);
            readOnly = onlyReads;
        }
        commitIfAutomatic();
    }

    /**
     * For the requests before which the Java driver reports its flags. It does not before it runs a prepared statement,
     * so such a write may belong to a transaction that the gateway has yet to hear of.
     */
    synchronized void commitIfAutomatic() {
        if (autoCommit) {
            commit();
        }
    }

    synchronized void commit() {
        committedWrites = engine.writesSoFar();
    }

    /** It ends the transaction even when it fails, so that a pool can go on using the connection. */
    synchronized void rollBack() {
        long before = committedWrites;
        commit();
        if (committedWrites != before) {
            throw new SluiceException(ErrorCode.NOT_UNDONE, Writes.NOT_UNDONE);
        }
    }
}
