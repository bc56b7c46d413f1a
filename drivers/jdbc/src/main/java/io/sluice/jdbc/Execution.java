package io.sluice.jdbc;

import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement, under an id of its own, so that the gateway knows a request that is sent again. It asks for
 * the next frame as soon as the application starts on the last. One thread reads, and any thread may stop it.
 */
final class Execution implements Rows, Run {
    private interface Wait {
        Reply reply() throws SQLException;
    }

    private final RemoteSession session;
    private final int timeoutSeconds;
    private final Call call = new Call();
    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private final Set<String> warned = new HashSet<>();

    private RemoteSession.@Nullable Opening opening;
    private int statementId;
    private boolean released;
    private volatile @Nullable SQLException stoppedBecause;
    private volatile @Nullable SQLWarning warnings;
    private volatile Progress progress = Progress.NONE;

    private List<Common.ColumnMetaData> columns = List.of();
    private long updateCount = -1;
    private long offset;
    private boolean done;
    private volatile boolean live;
    private long waitedNanos;
    private @Nullable CompletableFuture<Reply> fetching;

    /** @param timeoutSeconds how long the application waits for this statement in all, or 0 for no limit */
    Execution(RemoteSession session, int timeoutSeconds) {
        this.session = session;
        this.timeoutSeconds = timeoutSeconds;
    }

    /** Returns with the first rows or the end, so that most failures come from {@code execute}. A stream may have neither. */
    void start(String text, List<Common.TypedValue> parameters, UnknownFieldSet extensions) throws SQLException {
        try {
            Reply reply = await(() -> session.inOpenSession(call, open -> execute(open, text, parameters, extensions)));
            List<Responses.ResultSetResponse> results =
                    reply.parse(Responses.ExecuteResponse.parser()).getResultsList();
            if (results.size() != 1) {
                throw Errors.malformedReply(new IOException("It has " + results.size() + " results"));
            }
            columns = results.get(0).getSignature().getColumnsList();
            updateCount = results.get(0).getUpdateCount();
            live = reply.has(Extensions.LIVE);
            accept(reply, updateCount >= 0 || results.get(0).getFirstFrame().getDone());
        } catch (SQLException failure) {
            throw fail(failure);
        }
        if (!live) {
            hasNext();
        }
    }

    private Reply execute(
            RemoteSession.Opening open, String text, List<Common.TypedValue> parameters, UnknownFieldSet given)
            throws SQLException {
        int id = open.newStatementId();
        synchronized (this) {
            checkNotStopped();
            opening = open;
            statementId = id;
        }
        UnknownFieldSet.Builder extensions = given.toBuilder();
        if (call.wasResent()) {
            extensions.mergeVarintField(Extensions.MAY_HAVE_RUN, 1);
        }
        Requests.ExecuteRequest request = Requests.ExecuteRequest.newBuilder()
                .setStatementHandle(Common.StatementHandle.newBuilder()
                        .setConnectionId(open.id)
                        .setId(id)
                        .setSignature(Common.Signature.newBuilder().setSql(text)))
                .addAllParameterValues(parameters)
                .setHasParameterValues(true)
                .build();
        return session.send(open, request, extensions, call);
    }

    @Override
    public List<Common.ColumnMetaData> columns() {
        return columns;
    }

    /** -1 for a statement that gives rows. */
    long updateCount() {
        return updateCount;
    }

    boolean isLive() {
        return live;
    }

    @Override
    public void cancel() {
        stop(Errors.cancelled());
    }

    @Override
    public Progress progress() {
        return progress;
    }

    @Override
    public @Nullable Chunk next() throws SQLException {
        return hasNext() ? chunks.poll() : null;
    }

    @Override
    public boolean hasNext() throws SQLException {
        try {
            while (chunks.isEmpty() && !done) {
                Reply reply = await(this::fetched);
                accept(
                        reply,
                        reply.parse(Responses.FetchResponse.parser()).getFrame().getDone());
            }
        } catch (SQLException failure) {
            throw fail(failure);
        }
        return !chunks.isEmpty();
    }

    private void accept(Reply reply, boolean last) throws SQLException {
        for (Chunk chunk : reply.chunks(columns)) {
            chunks.add(chunk);
            offset += chunk.end;
        }
        progress = reply.progress();
        reply.texts(Extensions.WARNINGS).stream().filter(warned::add).forEach(this::warn);
        done = last;
        if (last) {
            release(false);
        } else {
            fetchAhead();
        }
    }

