package io.sluice.server.avatica;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Traces;
import io.sluice.engine.Description;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.jdbc.Extensions;
import io.sluice.server.result.CatalogCalls;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.ClientStatement;
import io.sluice.server.session.Cursor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.jspecify.annotations.Nullable;

/** Answers one request of Sluice's driver, which extends Avatica as drivers/jdbc/PROTOCOL.md describes. */
final class DriverExchange {
    private final Connections connections;
    private final Executor executor;
    private final Common.WireMessage request;
    private final UnknownFieldSet.Builder extensions = UnknownFieldSet.newBuilder();
    private ByteBuffer rows = ByteBuffer.allocate(0);

    DriverExchange(Connections connections, Executor executor, Common.WireMessage request) {
        this.connections = connections;
        this.executor = executor;
        this.request = request;
    }

    List<ByteBuffer> answer() throws IOException {
        ByteString body = request.getWrappedMessage();
        Message response =
                switch (ProtobufSerialization.requestName(request)) {
                    case "OpenConnectionRequest" -> open(Requests.OpenConnectionRequest.parseFrom(body));
                    case "ConnectionSyncRequest" -> sync(Requests.ConnectionSyncRequest.parseFrom(body));
                    case "PrepareRequest" -> describe(Requests.PrepareRequest.parseFrom(body));
                    case "ExecuteRequest" -> execute(Requests.ExecuteRequest.parseFrom(body));
                    case "ExecuteBatchRequest" -> write(Requests.ExecuteBatchRequest.parseFrom(body));
                    case "FetchRequest" -> fetch(Requests.FetchRequest.parseFrom(body));
                    case "CloseStatementRequest" -> close(Requests.CloseStatementRequest.parseFrom(body));
                    case "CloseConnectionRequest" -> close(Requests.CloseConnectionRequest.parseFrom(body));
                    default -> throw new IOException("it names no request of Sluice's driver");
                };
        byte[] head = Common.WireMessage.newBuilder()
                .setName(response.getClass().getName())
                .setWrappedMessage(response.toByteString())
                .setUnknownFields(extensions.build())
                .build()
                .toByteArray();
        // The driver reads eight bytes at a time, also at the last value.
        return ProtobufSerialization.nest(
                head, Extensions.COLUMNS, List.of(ByteBuffer.allocate(0), rows, ByteBuffer.allocate(Long.BYTES)));
    }

    private Message open(Requests.OpenConnectionRequest open) {
        ClientSession session = connections.open(open.getConnectionId(), "", "");
        try {
            open.getInfoMap().forEach((name, value) -> set(session.engine(), name, value));
        } catch (RuntimeException failure) {
            connections.close(open.getConnectionId());
            throw failure;
        }
        reportState(session.engine());
        return Responses.OpenConnectionResponse.getDefaultInstance();
    }

    private Message sync(Requests.ConnectionSyncRequest sync) {
        Session engine = session(sync.getConnectionId()).engine();
        connections.refuseIfMoving();
        if (!sync.getConnProps().getSchema().isEmpty()) {
            engine.useSchema(sync.getConnProps().getSchema());
        }
        reportState(engine);
        return Responses.ConnectionSyncResponse.getDefaultInstance();
    }

    private static void set(Session engine, String name, String value) {
        if (name.equals(Extensions.SCHEMA)) {
            engine.useSchema(value);
        } else {
            engine.set(name, value);
        }
    }

    /** What the driver needs to open the same session again, once this one has expired. */
    private void reportState(Session engine) {
        extend(Extensions.STATE, Extensions.SCHEMA + "=" + Objects.requireNonNullElse(engine.defaultSchema(), ""));
        engine.settings().forEach((name, value) -> extend(Extensions.STATE, name + "=" + value));
    }

    private static Description describe(Session engine, String sql) {
        try {
            return engine.describe(sql, Map.of(), query -> Traces.setQuery(query.id()));
        } catch (SluiceException failure) {
            String id = Traces.query();
            throw id == null ? failure : failure.inQuery(id);
        } finally {
            Traces.setQuery(null);
        }
    }

    private Message describe(Requests.PrepareRequest prepare) {
        connections.refuseIfMoving();
        Description description = describe(session(prepare.getConnectionId()).engine(), prepare.getSql());
        return Responses.PrepareResponse.newBuilder()
                .setStatement(Common.StatementHandle.newBuilder()
                        .setSignature(Signatures.nested(description.columns(), description.parameters())))
                .build();
    }

    private Message execute(Requests.ExecuteRequest execute) {
        Common.StatementHandle handle = execute.getStatementHandle();
        ClientSession session = session(handle.getConnectionId());
        ClientStatement statement = claimRun(session, handle.getId());
        Cursor cursor = statement.once(() -> start(
                session.engine(),
                statement,
                handle.getSignature().getSql(),
                Parameters.fromProtobuf(execute.getParameterValuesList())));
        Responses.ResultSetResponse.Builder result = Responses.ResultSetResponse.newBuilder();
        if (cursor.columns().isEmpty()) {
            result.setUpdateCount(cursor.updateCount());
            reportState(session.engine());
        } else {
            result.setUpdateCount(-1)
                    .setSignature(Signatures.nested(cursor.columns(), List.of()))
                    .setFirstFrame(frame(cursor, 0));
        }
        return Responses.ExecuteResponse.newBuilder().addResults(result).build();
    }

