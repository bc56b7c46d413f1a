package io.sluice.server.avatica;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.sluice.server.result.CatalogListings;
import io.sluice.server.result.NamePattern;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/** Avatica's protobuf messages, each inside a {@code WireMessage} that names its class. */
final class ProtobufSerialization implements Serialization {
    static final ProtobufSerialization INSTANCE = new ProtobufSerialization();

    private static final FrameFormat FRAMES = FrameFormat.rows(ProtobufRowEncoder::new);

    private static final String REQUESTS = Requests.class.getName() + "$";

    private final ProtobufTranslation translation = new ProtobufTranslationImpl();

    private ProtobufSerialization() {}

    @Override
    public List<ByteBuffer> dispatch(byte[] bytes, Exchange exchange) throws IOException {
        Common.WireMessage message = Common.WireMessage.parseFrom(bytes);
        ByteString body = message.getWrappedMessage();
        String name = requestName(message);
        return switch (name) {
            case "OpenConnectionRequest" -> {
                var request = Requests.OpenConnectionRequest.parseFrom(body);
                yield exchange.openConnection(request.getConnectionId(), key -> request.getInfoOrDefault(key, ""));
            }
            case "CloseConnectionRequest" ->
                exchange.closeConnection(
                        Requests.CloseConnectionRequest.parseFrom(body).getConnectionId());
            case "ConnectionSyncRequest" -> {
                var request = Requests.ConnectionSyncRequest.parseFrom(body);
                yield exchange.syncConnection(
                        request.getConnectionId(), ConnectionPropertiesImpl.fromProto(request.getConnProps()));
            }
            case "CommitRequest" ->
                exchange.endTransaction(Requests.CommitRequest.parseFrom(body).getConnectionId(), "commit");
            case "RollbackRequest" ->
                exchange.endTransaction(Requests.RollbackRequest.parseFrom(body).getConnectionId(), "rollback");
            case "DatabasePropertyRequest" -> exchange.databaseProperties();
            case "CreateStatementRequest" ->
                exchange.createStatement(
                        Requests.CreateStatementRequest.parseFrom(body).getConnectionId());
            case "CloseStatementRequest" -> {
                var request = Requests.CloseStatementRequest.parseFrom(body);
                yield exchange.closeStatement(request.getConnectionId(), request.getStatementId());
            }
            case "PrepareRequest" -> {
                var request = Requests.PrepareRequest.parseFrom(body);
                yield exchange.prepare(
                        request.getConnectionId(),
                        request.getSql(),
                        newOrOld(request.getMaxRowsTotal(), request.getMaxRowCount()));
            }
            case "PrepareAndExecuteRequest" -> {
                var request = Requests.PrepareAndExecuteRequest.parseFrom(body);
                yield exchange.prepareAndExecute(
                        request.getConnectionId(),
                        request.getStatementId(),
                        request.getSql(),
                        newOrOld(request.getMaxRowsTotal(), request.getMaxRowCount()));
            }
            case "ExecuteRequest" -> {
                var request = Requests.ExecuteRequest.parseFrom(body);
                yield exchange.execute(
                        request.getStatementHandle().getConnectionId(),
                        request.getStatementHandle().getId(),
                        request.getStatementHandle().getSignature().getSql(),
                        Parameters.fromProtobuf(request.getParameterValuesList()));
            }
            case "PrepareAndExecuteBatchRequest" -> {
                var request = Requests.PrepareAndExecuteBatchRequest.parseFrom(body);
                yield exchange.prepareAndExecuteBatch(
                        request.getConnectionId(), request.getStatementId(), request.getSqlCommandsList());
            }
            case "ExecuteBatchRequest" -> {
                var request = Requests.ExecuteBatchRequest.parseFrom(body);
                yield exchange.executeBatch(
                        request.getConnectionId(),
                        request.getStatementId(),
                        request.getUpdatesList().stream()
                                .map(update -> Parameters.fromProtobuf(update.getParameterValuesList()))
                                .toList());
            }
            case "FetchRequest" -> {
                var request = Requests.FetchRequest.parseFrom(body);
                yield exchange.fetch(request.getConnectionId(), request.getStatementId(), request.getOffset());
            }
            case "SyncResultsRequest" -> {
                var request = Requests.SyncResultsRequest.parseFrom(body);
                Common.QueryState state = request.getState();
                yield exchange.syncResults(
                        request.getConnectionId(),
                        request.getStatementId(),
                        state.getType() == Common.StateType.METADATA
                                ? state.getOp().name()
                                : "",
                        Lists.transform(state.getArgsList(), Common.MetaDataOperationArgument::getStringValue));
            }
            default -> dispatchCatalogCall(name, body, exchange);
        };
    }

