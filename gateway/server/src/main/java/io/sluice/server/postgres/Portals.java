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
    private static final int MAX_NAME_LENGTH = 1024;

    private final ClientSession session;
    private final Map<String, Prepared> statements = new HashMap<>();
    private final Map<String, Portal> portals = new HashMap<>();
    private final HeldBytes held;
    private long opened;

    Portals(ClientSession session, HeldBytes held) {
        this.held = held;
        this.session = session;
    }

    void prepare(String name, long bytes, Function<ClientStatement, Prepared> prepare) {
        requireShort(name);
        if (name.isEmpty()) {
            deallocate(name);
        } else if (statements.containsKey(name)) {
            throw new Refusal(Refusal.State.DUPLICATE_STATEMENT, "prepared statement \"" + name + "\" already exists");
        }
        ClientStatement holder = holderOf(bytes);
        try {
            Prepared statement = prepare.apply(holder);
            statement.heldBytes = bytes;
            statements.put(name, statement);
        } catch (RuntimeException | Error failure) {
            held.remove(bytes);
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
            held.remove(statement.heldBytes);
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
        Portal portal = new Portal(command, arguments, formats, holderOf(bytesOf(command, arguments)), opened++);
        portal.isNamed = !name.isEmpty();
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
            held.remove(bytesOf(portal.command, portal.arguments));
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

    private ClientStatement holderOf(long bytes) {
        held.add(bytes);
        try {
            return session.createStatement();
        } catch (RuntimeException failure) {
            held.remove(bytes);
            throw failure;
        }
    }

    private static void requireShort(String name) {
        if (name.length() > MAX_NAME_LENGTH) {
            throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "A name can have at most " + MAX_NAME_LENGTH + " characters");
        }
    }
}
