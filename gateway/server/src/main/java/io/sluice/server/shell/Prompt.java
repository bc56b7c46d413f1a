package io.sluice.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.auth.Watched;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;
import sqlline.BuiltInProperty;
import sqlline.ExtensibleSqlLine;

/** sqlline's line editor and commands, with statements run and printed as a script's are. */
final class Prompt extends ExtensibleSqlLine {
    private final Runner runner;
    private final Screen screen;
    private final Style style;
    private final Names names = new Names(this::currentConnection);
    private boolean interactive;
    private boolean failed;

    Prompt(Runner runner, Screen screen, Style style) {
        this.runner = runner;
        this.screen = screen;
        this.style = style;
    }

    /** Returns when the user quits. */
    void open(Connection connection, Target target) throws IOException, SQLException {
        interactive = true;
        screen.tell(
                "Connected to " + connection.getMetaData().getURL() + ". End a statement with ; and leave with quit.");
        screen.copyTo(this::record);
        start(connection, target, "--prompt=sluice> ");
    }

    /** Returns whether the command succeeded. */
    boolean runCommand(Connection connection, Target target, String command) throws IOException, SQLException {
        useReader(LineReaderBuilder.builder()
                .terminal(new DumbTerminal(
                        "sluice",
                        Terminal.TYPE_DUMB,
                        InputStream.nullInputStream(),
                        OutputStream.nullOutputStream(),
                        UTF_8))
                .parser(new PromptParser(this))
                .build());
        // sqlline reports success after a failed catalog call.
        return start(connection, target, "--silent=true", "-e", command) == Status.OK && !failed;
    }

    private Status start(Connection connection, Target target, String... flags) throws IOException, SQLException {
        adopt(connection, target.url(), target.properties());
        Stream<String> settings = Stream.of(
                "--outputFormat=" + style.format().name().toLowerCase(Locale.ROOT),
                "--isolation=TRANSACTION_READ_COMMITTED",
                "--nullValue=NULL",
                "--autoPairing=false");
        return begin(Stream.concat(settings, Stream.of(flags)).toArray(String[]::new), null, false);
    }

    @Override
    public LineReader getConsoleReader(@Nullable InputStream input, History history) throws IOException {
        LineReaderImpl reader = (LineReaderImpl) super.getConsoleReader(input, history);
        // sqlline's own formats would cut each row at the width of the terminal, without a sign.
        getOpts().set(BuiltInProperty.MAX_WIDTH, Integer.MAX_VALUE);
        if (interactive) {
            reader.getTerminal().handle(Terminal.Signal.INT, signal -> runner.cancel());
            // sqlline's handler would take a resized window or Ctrl-Z for Ctrl-C.
            Stream.of(Terminal.Signal.WINCH, Terminal.Signal.TSTP, Terminal.Signal.CONT)
                    .forEach(signal -> reader.getTerminal().handle(signal, Terminal.SignalHandler.SIG_DFL));
            reader.setParser(new PromptParser(this));
            new Completion(names, getCommandCompleter()).install(reader);
            keepHistory(reader);
        }
        return reader;
    }

    private void keepHistory(LineReader reader) {
        reader.getVariables().remove(LineReader.HISTORY_FILE);
        // These take a password.
        reader.setVariable(LineReader.HISTORY_IGNORE, "!conn*:!open*");
        try {
            reader.setVariable(LineReader.HISTORY_FILE, HistoryFile.prepare());
        } catch (IOException failure) {
            screen.tell("Warning: The history will not be saved in ~/.sluice: " + Watched.reason(failure));
        }
    }

    @Override
    protected String accept(String line) {
        runner.resume();
        names.forget();
        if (PromptParser.isPlainCommand(line)) {
            return line.strip().toLowerCase(Locale.ROOT).startsWith("h") ? "!help" : "!quit";
        }
        // Unlike !columns, !describe cannot be given a schema.
        return line.replaceFirst("^!describe(?=\\s.*\\.)", "!columns");
    }

    /** Lets the catalog commands take {@code schema.table}, where sqlline wants two words. */
    @Override
    public String[][] splitCompound(String line) {
        String[][] words = super.splitCompound(line);
        return line.matches("(?s)(col|ta|pri|ind)\\w*\\s.*")
                ? Arrays.stream(words)
                        .flatMap(Arrays::stream)
                        .map(part -> new String[] {part})
                        .toArray(String[][]::new)
                : words;
    }

    @Override
    protected boolean runSql(String line) {
        for (String sql : Script.statements(line)) {
            long started = System.nanoTime();
            try (Statement statement = newStatement()) {
                long rows = runner.execute(statement, sql, this::printRows);
                String outcome = rows >= 0
                        ? Runner.rows(rows)
                        : Runner.written(statement, sql).orElse("Done");
                info(outcome + String.format(Locale.ROOT, " (%.3f s)", (System.nanoTime() - started) / 1e9));
            } catch (SQLException | IOException | RuntimeException failure) {
                handleException(failure);
                return false;
            }
        }
        return true;
    }

    @Override
    protected long printRows(ResultSet rows) throws SQLException {
        for (Format format : Format.values()) {
            if (format.name().equalsIgnoreCase(getOpts().getOutputFormat())) {
                try {
                    return runner.print(rows, new Style(format, style.exact()));
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        }
        runner.stopProgress();
        return printInSqllineFormat(rows);
    }

    @Override
    protected void created(Statement statement) {
        runner.watch(statement);
    }

    /** All that sqlline prints comes here. Its {@code tsv} format needs the tabs. */
    @Override
    public void output(String text, boolean newline, PrintStream out) {
        super.output(
                Arrays.stream(text.split("\t", -1))
                        .map(TerminalText::escapeLines)
                        .collect(Collectors.joining("\t")),
                newline,
                out);
    }

    @Override
    public void output(AttributedString text, boolean newline, PrintStream out) {
        output(text.toString(), newline, out);
    }

    @Override
    public void handleException(Throwable failure) {
        failed = true;
        // The terminal has shown ^C at the start of the line.
        String message = runner.isCancelled() ? "\nCancelled" : "Error: " + Shell.explain(failure);
        screen.tell(message);
        record(TerminalText.escapeLines(message) + "\n");
    }
}
