package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.ResultColumn;
import io.sluice.jdbc.Writes;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.ClientStatement;
import io.sluice.server.session.Cursor;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a session's portals, whichever kind of message made them. */
final class Runner {
    private final ClientSession session;
    private final Portals portals;
    private final ClientSettings settings;
    private final Transaction transaction;
    private final Outbox out;
    private final Runnable check;

    /** The statement that a cancel stops. */
    private volatile @Nullable ClientStatement working;

    /** @param check throws if the client has cancelled */
    Runner(
            ClientSession session,
            Portals portals,
            ClientSettings settings,
            Transaction transaction,
            Outbox out,
            Runnable check) {
        this.session = session;
        this.portals = portals;
        this.settings = settings;
        this.transaction = transaction;
        this.out = out;
        this.check = check;
    }

    /** Any thread may call this and the next. */
    boolean isWorking() {
        return working != null;
    }

    void interrupt() {
        ClientStatement statement = working;
        if (statement != null) {
            session.closeStatement(statement.id());
        }
    }

    /** What a statement gives, as far as that is known without the engine. */
    List<ResultColumn> columns(Command command) {
        if (command instanceof Command.Show show) {
            return settings.show(show.name()).columns();
        }
        Portal cursor =
                command instanceof Command.Fetch fetch && !fetch.onlyMoves() ? portals.find(fetch.name()) : null;
        return cursor == null || cursor.rows == null ? List.of() : cursor.rows.columns();
    }

    /** It starts a query, since the values of parameters can decide the types. */
    List<ResultColumn> columns(Portal portal) {
        return portal.command instanceof Command.Query || portal.command instanceof Command.Show
                ? rows(portal).columns()
                : columns(portal.command);
    }

    private Rows rows(Portal portal) {
        if (portal.rows == null) {
            if (portal.command instanceof Command.Show show) {
                portal.rows = settings.show(show.name());
            } else if (portal.command instanceof Command.Query query) {
                portal.rows = new Rows(start(portal, query));
            } else {
                throw new Refusal(Refusal.State.WRONG_STATE, "That portal has no rows to fetch");
            }
        }
        return portal.rows;
    }

    private Cursor start(Portal portal, Command.Query query) {
        try {
            return workOn(
                    portal.statement,
                    () -> portal.statement.execute(
                            query.sql(), portal.arguments.values(), portal.arguments.types(), OptionalLong.empty()));
        } catch (SluiceException failure) {
            throw Refusal.of(failure, query);
        }
    }

    /** Work that can take long. It must not read the client's message, whose buffer may be filled meanwhile. */
    <T> T workOn(ClientStatement statement, Supplier<T> work) {
        working = statement;
        try {
            check.run();
            return work.get();
        } finally {
            working = null;
        }
    }

    private long take(Portal portal, long count, @Nullable Formats formats, boolean mayStopShort) {
        Rows rows = rows(portal);
        if (portal.command instanceof Command.Query) {
            // This fails once the statement is closed, and keeps the cursor from expiring while a batch lasts.
            portal.statement.cursor();
        }
        try {
            return workOn(portal.statement, () -> rows.take(count, formats, mayStopShort, out, check));
        } catch (RuntimeException | Error failure) {
            // The client drops the rows of a fetch that fails, so a held cursor that went on would leave them out.
            session.closeStatement(portal.statement.id());
            throw failure;
        }
    }

    /** Sends up to so many rows, and then says that the portal is complete or suspended. */
    void execute(Portal portal, long maxRows) {
        Command command = portal.command;
        if (command instanceof Command.Empty) {
            out.begin('I').end();
            return;
        }
        String tag;
        if (command instanceof Command.Query || command instanceof Command.Show) {
            long sent = take(portal, maxRows, portal.formats, portal.isNamed && maxRows != Long.MAX_VALUE);
            if (!rows(portal).hasEnded()) {
                out.begin('s').end();
                return;
            }
            tag = command instanceof Command.Show ? "SHOW" : columns(portal).isEmpty() ? "SET" : "SELECT " + sent;
        } else if (command instanceof Command.Fetch fetch) {
            long sent = fetch(portal, fetch, maxRows);
            if (sent == maxRows && !fetch.onlyMoves()) {
                out.begin('s').end();
                return;
            }
            tag = (fetch.onlyMoves() ? "MOVE " : "FETCH ") + sent;
        } else if (portal.hasRun) {
            throw new Refusal(Refusal.State.WRONG_STATE, "That portal has run already");
        } else {
            portal.hasRun = true;
            tag = perform(portal, command);
        }
        out.begin('C').string(tag).end();
    }