    private synchronized void fetchAhead() {
        RemoteSession.Opening open = Objects.requireNonNull(opening);
        Requests.FetchRequest request = Requests.FetchRequest.newBuilder()
                .setConnectionId(open.id)
                .setStatementId(statementId)
                .setOffset(offset)
                .build();
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        fetching = reply;
        RemoteSession.BACKGROUND.execute(() -> {
            try {
                Reply frame = session.send(open, request, call);
                // The gateway ends an idle stream when its client stops asking.
                while (frame.has(Extensions.PENDING) && stoppedBecause == null) {
                    progress = frame.progress();
                    frame = session.send(open, request, call);
                }
                reply.complete(frame);
            } catch (SQLException | RuntimeException | Error failure) {
                reply.completeExceptionally(failure);
            }
        });
    }

    private Reply fetched() throws SQLException {
        try {
            return Objects.requireNonNull(fetching).get();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw Errors.cancelled();
        } catch (ExecutionException wrapped) {
            Throwable cause = Objects.requireNonNullElse(wrapped.getCause(), wrapped);
            // A new one, so that its stack trace shows the application's call.
            throw cause instanceof SQLException
                    ? Errors.of(((SQLException) cause).getSQLState(), String.valueOf(cause.getMessage()), cause)
                    : Errors.of("XX000", "The driver failed: " + cause, cause);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The alarm has no result.
    private Reply await(Wait wait) throws SQLException {
        checkNotStopped();
        if (timeoutSeconds == 0) {
            return wait.reply();
        }
        long start = System.nanoTime();
        CompletableFuture<Boolean> alarm = new CompletableFuture<Boolean>()
                .completeOnTimeout(true, TimeUnit.SECONDS.toNanos(timeoutSeconds) - waitedNanos, TimeUnit.NANOSECONDS);
        alarm.thenAccept(rang -> {
            if (rang) {
                RemoteSession.BACKGROUND.execute(() -> stop(new SQLTimeoutException(
                        "The query was cancelled after its timeout of " + timeoutSeconds + " s", Errors.CANCELLED)));
            }
        });
        try {
            return wait.reply();
        } finally {
            alarm.complete(false);
            waitedNanos += System.nanoTime() - start;
        }
    }

    /** The first reason stands, so that a failed result never looks like a finished one. */
    private SQLException fail(SQLException failure) {
        SQLException reason = remember(failure);
        // The gateway has ended a query whose failure it reports. After any other failure it may still be working.
        boolean mayRun = Errors.CANCELLED.equals(reason.getSQLState())
                || reason.getSQLState().startsWith("08");
        if (mayRun) {
            RemoteSession.BACKGROUND.execute(() -> release(true));
        } else {
            release(false);
        }
        return reason;
    }

    /** Frees the reading thread at once, and then waits for the gateway to stop the work. */
    void stop(SQLException reason) {
        call.abort(remember(reason));
        release(true);
    }

    private synchronized SQLException remember(SQLException reason) {
        SQLException first = Objects.requireNonNullElse(stoppedBecause, reason);
        stoppedBecause = first;
        return first;
    }

    @Override
    public void checkNotStopped() throws SQLException {
        SQLException reason = stoppedBecause;
        if (reason != null) {
            throw reason;
        }
    }

    /** A statement that has ended costs no round trip. */
    private void release(boolean stillRuns) {
        RemoteSession.Opening open;
        int id;
        synchronized (this) {
            open = released ? null : opening;
            id = statementId;
            released = true;
        }
        if (open != null && stillRuns) {
            session.closeStatement(open, id);
        } else if (open != null) {
            open.finish(id);
        }
    }

    /** Leaves the sockets open: the gateway answers a waiting request when its statement closes. */
    @Override
    public void close() {
        synchronized (this) {
            if (released) {
                return;
            }
        }
        SQLException unused = remember(Errors.cancelled());
        release(true);
    }

    private void warn(String message) {
        warnings = Errors.chain(warnings, message);
    }

    @Override
    public @Nullable SQLWarning warnings() {
        return warnings;
    }

    @Override
    public void clearWarnings() {
        warnings = null;
    }
}
