package io.sluice.server.shell;

import java.io.IOException;
import java.io.InputStream;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import sqlline.BuiltInProperty;
import sqlline.SqlLine;

/** sqlline, set up for the gateway. */
final class Prompt extends SqlLine {
    private final InterruptibleDriver driver = new InterruptibleDriver();

    /** Returns whether the last command succeeded. */
    boolean run(String url, String user, Format format, String... flags) throws IOException, SQLException {
        DriverManager.registerDriver(driver);
        getOpts().setCsvQuoteCharacter("\"");
        List<String> arguments = new ArrayList<>(List.of("-u", InterruptibleDriver.url(url)));
        // Without a name and a password, sqlline asks for them.
        arguments.addAll(List.of("-n", user.isEmpty() ? "anonymous" : user, "-p", ""));
        arguments.addAll(List.of(
                "--outputFormat=" + format.name().toLowerCase(Locale.ROOT),
                "--isolation=TRANSACTION_NONE",
                "--escapeOutput=" + (format == Format.TABLE),
                "--nullValue=NULL",
                "--autoPairing=false"));
        arguments.addAll(List.of(flags));
        return begin(arguments.toArray(String[]::new), null, true) == Status.OK;
    }

    @Override
    public LineReader getConsoleReader(@Nullable InputStream input, History history) throws IOException {
        LineReader reader = super.getConsoleReader(input, history);
        // sqlline would cut each row at the width of the terminal, without a sign.
        getOpts().set(BuiltInProperty.MAX_WIDTH, Integer.MAX_VALUE);
        reader.getTerminal().handle(Terminal.Signal.INT, signal -> interrupt());
        return reader;
    }

    /** The driver reports many of the gateway's errors as unchecked exceptions, for which sqlline prints a stack. */
    @Override
    public void handleException(Throwable failure) {
        String message = Shell.explain(failure);
        // Only Ctrl-C makes sqlline use a statement after it is closed.
        error(message.equals("Statement closed") ? "Cancelled" : "Error: " + message);
    }

    private void interrupt() {
        try {

            driver.closeStatements();
        } catch (SQLException failure) {
            error("Cannot cancel: " + Shell.explain(failure));
        }
    }
}
