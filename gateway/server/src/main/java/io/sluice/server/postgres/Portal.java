package io.sluice.server.postgres;

import io.sluice.server.session.ClientStatement;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, and how far its rows have been read. A declared cursor is one too. */
final class Portal {
    final Command command;
    final Arguments arguments;
    final Formats formats;
    final ClientStatement statement;

    /** Its place among the session's portals, by which a rollback finds those that came after a savepoint. */
    final long number;

    /** Null unless it was bound to one and has not been described. */
    @Nullable Prepared undescribed;

    /** A client names a portal to read it in pieces. With no name, a row limit is the most that it wants in all. */
    boolean isNamed;

    boolean isHeld;
    boolean hasRun;

    /** The rows that it has taken, if it is a FETCH. */
    long fetched;

    @Nullable Rows rows;

    Portal(Command command, Arguments arguments, Formats formats, ClientStatement statement, long number) {
        this.command = command;
        this.arguments = arguments;
        this.formats = formats;
        this.statement = statement;
        this.number = number;
    }
}
