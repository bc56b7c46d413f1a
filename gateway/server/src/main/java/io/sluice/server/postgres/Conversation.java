package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Login;
import io.sluice.engine.Description;
import io.sluice.engine.ResultColumn;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.ClientStatement;
import io.sluice.server.session.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/** The messages of a client that has logged in: simple and extended queries, and the recovery after an error. */
final class Conversation {
    private static final int UNKNOWN_TYPE = 705;

    private final Clients clients;
    private final String id = Sessions.POSTGRES_PREFIX + UUID.randomUUID();
    private final ClientSession session;
    private final Outbox out;
    private final HeldBytes held;
    private final Portals portals;
    private final ClientSettings settings;
    private final Transaction transaction;
    private final Runner runner;
    private final PendingWrites writes;
    private final Login login;
    private volatile long cancelKey;
    private volatile boolean cancelled;
    private volatile boolean isIdle = true;
    private boolean skipsToSync;

    Conversation(Clients clients, Login login, Outbox out) {
        this.clients = clients;
        this.login = login;
        this.out = out;
        session = clients.sessions.open(login.principal(), id).usedBy(login);
        held = new HeldBytes(clients.heldBytes);
        portals = new Portals(session, held);
        settings = new ClientSettings(session.engine());
        transaction = new Transaction(session.engine(), portals, settings, out);
        runner = new Runner(session, portals, settings, transaction, out, this::requireWanted);
        writes = new PendingWrites(session, runner, transaction, out);
    }

    static Refusal sessionEnded() {
        return new Refusal(
                Refusal.State.SESSION_ENDED,
                "The gateway has ended this session: it was idle for too long, its user's login or roles have changed,"
                        + " or the gateway is stopping. Connect again.");
    }

    void greet(Map<String, String> startup) {
        settings.start(startup);
        settings.report(out);
        cancelKey = clients.register(this);
        if (hasLostItsSession()) {
            close();
        }
        out.begin('K').int64(cancelKey);
        out.end();
        ready();
    }

    /** Any thread may call this and the next three. */
    void cancel() {
        cancelled = true;
        runner.interrupt();
    }

    boolean isWorking() {
        return runner.isWorking();
    }

    boolean hasLostItsSession() {
        return session.isClosed();
    }

    void close() {
        held.close();
        clients.sessions.close(session.owner(), id);
        clients.unregister(cancelKey);
    }

    /** Whether it waits for the client's next query. Any thread may ask. */
    boolean isIdle() {
        return isIdle;
    }

    /** Whether the client would lose nothing if it had to connect again. */
    boolean isAtRest() {
        return isIdle && transaction.status() != 'T' && !session.hasWork();
    }

    /** Throws only what ends the connection. */
    void take(Message message) {
        if ("QPBDECHSFdcf".indexOf(message.type) < 0) {
            throw Refusal.violation("There is no message of type " + (int) message.type);
        }
        if (message.type == 'S') {
            attempt(writes::run);
            skipsToSync = false;
            ready();
            return;
        }
        if (skipsToSync) {
            return;
        }
        if (isIdle) {
            // A cancel that came between two queries is for neither.
            isIdle = false;
            cancelled = false;
        }
        attempt(() -> {
            clients.sessions.get(login.principal(), id);
            dispatch(message);
        });
        if (message.type == 'Q' || message.type == 'F') {
            skipsToSync = false;
            portals.close("");
            ready();
        }
    }

    private void attempt(Runnable work) {
        long writesBefore = session.engine().writesSoFar();
        try {
            work.run();
        } catch (ClientGone gone) {
            throw gone;
        } catch (RuntimeException | Error failure) {
            writes.drop();
            if (hasLostItsSession()) {
                throw sessionEnded();
            }
            // The failure of a cancelled write says what it left behind.
            boolean isPlainCancel = cancelled && session.engine().writesSoFar() == writesBefore;
            out.report(
                    'E',
                    "ERROR",
                    transaction.fail(
                            isPlainCancel ? cancellation().inPlaceOf(Refusal.of(failure)) : Refusal.of(failure)));
            skipsToSync = true;
        }
    }

    private void dispatch(Message message) {
        switch (message.type) {
            case 'Q' -> query(message);
            case 'P' -> writes.meanwhile(() -> parse(message));
            case 'B' -> writes.meanwhile(() -> bind(message));
            case 'D' -> describe(message);
            case 'E' -> execute(message);
            case 'C' -> writes.meanwhile(() -> close(message));
            case 'H' -> {
                writes.run();
                out.send();
            }
            case 'F' -> throw new Refusal(ErrorCode.NOT_SUPPORTED, "Call functions with SELECT");
            default -> {
                // The protocol has a server ignore what is left of a COPY that it refused.
            }
        }
    }

    private void ready() {
        transaction.endImplicit();
        settings.report(out);
        out.begin('Z').int8(transaction.status()).end();
        out.send();
        isIdle = true;
    }

    private static Refusal cancellation() {
        return new Refusal(ErrorCode.CANCELLED, "canceling statement due to user request");
    }

    private void requireWanted() {
        if (cancelled) {
            throw cancellation();
        }
    }

