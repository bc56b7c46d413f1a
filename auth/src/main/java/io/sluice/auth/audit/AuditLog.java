package io.sluice.auth.audit;

import com.google.common.base.Ascii;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.LoginListener;
import io.sluice.engine.ActivityListener;
import io.sluice.engine.ActivityListener.Activity;
import io.sluice.engine.ActivityListener.Ending;
import io.sluice.engine.ActivityListener.Outcome;
import io.sluice.engine.Principal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each event before its effect reaches a client. What cannot be recorded is refused. */
public final class AuditLog implements ActivityListener, LoginListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);

    /** Too short for the signature of a token that was given as the name. */
    private static final int MAX_NAME_LENGTH = 64;

    private final AuditSettings settings;
    private final OutputStream output;
    private long lostLines;
    private boolean closed;

    AuditLog(AuditSettings settings, OutputStream output) {
        this.settings = settings;
        this.output = output;
    }

    public static AuditLog open(AuditSettings settings) {
        try {
            return new AuditLog(
                    settings,
                    switch (settings.to()) {
                        case FILE -> new RotatingFile(settings.file(), settings.maxBytes(), settings.keep());
                        // System.out would hide a closed pipe.
                        case STDOUT -> new FileOutputStream(FileDescriptor.out);
                        case NOWHERE -> OutputStream.nullOutputStream();
                    });
        } catch (IOException failure) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Cannot write the audit log " + settings.file() + " (" + failure
                            + "). Under auth, add audit: {file: PATH} with a place that can be written, or audit: {to: stdout}",
                    failure);
        }
    }

    /** Throws if the login cannot be recorded, and must then be refused. */
    @Override
    public void loggedIn(Principal user, String method, String address) {
        require(new Line("login")
                .with("user", user.name())
                .with("groups", user.groups().stream().sorted().toList())
                .with("method", method)
                .with("address", address));
    }

    @Override
    public void refused(String name, String method, String address, String reason) {
        write(new Line("login_refused")
                .with("user", name.isEmpty() ? null : Ascii.truncate(name, MAX_NAME_LENGTH, "..."))
                .with("method", method)
                .with("address", address)
                .with("reason", reason));
    }

    @Override
    public void started(Activity statement) {
        require(line("start", statement));
    }

    @Override
    public void ended(Activity statement, Ending ending) {
        Line line = line("statement", statement).with("outcome", lowerCase(ending.outcome()));
        SluiceException failure = ending.failure();
        if (failure != null) {
            line.with("sqlstate", failure.code().sqlState())
                    .with("error", lowerCase(failure.code()))
                    .with("message", settings.literals() ? failure.getMessage() : null);
        }
        if (ending.outcome() == Outcome.REFUSED && !statement.withheld().isEmpty()) {
            line.with("withheld", statement.withheld());
        }
        if (ending.rowsWritten() > 0) {
            line.with("rows_written", ending.rowsWritten());
        }
        require(line.with("rows_returned", ending.rowsReturned())
                .with("rows_read", ending.rowsRead())
                .with("bytes_read", ending.bytesRead())
                .with("elapsed_ms", ending.elapsed().toMillis()));
    }

    @Override
    public void refused(Principal user, String reason) {
        write(new Line("refused").with("user", user.name()).with("reason", reason));
    }

    private Line line(String event, Activity statement) {
        return new Line(event)
                .with("user", statement.user().name())
                .with("id", statement.id())
                .with("sql", settings.literals() ? statement.sql() : statement.shape())
                .with("tables", statement.tables());
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private void require(Line line) {
        if (!write(line)) {
            throw new SluiceException(ErrorCode.AUDIT_FAILED, UNRECORDED);
        }
    }

    private boolean write(Line line) {
        return write(line.bytes());
    }

    private synchronized boolean write(byte[] line) {
        if (closed) {
            return false;
        }
        try {
            if (lostLines > 0) {
                output.write(new Line("gap").with("lines_lost", lostLines).bytes());
                LOG.warn("The audit log is written again. {} lines were lost", lostLines);
                lostLines = 0;
            }
            output.write(line);
            return true;
        } catch (IOException failure) {
            if (lostLines++ == 0) {
                LOG.error("Cannot write the audit log, so logins and statements are refused: {}", failure.toString());
            }
            return false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (settings.to() == AuditSettings.Destination.FILE) {
                output.close();
            }
        } catch (IOException failure) {
            LOG.error("Cannot close the audit log: {}", failure.toString());
        }
    }
}
