package io.sluice.server.session;

import java.time.Duration;

/**
 * What one user's clients may hold. Past a limit new work is refused, so nobody can push out anybody else.
 *
 * @param preparedCharacters the SQL text of all prepared statements together
 * @param sessionTimeout long, because pools keep connections without a sign of life and an idle session is cheap
 * @param cursorTimeout short, because an open cursor holds consumers, scanners and memory
 */
public record Limits(
        int sessions,
        int statements,
        int cursors,
        int preparedCharacters,
        Duration sessionTimeout,
        Duration cursorTimeout) {
    public static final Limits DEFAULT =
            new Limits(10_000, 100_000, 500, 32_000_000, Duration.ofHours(24), Duration.ofMinutes(10));

    public Limits withTimeouts(Duration session, Duration cursor) {
        return new Limits(sessions, statements, cursors, preparedCharacters, session, cursor);
    }
}
