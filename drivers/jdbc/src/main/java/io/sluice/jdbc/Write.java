package io.sluice.jdbc;

import com.google.protobuf.UnknownFieldSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.jspecify.annotations.Nullable;

/**
 * One run of a write or a batch. A cancel or a timeout only asks the gateway to stop, and the caller waits on for the
 * outcome, because the write may be durable already.
 */
final class Write implements Run {
    private static final int CANCEL_MILLIS = 5000;

    private final SluiceConnection connection;
    private final RemoteSession session;
    private final Call call = new Call();
    private volatile Requests.@Nullable FetchRequest poll;
    private volatile RemoteSession.@Nullable Opening opening;
    private volatile boolean cancelled;
    private volatile boolean timedOut;
    private volatile boolean ended;
    private volatile Progress progress = Progress.NONE;
    private volatile @Nullable SQLWarning warnings;
    private boolean started;
    private long[] counts = {};

    Write(SluiceConnection connection) {
        this.connection = connection;
        this.session = connection.session;
    }

    /** The rows of each entry that is known to be done, also after a failure. */
    long[] counts() {
        return counts;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The alarm has no result.
    void run(Entries entries, boolean isBatch, int timeoutSeconds) throws SQLException {
        CompletableFuture<Boolean> alarm = new CompletableFuture<>();
        if (timeoutSeconds > 0) {
            alarm.completeOnTimeout(true, timeoutSeconds, TimeUnit.SECONDS).thenAccept(rang -> {
                if (rang) {
                    timedOut = true;
                    RemoteSession.BACKGROUND.execute(this::cancel);
                }
            });
        }
        Reply reply;
        try {
            reply = awaitOutcome(entries, isBatch);
        } catch (SQLException failure) {
            throw withoutOutcome(failure);
        } finally {
            alarm.complete(false);
            ended = true;
        }
        finish();
        if (reply.has(Extensions.WROTE)) {
            connection.noteWrite();
        }
        reply.texts(Extensions.WARNINGS).forEach(warning -> warnings = Errors.chain(warnings, warning));
        counts = reply.parse(Responses.ExecuteBatchResponse.parser()).getUpdateCountsList().stream()
                .mapToLong(Long::longValue)
                .toArray();
        List<String> failure = reply.texts(Extensions.FAILURE);
        if (failure.size() == 2) {
            throw timedOut && failure.get(0).equals(Errors.CANCELLED)
                    ? new SQLTimeoutException(
                            "The timeout of " + timeoutSeconds + " s has passed. " + failure.get(1), Errors.CANCELLED)
                    : Errors.of(failure.get(0), failure.get(1));
        }
    }

    private Reply awaitOutcome(Entries entries, boolean isBatch) throws SQLException {
        Reply reply = session.inOpenSession(call, open -> start(open, entries, isBatch));
        started = true;
        while (reply.has(Extensions.PENDING)) {
            progress = reply.progress();
            reply = ask(call, cancelled || Thread.currentThread().isInterrupted());
        }
        progress = reply.progress();
        return reply;
    }

    private Reply start(RemoteSession.Opening open, Entries entries, boolean isBatch) throws SQLException {
        if (opening != null && call.wasResent()) {
            throw Errors.of("08006", "The reply was lost, and the gateway no longer knows the connection");
        }
        int id = open.newStatementId();
        opening = open;
        poll = Requests.FetchRequest.newBuilder()
                .setConnectionId(open.id)
                .setStatementId(id)
                .build();
        if (cancelled) {
            throw Errors.cancelled();
        }
        return session.send(
                open,
                Requests.ExecuteBatchRequest.newBuilder()
                        .setConnectionId(open.id)
                        .setStatementId(id)
                        .build(),
                UnknownFieldSet.newBuilder()
                        .mergeLengthDelimitedField(isBatch ? Extensions.BATCH : Extensions.WRITE, entries.encoded()),
                call);
    }

    private Reply ask(Call through, boolean toStop) throws SQLException {
        return session.send(
                Objects.requireNonNull(opening),
                Objects.requireNonNull(poll),
                UnknownFieldSet.newBuilder().mergeVarintField(toStop ? Extensions.STOP : Extensions.AWAIT, 1),
                through);
    }

    private SQLException withoutOutcome(SQLException failure) {
        if (!started && !call.wasResent() && !"08P01".equals(failure.getSQLState())) {
            finish();
            return failure;
        }
        connection.noteWrite();
        RemoteSession.Opening open = opening;
        Requests.FetchRequest sent = poll;
        if (open != null && sent != null) {
            RemoteSession.BACKGROUND.execute(() -> session.closeStatement(open, sent.getStatementId()));
        }
        return Errors.of("08007", "The write may or may not have run. " + failure.getMessage(), failure);
    }

    private void finish() {
        RemoteSession.Opening open = opening;
        Requests.FetchRequest sent = poll;
        if (open != null && sent != null) {
            open.finish(sent.getStatementId());
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        try {
            if (!ended && poll != null) {
                ask(new Call(CANCEL_MILLIS), true);
            }
        } catch (SQLException unheard) {
            // The thread that waits asks again with its next request.
        }
    }

    @Override
    public void close() {
        cancel();
    }

    @Override
    public Progress progress() {
        return progress;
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
