package io.sluice.server.avatica;

import com.google.common.primitives.Longs;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.Catalog;
import io.sluice.engine.Query;
import io.sluice.jdbc.Writes;
import io.sluice.server.result.CatalogCalls;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.ClientStatement;
import io.sluice.server.session.ClientStatement.Prepared;
import io.sluice.server.session.Cursor;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/**
 * Answers one request. Lost state is always an error, never Avatica's "missing statement" or "missing results": clients
 * answer those by running the query again and skipping rows, or by ending the result early.
 */
final class Exchange {

    private static final String REPORTED_SCHEMA = "avatica.schema";
    private static final List<@Nullable Object> NO_PARAMETERS = Collections.<@Nullable Object>emptyList();

    /** How the request was sent. */
    @SuppressWarnings("ArrayRecordComponent") // Callers are never compared, and a body is too large to copy.
    record Caller(Serialization serialization, ClientKind client, String path, byte[] body) {}

    private final Connections connections;
    private final Executor executor;
    private final Caller caller;
    private final Serialization serialization;

    Exchange(Connections connections, Executor executor, Caller caller) {
        this.connections = connections;
        this.executor = executor;
        this.caller = caller;
        this.serialization = caller.serialization();
    }

    /** Of the client's properties only the login and the schema are read. Java sends no schema, so a path can name it. */
    List<ByteBuffer> openConnection(String connectionId, UnaryOperator<String> property) {
        String schema = property.apply("schema");
        ClientSession session = connections.open(connectionId, property.apply("user"), property.apply("password"));
        try {
            if (!schema.isEmpty()) {
                session.engine().useSchema(schema);
            } else {
                session.engine().catalog().schemas().stream()
                        .filter(name -> caller.path().equals("/" + name)
                                || caller.path().equals("/" + name + "/"))
                        .findFirst()
                        .ifPresent(session.engine()::useSchema);
            }
        } catch (RuntimeException failure) {
            connections.close(connectionId);
            throw failure;
        }
        Receipts.probe(connections.visitor());
        return serialization.encode(new Service.OpenConnectionResponse());
    }

    List<ByteBuffer> closeConnection(String connectionId) {
        connections.close(connectionId);
        return serialization.encode(new Service.CloseConnectionResponse());
    }

    /** There are no transactions, but pools and drivers set these flags and expect to read them back. */
    List<ByteBuffer> syncConnection(String connectionId, ConnectionPropertiesImpl asked) {
        ClientSession session = session(connectionId);
        // The client repeats the schema that it last heard of, which must not undo a USE.
        String schema = asked.getSchema();
        if (schema != null
                && !schema.isEmpty()
                && !schema.equals(session.protocolState().get(REPORTED_SCHEMA))) {
            session.engine().useSchema(schema);
        }
        boolean autoCommit = Objects.requireNonNullElse(asked.isAutoCommit(), true);
        boolean readOnly = Objects.requireNonNullElse(asked.isReadOnly(), false);
        ConnectionFlags.of(session).sync(autoCommit, readOnly);
        String current = session.engine().defaultSchema();
        session.protocolState().put(REPORTED_SCHEMA, Objects.requireNonNullElse(current, ""));
        return serialization.encode(new Service.ConnectionSyncResponse(
                new ConnectionPropertiesImpl(
                        autoCommit,
                        readOnly,
                        Objects.requireNonNullElse(asked.getTransactionIsolation(), Connection.TRANSACTION_NONE),
                        null,
                        current),
                null));
    }

    /** @param ending {@code commit} or {@code rollback} */
    List<ByteBuffer> endTransaction(String connectionId, String ending) {
        ClientSession session = session(connectionId);
        Supplier<List<ByteBuffer>> end = () -> {
            if (ending.equals("commit")) {
                ConnectionFlags.of(session).commit();
            } else {
                ConnectionFlags.of(session).rollBack();
            }
            // These two responses have no public constructor.
            return serialization.encode(
                    JsonService.MAPPER.convertValue(Map.of("response", ending), Service.Response.class));
        };
        // A rollback that failed must not succeed because it is sent again.
        return ending.equals("rollback") && Receipts.keepsCookies(connections.visitor())
                ? once(session, Receipts.ROLLBACK, end)
                : end.get();
    }

    List<ByteBuffer> databaseProperties() {
        connections.visitor().login().principal();
        return serialization.encode(new Service.DatabasePropertyResponse(DatabaseProperties.all(), null));
    }

