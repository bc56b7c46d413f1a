package io.sluice.jdbc;

import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.jspecify.annotations.Nullable;

/**
 * A connection's session on the gateway. When the gateway has lost it, to idleness or a restart, it is opened again
 * with the same schema and settings. Safe for several threads.
 */
final class RemoteSession {
    static final Executor BACKGROUND = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "sluice-jdbc");
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    });

    /** In two parts, because shading would rewrite a whole class name. */
    private static final String REQUESTS = String.join(".", "org.apache.calcite", "avatica.proto.Requests$");

    private static final int FAREWELL_MILLIS = 5000;

    /** The replica that takes over can be the next to stop. */
    private static final int MAX_REOPENINGS = 3;

    private static final int MAX_STATEMENT_ID = 2_000_000_000;

    /** One opening of the session. Statement ids count within it, so a late request cannot run in the next. */
    static final class Opening {
        final String id = UUID.randomUUID().toString();
        private final AtomicInteger lastStatementId = new AtomicInteger();

        /** Statements that the gateway can forget, which the next request tells it. */
        private final Queue<Integer> finished = new ConcurrentLinkedQueue<>();

        int newStatementId() {
            return lastStatementId.incrementAndGet();
        }

        void finish(int statementId) {
            finished.add(statementId);
        }
    }

    interface Request {
        Reply send(Opening opening) throws SQLException;
    }

    final Transport transport;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile Map<String, String> state;
    private volatile Opening current;

    RemoteSession(Options options) throws SQLException {
        transport = new Transport(options);
        state = options.sessionSettings();
        try {
            current = open(new Call(transport.connectMillis()));
        } catch (SQLException failure) {
            transport.close();
            throw failure;
        }
    }

    private Opening open(Call call) throws SQLException {
        Opening opening = new Opening();
        send(
                opening,
                Requests.OpenConnectionRequest.newBuilder()
                        .setConnectionId(opening.id)
                        .putAllInfo(state)
                        .build(),
                call);
        return opening;
    }

    private synchronized Opening reopen(Opening lost, Call call) throws SQLException {
        if (lost.id.equals(current.id)) {
            current = open(call);
        }
        return current;
    }

    /** Sends the request, and again in a new opening if the gateway does not know this one. */
    Reply inOpenSession(Call call, Request request) throws SQLException {
        Opening opening = current.lastStatementId.get() < MAX_STATEMENT_ID ? current : reopen(current, call);
        for (int reopenings = 0; ; reopenings++) {
            try {
                return request.send(opening);
            } catch (SQLException failure) {
                if (!Errors.NO_SESSION.equals(failure.getSQLState()) || isClosed() || reopenings == MAX_REOPENINGS) {
                    throw failure;
                }
                opening = reopen(opening, call);
            }
        }
    }

    Reply send(Opening opening, Message request, Call call) throws SQLException {
        return send(opening, request, UnknownFieldSet.newBuilder(), call);
    }

    Reply send(Opening opening, Message request, UnknownFieldSet.Builder extensions, Call call) throws SQLException {
        List<Integer> finished = new ArrayList<>();
        for (Integer id; (id = opening.finished.poll()) != null; ) {
            finished.add(id);
            extensions.mergeVarintField(Extensions.FINISHED, id);
        }
        byte[] body = Common.WireMessage.newBuilder()
                .setName(REQUESTS + request.getClass().getSimpleName())
                .setWrappedMessage(request.toByteString())
                .setUnknownFields(extensions.build())
                .build()
                .toByteArray();
        Reply reply;
        try {
            reply = Reply.of(transport.post(body, call));
        } catch (SQLException failure) {
            if (failure.getSQLState().startsWith("08") || failure.getSQLState().startsWith("5")) {
                // The gateway may not have read the request.
                opening.finished.addAll(finished);
            }
            if (failure.getCause() instanceof SocketTimeoutException && call.timeoutMillis() == 0) {
                // JDBC asks for this after a network timeout.
                close(BACKGROUND);
            }
            throw failure;
        }
        // A write can end in an earlier opening, whose settings are out of date.
        if (request instanceof Requests.OpenConnectionRequest || opening.id.equals(current.id)) {
            remember(reply.texts(Extensions.STATE));
        }
        return reply;
    }

    private void remember(List<String> reported) {
        if (!reported.isEmpty()) {
            state = reported.stream()
                    .map(setting -> setting.split("=", 2))
                    .filter(halves -> halves.length == 2 && !halves[1].isEmpty())
                    .collect(Collectors.toMap(halves -> halves[0], halves -> halves[1]));
        }
    }

    /** Null for a setting that has its default. */
    @Nullable String setting(Property property) {
        return setting(property.key());
    }

    @Nullable String setting(String name) {
        return state.get(name);
    }

    /** Reaches the gateway, and changes the default schema unless this one is empty. */
    void sync(String schema, Call call) throws SQLException {
        inOpenSession(
                call,
                opening -> send(
                        opening,
                        Requests.ConnectionSyncRequest.newBuilder()
                                .setConnectionId(opening.id)
                                .setConnProps(
                                        Common.ConnectionProperties.newBuilder().setSchema(schema))
                                .build(),
                        call));
    }

    Common.Signature describe(String sql) throws SQLException {
        Call call = new Call();
        return inOpenSession(
                        call,
                        opening -> send(
                                opening,
                                Requests.PrepareRequest.newBuilder()
                                        .setConnectionId(opening.id)
                                        .setSql(sql)
                                        .build(),
                                call))
                .parse(Responses.PrepareResponse.parser())
                .getStatement()
                .getSignature();
    }

    /** Stops a statement's work. If the gateway is out of reach, the next request tells it. */
    void closeStatement(Opening opening, int statementId) {
        if (!tell(
                opening,
                Requests.CloseStatementRequest.newBuilder()
                        .setConnectionId(opening.id)
                        .setStatementId(statementId)
                        .build())) {
            opening.finish(statementId);
        }
    }

    /** If the gateway is out of reach, the session expires there. */
    void close(Executor executor) {
        if (!closed.getAndSet(true)) {
            executor.execute(this::sayFarewell);
        }
    }

    boolean isClosed() {
        return closed.get();
    }

    private void sayFarewell() {
        Opening opening = current;
        tell(
                opening,
                Requests.CloseConnectionRequest.newBuilder()
                        .setConnectionId(opening.id)
                        .build());
        transport.close();
    }

    private boolean tell(Opening opening, Message request) {
        try {
            send(opening, request, new Call(FAREWELL_MILLIS));
            return true;
        } catch (SQLException unheard) {
            return false;
        }
    }
}
