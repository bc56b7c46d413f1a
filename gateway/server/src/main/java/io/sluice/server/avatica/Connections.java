package io.sluice.server.avatica;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Login;
import io.sluice.server.http.Visitor;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.Sessions;

/** The sessions of whoever sent a request. An exchange has no other way to a session, so none can skip the login. */
record Connections(Sessions sessions, Visitor visitor) {
    /** @param password JDBC's, which Apache's driver sends in this request alone, or empty */
    ClientSession open(String id, String user, String password) {
        Login login = visitor.open(user, password);
        return sessions.open(login.principal(), id).usedBy(login);
    }

    ClientSession get(String id) {
        Login login = visitor.login();
        return sessions.get(login.principal(), id).usedBy(login);
    }

    /** Call it before a request starts new work. Told this, a client connects again, and so reaches another replica. */
    void refuseIfMoving() {
        if (sessions.areMoving()) {
            throw moved();
        }
    }

    /** A stock driver opens the same id again, so its session can move only as a whole, between statements. */
    ClientSession getForNewStatement(String id) {
        ClientSession session = get(id);
        if (sessions.areMoving() && !session.hasStatements()) {
            close(id);
            throw moved();
        }
        return session;
    }

    private static SluiceException moved() {
        return new SluiceException(
                ErrorCode.NO_SUCH_SESSION,
                "The replica that has this connection is stopping, and ran nothing. Connect again.");
    }

    void close(String id) {
        closing(() -> sessions.close(visitor.login().principal(), id));
    }

    /** What belonged to a session or a login that has ended is closed already. */
    static void closing(Runnable close) {
        try {
            close.run();
        } catch (SluiceException failure) {
            if (failure.code() != ErrorCode.NO_SUCH_SESSION && failure.code() != ErrorCode.LOGIN_REFUSED) {
                throw failure;
            }
        }
    }
}