    List<ByteBuffer> createStatement(String connectionId) {
        ClientSession session = connections.getForNewStatement(connectionId);
        ConnectionFlags.of(session).commitIfAutomatic();
        int id = session.createStatement().id();
        return serialization.encode(new Service.CreateStatementResponse(connectionId, id, null));
    }

    /** Closing a statement from another thread is the only way that the stock drivers can cancel a query. */
    List<ByteBuffer> closeStatement(String connectionId, int statementId) {
        Connections.closing(() -> {
            ClientSession session = session(connectionId);
            session.closeStatement(statementId);
            Receipts.of(session).forget(statementId);
        });
        return serialization.encode(new Service.CloseStatementResponse());
    }

    List<ByteBuffer> prepare(String connectionId, String sql, long maxRows) {
        ClientSession session = connections.getForNewStatement(connectionId);
        ConnectionFlags.of(session).commitIfAutomatic();
        return onNewStatement(session, statement -> {
            Prepared prepared = statement.prepare(sql, limit(maxRows));
            Meta.Signature signature = Signatures.of(
                    sql,
                    caller.client().describe(prepared.description().columns()),
                    prepared.description().parameters(),
                    prepared.description().kind(),
                    serialization.binaryRep());
            return serialization.encode(new Service.PrepareResponse(
                    new Meta.StatementHandle(connectionId, statement.id(), signature), null));
        });
    }

    List<ByteBuffer> prepareAndExecute(String connectionId, int statementId, String sql, long maxRows) {
        boolean writes = Writes.isWrite(sql);
        ClientSession session = session(connectionId, writes);
        ClientStatement statement = session.statement(statementId);
        Supplier<List<ByteBuffer>> run = () -> result(
                connectionId, statementId, statement.execute(sql, NO_PARAMETERS, limit(maxRows)), sql, List.of(), true);
        try {
            return writes ? once(session, statementId, run) : run.get();
        } finally {
            ConnectionFlags.of(session).commitIfAutomatic();
        }
    }

    /** @param statedSql what the client says that it prepared, which Java leaves out for {@code executeUpdate} */
    List<ByteBuffer> execute(
            String connectionId, int statementId, String statedSql, List<@Nullable Object> parameters) {
        ClientSession session = session(
                connectionId, statedSql.isEmpty() ? caller.client() == ClientKind.JAVA : Writes.isWrite(statedSql));
        ClientStatement statement = session.statement(statementId);
        Prepared prepared = statement.prepared();
        Supplier<List<ByteBuffer>> run = () -> result(
                connectionId,
                statementId,
                statement.execute(prepared.sql(), parameters, prepared.maxRows()),
                prepared.sql(),
                prepared.description().parameters(),
                true);
        return prepared.description().kind().writes() ? once(session, statementId, run) : run.get();
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see the annotated type argument of another module.
    List<ByteBuffer> prepareAndExecuteBatch(String connectionId, int statementId, List<String> commands) {
        return batch(
                connectionId,
                statementId,
                statement -> commands.stream()
                        .map(sql -> new BatchEntry(sql, NO_PARAMETERS))
                        .toList());
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see the annotated type argument of another module.
    List<ByteBuffer> executeBatch(String connectionId, int statementId, List<List<@Nullable Object>> rows) {
        return batch(connectionId, statementId, statement -> {
            String sql = statement.prepared().sql();
            return rows.stream()
                    .map(parameters -> new BatchEntry(sql, parameters))
                    .toList();
        });
    }

    /** The protocol has no place for counts beside an error, so the failure's message says what was written. */
    private List<ByteBuffer> batch(
            String connectionId, int statementId, Function<ClientStatement, List<BatchEntry>> entries) {
        ClientSession session = session(connectionId, true);
        ClientStatement statement = session.statement(statementId);
        return once(session, statementId, () -> {
            BatchOutcome outcome = statement.executeBatch(entries.apply(statement));
            if (outcome.failure() != null) {
                throw outcome.failure();
            }
            return serialization.encode(new Service.ExecuteBatchResponse(
                    connectionId, statementId, Longs.toArray(outcome.counts()), false, null));
        });
    }

    /** Go keeps no cookies, and never sends a request again. */
    private List<ByteBuffer> once(ClientSession session, int statementId, Supplier<List<ByteBuffer>> write) {
        return caller.client() == ClientKind.GO
                ? write.get()
                : Receipts.of(session).once(statementId, caller.body(), connections.visitor(), write);
    }

    List<ByteBuffer> fetch(String connectionId, int statementId, long offset) {
        FrameFormat format = caller.client().frameFormat(serialization);
        FrameStream frames = FrameStream.of(cursor(() -> session(connectionId), statementId), format);
        return serialization.encodeFetch(frames.buildNext(
                frames.fetch(offset, caller.client().takesEmptyFrames(), format, connections.visitor()::hasLeft),
                executor));
    }

    static Cursor cursor(Supplier<ClientSession> session, int statementId) {
        try {
            return session.get().statement(statementId).cursor();
        } catch (SluiceException failure) {
            // Told of a lost connection, a client may reconnect and start over, after it has delivered rows.
            throw failure.code() == ErrorCode.NO_SUCH_SESSION
                    ? new SluiceException(
                            ErrorCode.CURSOR_CLOSED, "The result is gone. " + failure.messageWithQueryId())
                    : failure;
        }
    }

    /** Python asks for keys and indexes this way, and fetches them if it is told that there are more results. */
    List<ByteBuffer> syncResults(
            String connectionId, int statementId, String catalogOperation, List<String> arguments) {
        ClientSession session = session(connectionId);
        ClientStatement statement = session.statement(statementId);
        boolean asksForKeys = catalogOperation.equals("GET_PRIMARY_KEYS");
        if (!asksForKeys && !catalogOperation.equals("GET_INDEX_INFO")) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "A result cannot be resumed, because that could repeat or lose rows. Run the query again.");
        }
        String call = asksForKeys ? "getPrimaryKeys" : "getIndexInfo";
        statement.open(() -> CatalogCalls.answer(session.engine(), call, new ArrayList<@Nullable String>(arguments)));
        return serialization.encode(new Service.SyncResultsResponse(asksForKeys, false, null));
    }

