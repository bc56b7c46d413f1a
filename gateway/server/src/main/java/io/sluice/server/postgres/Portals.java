package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.ClientStatement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The prepared statements and the portals of a session, by name. The empty name's is replaced by the next. */
final class Portals {
    static final long MAX_HELD_BYTES = 64 << 20;
    private static final int MAX_NAME_LENGTH = 1024;

    private final ClientSession session;
    private final Map<String, Prepared> statements = new HashMap<>();
    private final Map<String, Portal> portals = new HashMap<>();
    private long opened;
    private long heldBytes;

    Portals(ClientSession session) {
        this.session = session;
    }

    void prepare(String name, long bytes, Function<ClientStatement, Prepared> prepare) {
        requireShort(name);
        if (name.isEmpty()) {
            deallocate(name);
        } else if (statements.containsKey(name)) {
            throw new Refusal(Refusal.State.DUPLICATE_STATEMENT, "prepared statement \"" + name + "\" already exists");
        }
        requireRoom(bytes);
        ClientStatement holder = session.createStatement();
        try {
            Prepared statement = prepare.apply(holder);
            statement.heldBytes = bytes;
            heldBytes += bytes;
            statements.put(name, statement);
        } catch (RuntimeException | Error failure) {
            session.closeStatement(holder.id());
            throw failure;
        }
    }

    Prepared statement(String name) {
        Prepared statement = statements.get(name);
        if (statement == null) {
            throw new Refusal(ErrorCode.NO_SUCH_STATEMENT, "prepared statement \"" + name + "\" does not exist");
        }
        return statement;
    }

    void deallocate(String name) {
        Prepared statement = statements.remove(name);
        if (statement != null) {
            heldBytes -= statement.heldBytes;
            session.closeStatement(statement.holder.id());
        }
    }

    void deallocateAll() {
        List.copyOf(statements.keySet()).stream()
                .filter(name -> !name.isEmpty())
                .forEach(this::deallocate);
    }

    Portal open(String name, Command command, Arguments arguments, Formats formats) {
        requireShort(name);
        if (name.isEmpty()) {
            close(name);
        } else if (portals.containsKey(name)) {
            throw new Refusal(Refusal.State.DUPLICATE_CURSOR, "cursor \"" + name + "\" already exists");
        }
        requireRoom(bytesOf(command, arguments));
        Portal portal = new Portal(command, arguments, formats, session.createStatement(), opened++);
        portal.isNamed = !name.isEmpty();
        heldBytes += bytesOf(command, arguments);
        portals.put(name, portal);
        return portal;
    }

    @Nullable Portal find(String name) {
        return portals.get(name);
    }

    Portal portal(String name) {
        Portal portal = portals.get(name);
        if (portal == null) {
            throw new Refusal(Refusal.State.UNKNOWN_CURSOR, "cursor \"" + name + "\" does not exist");
        }
        return portal;
    }

    void close(String name) {
        Portal portal = portals.remove(name);
        if (portal != null) {
            heldBytes -= bytesOf(portal.command, portal.arguments);
            session.closeStatement(portal.statement.id());
        }
    }

    void closeIf(Predicate<Portal> ended) {
        for (String name : List.copyOf(portals.keySet())) {
            if (ended.test(portal(name))) {
                close(name);
            }
        }
    }

    /** The number that the next portal gets. */
    long nextNumber() {
        return opened;
    }

    private static long bytesOf(Command command, Arguments arguments) {
        Command.Query query = command.planned();
        return arguments.bytes() + (query == null ? 0 : query.sql().length());
    }

    private void requireRoom(long bytes) {
        if (heldBytes + bytes > MAX_HELD_BYTES) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A connection's prepared statements and cursors can hold " + (MAX_HELD_BYTES >> 20)
                            + " MB of SQL and parameters. Close some and try again.");
        }
    }

    private static void requireShort(String name) {
        if (name.length() > MAX_NAME_LENGTH) {
            throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "A name can have at most " + MAX_NAME_LENGTH + " characters");
        }
    }
}
