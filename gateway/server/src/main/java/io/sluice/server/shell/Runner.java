package io.sluice.server.shell;

import io.sluice.jdbc.Progress;
import io.sluice.jdbc.SluiceStatement;
import io.sluice.jdbc.Writes;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements and prints their rows. The calling thread cannot know when the next row will keep it waiting, so a
 * timer shows the rows that have come, and the progress.
 */
final class Runner implements AutoCloseable {
    static final String CANCELLED = "57014";
    private static final long TICK_MILLIS = 200;

    /** Prints a result, and returns the number of its rows. */
    interface Printing {
        long print(ResultSet rows) throws SQLException, IOException;
    }

    private final Screen screen;
    private final Writer out;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Runner::daemon);
    private volatile @Nullable Statement statement;
    private volatile boolean cancelled;
    private volatile @Nullable IOException writeFailure;

    // These are guarded by this.
    private @Nullable RowPrinter printer;
    private boolean executing;
    private long started;

    @SuppressWarnings("FutureReturnValueIgnored") // It ticks until it is closed.
    Runner(Screen screen) {
        this.screen = screen;
        this.out = new BufferedWriter(screen, 1 << 16);
        timer.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "sluice-shell");
        thread.setDaemon(true);
        return thread;
    }

    /** Returns the number of rows printed, or -1 for a statement with no result. */
    long execute(Statement next, String sql, Printing printing) throws SQLException, IOException {
        watch(next);
        synchronized (this) {
            started = System.nanoTime();
            executing = true;
            screen.eraseProgress();
        }
        long count;
        try {
            checkCancelled();
            count = next.execute(sql) ? printing.print(next.getResultSet()) : -1;
        } finally {
            stopProgress();
            statement = null;
        }
        for (SQLWarning warning = next.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            screen.tell("Warning: " + warning.getMessage());
        }
        return count;
    }

    static String rows(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
    }

    /** What a statement without a result did to rows, if it was about any. */
    static Optional<String> written(Statement done, String sql) throws SQLException {
        long count = done.getLargeUpdateCount();
        return count > 0 || Writes.changesRows(sql)
                ? Optional.of(rows(count) + (Writes.verb(sql).equals("DELETE") ? " deleted" : " written"))
                : Optional.empty();
    }

    void tellWritten(Statement done, String sql) throws SQLException {
        written(done, sql).ifPresent(screen::tell);
    }

    long print(ResultSet rows, Style style) throws SQLException, IOException {
        ResultSetMetaData metadata = rows.getMetaData();
        List<String> labels = new ArrayList<>();
        int[] types = new int[metadata.getColumnCount()];
        for (int column = 1; column <= types.length; column++) {
            labels.add(metadata.getColumnLabel(column));
            types[column - 1] = metadata.getColumnType(column);
        }
        boolean live = statement instanceof SluiceStatement sluice && sluice.isLive();
        if (live) {
            screen.tell("Following. Ctrl-C stops.");
        }
        // A query that fails before its first row prints nothing.
        boolean more = rows.next();
        RowPrinter opened;
        synchronized (this) {
            opened = style.open(out, labels, screen.isTerminal(), live);
            printer = opened;
        }
        long count = 0;
        try {
            for (; more; more = rows.next()) {
                checkCancelled();
                List<@Nullable Object> row = new ArrayList<>(types.length);
                for (int column = 1; column <= types.length; column++) {
                    row.add(Cells.read(rows, column, types[column - 1]));
                }
                synchronized (this) {
                    opened.print(row);
                    if (live) {
                        opened.release();
                        out.flush();
                    }
                }
                count++;
            }
            synchronized (this) {
                opened.finish();
            }
            return count;
        } finally {
            endPrinting(opened);
        }
    }

    private synchronized void endPrinting(RowPrinter opened) throws IOException {
        printer = null;
        IOException failure = writeFailure;
        if (failure != null) {
            writeFailure = null;
            throw failure;
        }
        if (!cancelled) {
            opened.release();
        }
        out.flush();
    }

    synchronized void stopProgress() {
        executing = false;
        screen.eraseProgress();
    }

    /** Makes this the statement that {@link #cancel} stops. */
    void watch(Statement next) {
        statement = next;
    }

    /** Stops what runs, and refuses more until {@link #resume}. Any thread may call it. */
    void cancel() {
        cancelled = true;
        Statement running = statement;
        try {
            if (running != null && !running.isClosed()) {
                running.cancel();
            }
        } catch (SQLException failure) {
            statement = null;
            screen.tell("Cannot cancel: " + Shell.explain(failure));
        }
    }

    boolean isCancelled() {
        return cancelled;
    }

    void resume() {
        statement = null;
        cancelled = false;
    }

    private void checkCancelled() throws SQLException {
        if (cancelled) {
            throw new SQLException("The query was cancelled", CANCELLED);
        }
    }

    private void tick() {
        Statement running = statement;
        try {
            synchronized (this) {
                if (cancelled && executing) {
                    // A cancel that came just before the statement started has stopped nothing.
                    cancel();
                    return;
                }
                if (printer != null) {
                    // In a file or a pipe, the widths of a table must not depend on timing.
                    if (screen.isTerminal()) {
                        printer.release();
                    }
                    out.flush();
                }
                if (executing && running != null) {
                    screen.showProgress(progress(running));
                }
            }
        } catch (IOException failure) {
            writeFailure = failure;
            cancel();
        }
    }

    private String progress(Statement running) {
        String line = "Running for " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started) + " s";
        if (!(running instanceof SluiceStatement sluice)) {
            return line;
        }
        Progress progress = sluice.progress();
        return line
                + String.format(
                        Locale.ROOT, ": %,d rows and %,.1f MB read", progress.rowsRead(), progress.bytesRead() / 1e6);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