    List<ByteBuffer> list(String connectionId, Function<Catalog, Query> listing) {
        ClientSession session = session(connectionId);
        return onNewStatement(session, statement -> {
            Cursor cursor = statement.open(() -> listing.apply(session.engine().catalog()));
            return result(connectionId, statement.id(), cursor, "", List.of(), false);
        });
    }

    private List<ByteBuffer> result(
            String connectionId,
            int statementId,
            Cursor cursor,
            String sql,
            List<DataType> parameters,
            boolean executed) {
        if (cursor.columns().isEmpty()) {
            return serialization.encode(new Service.ExecuteResponse(
                    List.of(new Service.ResultSetResponse(
                            connectionId, statementId, false, null, null, cursor.updateCount(), null)),
                    false,
                    null));
        }
        FrameStream frames = FrameStream.of(cursor, caller.client().frameFormat(serialization));
        Frame first = frames.buildNext(
                frames.first(caller.client().takesEmptyFrames(), connections.visitor()::hasLeft), executor);
        Meta.Signature signature = Signatures.of(
                sql, caller.client().describe(cursor.columns()), parameters, cursor.kind(), serialization.binaryRep());
        return serialization.encodeResult(
                new Meta.StatementHandle(connectionId, statementId, signature), first, executed);
    }

    /** A client that gets an error never learns the statement's id, so it cannot close it. */
    private static List<ByteBuffer> onNewStatement(
            ClientSession session, Function<ClientStatement, List<ByteBuffer>> work) {
        ClientStatement statement = session.createStatement();
        try {
            return work.apply(statement);
        } catch (RuntimeException | Error failure) {
            session.closeStatement(statement.id());
            throw failure;
        }
    }

    private ClientSession session(String connectionId) {
        return connections.get(connectionId);
    }

    /** Told that its connection is lost, a client takes it that nothing ran. But this write may be its second attempt. */
    private ClientSession session(String connectionId, boolean toWrite) {
        try {
            return session(connectionId);
        } catch (SluiceException failure) {
            throw toWrite && failure.code() == ErrorCode.NO_SUCH_SESSION && caller.client() != ClientKind.GO
                    ? new SluiceException(
                            ErrorCode.OUTCOME_UNKNOWN,
                            "The write may have run, if the driver has sent it before. " + failure.getMessage())
                    : failure;
        }
    }

    private static OptionalLong limit(long maxRows) {
        return maxRows > 0 ? OptionalLong.of(maxRows) : OptionalLong.empty();
    }
}