    /** A run that has begun here ends here, also while the session moves. */
    private ClientStatement claimRun(ClientSession session, int id) {
        if (session.isNewStatement(id)) {
            connections.refuseIfMoving();
        }
        return session.claimStatement(id);
    }

    private Cursor start(Session engine, ClientStatement statement, String text, List<@Nullable Object> parameters) {
        if (!given(Extensions.CATALOG_CALL).isEmpty()) {
            List<@Nullable String> arguments = new ArrayList<>();
            parameters.forEach(value -> arguments.add(value == null ? null : value.toString()));
            return statement.open(() -> CatalogCalls.answer(engine, text, arguments));
        }
        if (!given(Extensions.MAY_HAVE_RUN).isEmpty()
                && describe(engine, text).columns().isEmpty()) {
            throw new SluiceException(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "The reply was lost and the gateway has restarted, so the statement may or may not have run");
        }
        return statement.execute(
                text,
                parameters,
                given(Extensions.MAX_ROWS).stream()
                        .mapToLong(Long::longValue)
                        .filter(limit -> limit > 0)
                        .min());
    }

    private Message write(Requests.ExecuteBatchRequest write) throws IOException {
        boolean isBatch = request.getUnknownFields().hasField(Extensions.BATCH);
        List<ByteString> entries = request.getUnknownFields()
                .getField(isBatch ? Extensions.BATCH : Extensions.WRITE)
                .getLengthDelimitedList();
        if (entries.size() != 1) {
            throw new IOException("it has no statements");
        }
        ClientSession session = session(write.getConnectionId());
        ClientStatement statement = claimRun(session, write.getStatementId());
        DriverWrite.of(statement).start(session.engine(), statement, entries.get(0), isBatch);
        return outcome(session, statement);
    }

    private Message outcome(ClientSession session, ClientStatement statement) {
        DriverWrite.Outcome outcome = DriverWrite.of(statement).await();
        if (outcome == null) {
            extensions.mergeVarintField(Extensions.PENDING, 1);
            statement.working().ifPresent(query -> reportProgress(query.id(), query.progress()));
            return Responses.ExecuteBatchResponse.getDefaultInstance();
        }
        statement.setOwesOutcome(false);
        SluiceException failure = outcome.result().failure();
        if (failure != null) {
            extend(Extensions.FAILURE, failure.code().sqlState());
            extend(Extensions.FAILURE, failure.messageWithQueryId());
        }
        if (outcome.wrote()) {
            extensions.mergeVarintField(Extensions.WROTE, 1);
        }
        outcome.warnings().forEach(warning -> extend(Extensions.WARNINGS, warning));
        reportState(session.engine());
        return Responses.ExecuteBatchResponse.newBuilder()
                .addAllUpdateCounts(outcome.result().counts())
                .build();
    }

    private void reportProgress(String queryId, Query.Progress progress) {
        extend(Extensions.QUERY_ID, queryId);
        extensions.mergeField(
                Extensions.COUNTERS,
                UnknownFieldSet.Field.newBuilder()
                        .addVarint(progress.rowsRead())
                        .addVarint(progress.bytesRead())
                        .build());
    }

    private Message fetch(Requests.FetchRequest fetch) {
        boolean stops = !given(Extensions.STOP).isEmpty();
        if (stops || !given(Extensions.AWAIT).isEmpty()) {
            ClientSession session = session(fetch.getConnectionId());
            // A cancel can overtake its write.
            ClientStatement statement = session.claimStatement(fetch.getStatementId());
            if (stops) {
                statement.stop();
            }
            return outcome(session, statement);
        }
        Cursor cursor = Exchange.cursor(() -> session(fetch.getConnectionId()), fetch.getStatementId());
        return Responses.FetchResponse.newBuilder()
                .setFrame(frame(cursor, fetch.getOffset()))
                .build();
    }

    private Common.Frame frame(Cursor cursor, long offset) {
        FrameStream frames = FrameStream.of(cursor, FrameFormat.COLUMNS);
        Frame frame = frames.buildNext(frames.fetch(offset, true, FrameFormat.COLUMNS, () -> false), executor);
        rows = frame.rows();
        reportProgress(cursor.queryId(), cursor.progress());
        if (cursor.isLive()) {
            extensions.mergeVarintField(Extensions.LIVE, 1);
            if (frame.rowCount() == 0 && !frame.done()) {
                extensions.mergeVarintField(Extensions.PENDING, 1);
            }
        }
        cursor.warnings().forEach(warning -> extend(Extensions.WARNINGS, warning));
        return Common.Frame.newBuilder()
                .setOffset(frame.offset())
                .setDone(frame.done())
                .build();
    }

    private Message close(Requests.CloseStatementRequest close) {
        session(close.getConnectionId()).retireStatement(close.getStatementId());
        return Responses.CloseStatementResponse.getDefaultInstance();
    }

    private Message close(Requests.CloseConnectionRequest close) {
        connections.close(close.getConnectionId());
        return Responses.CloseConnectionResponse.getDefaultInstance();
    }

    private ClientSession session(String connectionId) {
        ClientSession session = connections.get(connectionId);
        given(Extensions.FINISHED).forEach(id -> session.retireStatement(id.intValue()));
        return session;
    }

    private List<Long> given(int field) {
        return request.getUnknownFields().getField(field).getVarintList();
    }

    private void extend(int field, String text) {
        extensions.mergeLengthDelimitedField(field, ByteString.copyFromUtf8(text));
    }
}
