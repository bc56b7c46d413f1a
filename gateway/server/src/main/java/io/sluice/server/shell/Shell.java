package io.sluice.server.shell;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;

/** Runs a script, or opens the prompt. Only the prompt and its commands load sqlline, which is slow to start. */
public final class Shell {
    private final Target target;

    /** Takes a JDBC URL, or the gateway's HTTP address. */
    public Shell(String address) {
        target = Target.of(address);
    }

    /** Takes the password from SLUICE_PASSWORD, or else asks for it if a user is named and there is a terminal. */
    public Shell logIn(String user) {
        String password = System.getenv("SLUICE_PASSWORD");
        if (!user.isEmpty()) {
            target.properties().setProperty("user", user);
            if (password == null) {
                password = askSecret("Password for " + TerminalText.escape(user) + ": ")
                        .orElse(null);
            }
        }
        if (password != null) {
            target.properties().setProperty("password", password);
        }
        return this;
    }

    /** Sets a property of the driver, unless the value is empty. */
    public Shell with(String property, String value) {
        if (!value.isEmpty()) {
            target.properties().setProperty(property, value);
        }
        return this;
    }

    /** Reads a line without showing it, if standard input is a terminal. */
    public static Optional<String> askSecret(String question) {
        return Terminals.isTerminal(Terminals.INPUT) ? Optional.of(Terminals.readSecret(question)) : Optional.empty();
    }

    /** Whether a person types the input. */
    @SuppressWarnings("SystemConsoleNull") // The launcher sets jdk.console, which keeps this answer on every JDK.
    public static boolean hasTerminal() {
        return System.console() != null;
    }

    /** Runs statements up to the first that fails, or one sqlline command such as {@code !tables}. Returns the exit code. */
    public int run(String script, Style style) {
        return session((connection, runner, screen) -> {
            // After Ctrl-C, this stops the query on the gateway.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> closeOnExit(connection, runner)));
            if (script.strip().startsWith("!")) {
                return new Prompt(runner, screen, style).runCommand(connection, target, script.strip());
            }
            run(connection, script, style, runner);
            return true;
        });
    }

    /** Returns the exit code. */
    public int prompt(Style style) {
        return session((connection, runner, screen) -> {
            new Prompt(runner, screen, style).open(connection, target);
            return true;
        });
    }

    static void run(Connection connection, String script, Style style, Runner runner) throws SQLException, IOException {
        int end = 0;
        for (String sql : Script.statements(script)) {
            int start = script.indexOf(sql, end);
            end = start + sql.length();
            try (Statement statement = connection.createStatement()) {
                runner.execute(statement, sql, rows -> runner.print(rows, style));
                runner.tellWritten(statement, sql);
            } catch (SQLException failure) {
                long line = 1
                        + script.chars()
                                .limit(start)
                                .filter(character -> character == '\n')
                                .count();
                throw line == 1
                        ? failure
                        : new SQLException(
                                "In the statement that starts at line " + line + ": " + failure.getMessage(),
                                failure.getSQLState(),
                                failure);
            }
        }
    }

    private interface Work {
        boolean succeeds(Connection connection, Runner runner, Screen screen) throws SQLException, IOException;
    }

    private int session(Work work) {
        Screen screen = Screen.standard();
        try (Connection connection = target.connect();
                Runner runner = new Runner(screen)) {
            return work.succeeds(connection, runner, screen) ? 0 : 1;
        } catch (SQLException | IOException | RuntimeException failure) {
            screen.tell("Error: " + explain(failure));
            return 1;
        }
    }

    static String explain(Throwable failure) {
        if (failure instanceof IOException || failure instanceof UncheckedIOException) {
            return "Cannot write the result: "
                    + Throwables.getRootCause(failure).getMessage();
        }
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof SQLException refusal && refusal.getSQLState() != null) {
                String state = refusal.getSQLState();
                return refusal.getMessage() + " (SQLSTATE " + state + ")"
                        + (Throwables.getRootCause(refusal) instanceof ConnectException
                                ? "\nStart the gateway with sluice serve, or give its address with --url."
                                : "");
            }
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    private static void closeOnExit(Connection connection, Runner runner) {
        runner.cancel();
        try {
            connection.close();
        } catch (SQLException | RuntimeException unreachable) {
            // The gateway closes an abandoned query by itself.
        }
    }
}