    private void query(Message message) {
        String text = message.string();
        message.end();
        portals.deallocate("");
        List<Command> commands = CommandParser.parse(text);
        for (Command command : commands) {
            transaction.requireUsableFor(command);
            if (command instanceof Command.Write write) {
                writes.add(write.query(), Arguments.NONE);
                continue;
            }
            writes.run();
            if (commands.size() == 1) {
                requireLastingCursor(command);
            }
            Portal cursor = command instanceof Command.Fetch fetch ? portals.find(fetch.name()) : null;
            Formats formats = cursor == null ? Formats.TEXT : cursor.formats;
            Portal portal = portals.open("", command, Arguments.NONE, formats);
            List<ResultColumn> columns = runner.columns(portal);
            if (!columns.isEmpty()) {
                Rows.describe(columns, formats, out);
            }
            runner.execute(portal, Long.MAX_VALUE);
            out.sendIfFull();
        }
        writes.run();
    }

    private void requireLastingCursor(Command command) {
        if (command instanceof Command.Declare declare && !declare.isHeld()) {
            transaction.requireOpen("DECLARE CURSOR");
        }
    }

    private void parse(Message message) {
        String name = message.string();
        String text = message.string();
        List<Integer> types = new ArrayList<>();
        for (int count = message.unsignedInt16(); count > 0; count--) {
            int type = message.int32();
            types.add(type == UNKNOWN_TYPE ? 0 : type);
        }
        message.end();
        portals.prepare(name, text.length() + 32L * types.size(), holder -> {
            List<Command> commands = CommandParser.parse(text);
            if (commands.size() > 1) {
                throw new Refusal(ErrorCode.SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
            }
            Command command = commands.get(0);
            transaction.requireUsableFor(command);
            return new Prepared(command, holder, types, plan(command, holder, types));
        });
        out.begin('1').end();
    }

    private Description plan(Command command, ClientStatement holder, List<Integer> types) {
        Command.Query query = command.planned();
        if (query == null) {
            return new Description(List.of(), List.of());
        }
        try {
            return runner.workOn(
                            holder, () -> holder.prepare(query.sql(), Prepared.dataTypes(types), OptionalLong.empty()))
                    .description();
        } catch (SluiceException failure) {
            throw Refusal.of(failure, query);
        }
    }

    private void bind(Message message) {
        String name = message.string();
        Prepared statement = portals.statement(message.string());
        transaction.requireUsableFor(statement.command);
        Arguments arguments = Arguments.read(message, statement);
        Formats results = Formats.read(message);
        message.end();
        portals.open(name, statement.command, arguments, results).undescribed = statement;
        out.begin('2').end();
    }

    private void describe(Message message) {
        boolean isStatement = namesStatement(message);
        String name = message.string();
        message.end();
        if (isStatement) {
            writes.meanwhile(() -> describeStatement(portals.statement(name)));
        } else {
            describePortal(portals.portal(name));
        }
    }

    private void describeStatement(Prepared statement) {
        transaction.requireUsableFor(statement.command);
        List<ResultColumn> columns = statement.command instanceof Command.Query
                ? statement.description.columns()
                : runner.columns(statement.command);
        out.begin('t').int16(statement.parameterCount());
        for (int index = 0; index < statement.parameterCount(); index++) {
            out.int32(statement.parameterType(index));
        }
        out.end();
        Rows.describe(columns, Formats.TEXT, out);
        statement.tell(columns);
    }

    private void describePortal(Portal portal) {
        transaction.requireUsableFor(portal.command);
        if (portal.command instanceof Command.Write) {
            writes.meanwhile(() -> Rows.describe(List.of(), portal.formats, out));
            return;
        }
        writes.run();
        List<ResultColumn> columns = runner.columns(portal);
        Rows.describe(columns, portal.formats, out);
        if (portal.undescribed != null) {
            portal.undescribed.tell(columns);
            portal.undescribed = null;
        }
    }

    private void execute(Message message) {
        Portal portal = portals.portal(message.string());
        int maxRows = message.int32();
        message.end();
        transaction.requireUsableFor(portal.command);
        if (portal.command instanceof Command.Write write) {
            if (portal.hasRun) {
                throw new Refusal(Refusal.State.WRONG_STATE, "That portal has run already");
            }
            portal.hasRun = true;
            writes.add(write.query(), portal.arguments);
            return;
        }
        writes.run();
        requireLastingCursor(portal.command);
        if (portal.undescribed != null) {
            portal.undescribed.requireAsTold(runner.columns(portal));
            portal.undescribed = null;
        }
        runner.execute(portal, maxRows > 0 ? maxRows : Long.MAX_VALUE);
    }

    private void close(Message message) {
        boolean isStatement = namesStatement(message);
        String name = message.string();
        message.end();
        if (isStatement) {
            portals.deallocate(name);
        } else {
            portals.close(name);
        }
        out.begin('3').end();
    }

    private static boolean namesStatement(Message message) {
        char kind = message.int8();
        if (kind != 'S' && kind != 'P') {
            throw Refusal.violation("The message names neither a statement nor a portal");
        }
        return kind == 'S';
    }
}