    private static List<ByteBuffer> dispatchCatalogCall(String name, ByteString body, Exchange exchange)
            throws IOException {
        return switch (name) {
            case "CatalogsRequest" ->
                exchange.list(
                        Requests.CatalogsRequest.parseFrom(body).getConnectionId(),
                        catalog -> CatalogListings.catalogs());
            case "TableTypesRequest" ->
                exchange.list(
                        Requests.TableTypesRequest.parseFrom(body).getConnectionId(),
                        catalog -> CatalogListings.tableTypes());
            case "TypeInfoRequest" ->
                exchange.list(
                        Requests.TypeInfoRequest.parseFrom(body).getConnectionId(), catalog -> CatalogListings.types());
            case "SchemasRequest" -> {
                var request = Requests.SchemasRequest.parseFrom(body);
                yield exchange.list(
                        request.getConnectionId(),
                        catalog -> CatalogListings.schemas(catalog, NamePattern.of(request.getSchemaPattern())));
            }
            case "TablesRequest" -> {
                var request = Requests.TablesRequest.parseFrom(body);
                yield exchange.list(
                        request.getConnectionId(),
                        catalog -> CatalogListings.tables(
                                catalog,
                                NamePattern.of(request.getSchemaPattern()),
                                NamePattern.of(request.getTableNamePattern()),
                                request.getTypeListList()));
            }
            case "ColumnsRequest" -> {
                var request = Requests.ColumnsRequest.parseFrom(body);
                yield exchange.list(
                        request.getConnectionId(),
                        catalog -> CatalogListings.columns(
                                catalog,
                                NamePattern.of(request.getSchemaPattern()),
                                NamePattern.of(request.getTableNamePattern()),
                                NamePattern.of(request.getColumnNamePattern())));
            }
            default -> throw new IOException("it names no Avatica request");
        };
    }

    static String requestName(Common.WireMessage message) {
        return message.getName().startsWith(REQUESTS) ? message.getName().substring(REQUESTS.length()) : "";
    }

    private static long newOrOld(long field, long deprecatedField) {
        return field != 0 ? field : deprecatedField;
    }

    @Override
    public FrameFormat frameFormat() {
        return FRAMES;
    }

    @Override
    public Rep binaryRep() {
        return Rep.BYTE_STRING;
    }

    @Override
    public List<ByteBuffer> encode(Service.Response response) {
        try {
            return List.of(ByteBuffer.wrap(translation.serializeResponse(response)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public List<ByteBuffer> encodeResult(Meta.StatementHandle statement, Frame first, boolean executed) {
        Responses.ResultSetResponse head = Responses.ResultSetResponse.newBuilder()
                .setConnectionId(statement.connectionId)
                .setStatementId(statement.id)
                .setOwnStatement(true)
                .setSignature(statement.signature.toProto())
                .setUpdateCount(-1)
                .build();
        List<ByteBuffer> result =
                nest(head.toByteArray(), Responses.ResultSetResponse.FIRST_FRAME_FIELD_NUMBER, frame(first));
        return executed
                ? wrap(
                        Responses.ExecuteResponse.class,
                        nest(new byte[0], Responses.ExecuteResponse.RESULTS_FIELD_NUMBER, result))
                : wrap(Responses.ResultSetResponse.class, result);
    }

    @Override
    public List<ByteBuffer> encodeFetch(Frame frame) {
        return wrap(
                Responses.FetchResponse.class,
                nest(new byte[0], Responses.FetchResponse.FRAME_FIELD_NUMBER, frame(frame)));
    }

    private static List<ByteBuffer> frame(Frame frame) {
        Common.Frame head = Common.Frame.newBuilder()
                .setOffset(frame.offset())
                .setDone(frame.done())
                .build();
        return List.of(ByteBuffer.wrap(head.toByteArray()), frame.rows());
    }

    private static List<ByteBuffer> wrap(Class<?> type, List<ByteBuffer> message) {
        Common.WireMessage head =
                Common.WireMessage.newBuilder().setName(type.getName()).build();
        return nest(head.toByteArray(), Common.WireMessage.WRAPPED_MESSAGE_FIELD_NUMBER, message);
    }

    /** A message made of the fields in the head and one more field, which holds the inner message. */
    static List<ByteBuffer> nest(byte[] head, int field, List<ByteBuffer> inner) {
        int length = inner.stream().mapToInt(ByteBuffer::remaining).sum();
        ByteBuffer first = inner.get(0);

        byte[] joined = new byte
                [head.length
                        + CodedOutputStream.computeTagSize(field)
                        + CodedOutputStream.computeUInt32SizeNoTag(length)
                        + first.remaining()];
        try {
            CodedOutputStream output = CodedOutputStream.newInstance(joined);
            output.writeRawBytes(head);
            output.writeTag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            output.writeUInt32NoTag(length);
            output.write(first);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        List<ByteBuffer> parts = new ArrayList<>(inner);
        parts.set(0, ByteBuffer.wrap(joined));
        return parts;
    }
}