    private long fetch(Portal portal, Command.Fetch fetch, long maxRows) {
        Portal cursor = portals.portal(fetch.name());
        if (!portal.hasRun) {
            portal.hasRun = true;
            long position = rows(cursor).position();
            long skipped = fetch.skipped() - (fetch.isAbsolute() ? position : 0);
            if (fetch.taken() == 0 && !fetch.isAbsolute() && fetch.onlyMoves()) {
                return position > 0 && !rows(cursor).hasEnded() ? 1 : 0;
            }
            // A count of 0 asks for the last row again.
            if (skipped < 0 || (fetch.taken() == 0 && position > 0)) {
                throw new Refusal(ErrorCode.NOT_SUPPORTED, CommandParser.ONLY_FORWARD.reason());
            }
            take(cursor, skipped, null, false);
        }
        long left = fetch.taken() - portal.fetched;
        // Clients take a FETCH that is short for the last one, so that of a stream waits for its count.
        LongSupplier sending = () -> take(cursor, Math.min(left, maxRows), portal.formats, false);
        long taken;
        if (fetch.onlyMoves()) {
            taken = take(cursor, left, null, false);
        } else if (fetch.taken() == Long.MAX_VALUE && rows(cursor).isLive()) {
            taken = sending.getAsLong();
        } else {
            // PostgreSQL never answers a FETCH with rows and then an error, and psqlODBC crashes on that.
            taken = out.allOrNothing(sending);
        }
        portal.fetched += taken;
        return taken;
    }

    private String perform(Portal portal, Command command) {
        if (command instanceof Command.Begin begin) {
            transaction.begin();
            if (begin.isReadOnly() != null) {
                settings.setReadOnly(begin.isReadOnly());
            }
            return begin.tag();
        }
        if (command instanceof Command.End end) {
            return transaction.end(end);
        }
        if (command instanceof Command.Savepoint savepoint) {
            transaction.savepoint(savepoint.name());
            return "SAVEPOINT";
        }
        if (command instanceof Command.Release release) {
            transaction.release(release.name());
            return "RELEASE";
        }
        if (command instanceof Command.RollbackTo rollback) {
            transaction.rollbackTo(rollback.name());
            return "ROLLBACK";
        }
        if (command instanceof Command.Set set) {
            settings.set(set.name(), set.values(), set.isLocal());
            return set.tag();
        }
        if (command instanceof Command.ResetAll) {
            settings.resetAll();
            return "RESET";
        }
        if (command instanceof Command.Declare declare) {
            declare(portal, declare);
            return "DECLARE CURSOR";
        }
        if (command instanceof Command.Close close) {
            return close(close.name());
        }
        if (command instanceof Command.Deallocate deallocate) {
            return deallocate(deallocate.name());
        }
        if (command instanceof Command.DiscardAll) {
            return discardAll();
        }
        if (command instanceof Command.Unsupported unsupported) {
            throw new Refusal(ErrorCode.NOT_SUPPORTED, unsupported.reason());
        }
        return ((Command.Satisfied) command).tag();
    }

    private void declare(Portal portal, Command.Declare declare) {
        Formats formats = declare.isBinary() ? Formats.BINARY : Formats.TEXT;
        Portal cursor = portals.open(declare.name(), declare.query(), portal.arguments, formats);
        try {
            if (Writes.isWrite(declare.query().sql()) || rows(cursor).columns().isEmpty()) {
                throw new Refusal(ErrorCode.INVALID_QUERY, "A cursor needs a statement that gives rows");
            }
        } catch (RuntimeException | Error failure) {
            portals.close(declare.name());
            throw failure;
        }
        cursor.isHeld = declare.isHeld();
    }

    private String close(@Nullable String name) {
        if (name == null) {
            portals.closeIf(portal -> true);
            return "CLOSE CURSOR ALL";
        }
        portals.portal(name);
        portals.close(name);
        return "CLOSE CURSOR";
    }

    private String deallocate(@Nullable String name) {
        if (name == null) {
            portals.deallocateAll();
            return "DEALLOCATE ALL";
        }
        portals.statement(name);
        portals.deallocate(name);
        return "DEALLOCATE";
    }

    private String discardAll() {
        if (transaction.isOpen()) {
            throw new Refusal(Refusal.State.IN_TRANSACTION, "DISCARD ALL cannot run inside a transaction block");
        }
        portals.closeIf(portal -> true);
        portals.deallocateAll();
        settings.resetAll();
        return "DISCARD ALL";
    }
}
