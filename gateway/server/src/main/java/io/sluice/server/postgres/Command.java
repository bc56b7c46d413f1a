package io.sluice.server.postgres;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement from a client. All but {@link Query} and {@link Write} are about the session, and never reach the engine. */
sealed interface Command {
    /** For the engine. The characters before it in its message give an error its position. */
    record Query(String sql, int charactersBefore) implements Command {}

    /** It runs only when it is executed, where a query starts as soon as it is described. */
    record Write(Query query) implements Command {}

    record Empty() implements Command {}

    record Begin(String tag, @Nullable Boolean isReadOnly) implements Command {}

    record End(boolean commits, boolean chains) implements Command {}

    record Savepoint(String name) implements Command {}

    record Release(String name) implements Command {}

    record RollbackTo(String name) implements Command {}

    /** With no values, restores the default. */
    record Set(String name, List<String> values, boolean isLocal, String tag) implements Command {}

    record ResetAll() implements Command {}

    /** With no name, all of them. So too for the next two. */
    record Show(@Nullable String name) implements Command {}

    record Close(@Nullable String name) implements Command {}

    record Deallocate(@Nullable String name) implements Command {}

    record Declare(String name, boolean isBinary, boolean isHeld, Query query) implements Command {}

    /** Passes over some rows and then takes some. If it is absolute, the first count is from the cursor's start. */
    record Fetch(String name, long skipped, long taken, boolean isAbsolute, boolean onlyMoves) implements Command {}

    record DiscardAll() implements Command {}

    /** Asks for what is so already, such as no temporary tables. */
    record Satisfied(String tag) implements Command {}

    /** Is refused when its turn comes, after the statements before it have run. */
    record Unsupported(String reason) implements Command {}

    /** What the engine has to plan for it. */
    default @Nullable Query planned() {
        if (this instanceof Declare declare) {
            return declare.query();
        }
        if (this instanceof Write write) {
            return write.query();
        }
        return this instanceof Query query ? query : null;
    }
}
