package io.sluice.server.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sluice.server.result.CatalogListings;
import io.sluice.server.result.NamePattern;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;

/** Avatica's JSON messages, which the Java driver sends unless it is told otherwise. */
final class JsonSerialization implements Serialization {
    static final JsonSerialization INSTANCE = new JsonSerialization();

    private static final FrameFormat FRAMES = FrameFormat.rows(JsonRowEncoder::new);

    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(100)
                            .maxTokenCount(1_000_000)
                            .maxNumberLength(Parameters.MAX_NUMBER_LENGTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private JsonSerialization() {}

    @Override
    public List<ByteBuffer> dispatch(byte[] bytes, Exchange exchange) throws IOException {
        JsonNode request;
        try {
            request = JSON.readTree(bytes);
        } catch (JsonProcessingException failure) {
            throw new IOException(failure.getOriginalMessage(), failure);
        }
        String connection = text(request, "connectionId");
        int statement = request.path("statementId").asInt();
        long maxRows = request.path(request.has("maxRowsTotal") ? "maxRowsTotal" : "maxRowCount")
                .asLong();
        return switch (text(request, "request")) {
            case "openConnection" -> exchange.openConnection(connection, name -> text(request.path("info"), name));
            case "closeConnection" -> exchange.closeConnection(connection);
            case "connectionSync" -> exchange.syncConnection(connection, properties(request.path("connProps")));
            case "commit" -> exchange.endTransaction(connection, "commit");
            case "rollback" -> exchange.endTransaction(connection, "rollback");
            case "databaseProperties" -> exchange.databaseProperties();
            case "createStatement" -> exchange.createStatement(connection);
            case "closeStatement" -> exchange.closeStatement(connection, statement);
            case "prepare" -> exchange.prepare(connection, text(request, "sql"), maxRows);
            case "prepareAndExecute" ->
                exchange.prepareAndExecute(connection, statement, text(request, "sql"), maxRows);
            case "execute" ->
                exchange.execute(
                        text(request.path("statementHandle"), "connectionId"),
                        request.path("statementHandle").path("id").asInt(),
                        text(request.path("statementHandle").path("signature"), "sql"),
                        Parameters.fromJson(request.path("parameterValues")));
            case "prepareAndExecuteBatch" ->
                exchange.prepareAndExecuteBatch(connection, statement, texts(request, "sqlCommands"));
            case "executeBatch" ->
                exchange.executeBatch(
                        connection,
                        statement,
                        request.path("parameterValues")
                                .valueStream()
                                .map(Parameters::fromJson)
                                .toList());
            case "fetch" ->
                exchange.fetch(connection, statement, request.path("offset").asLong());
            case "syncResults" ->
                exchange.syncResults(
                        connection,
                        statement,
                        text(request.path("state"), "metaDataOperation"),
                        request.path("state")
                                .path("operationArgs")
                                .valueStream()
                                .map(argument -> argument.asText(""))
                                .toList());
            case "getCatalogs" -> exchange.list(connection, catalog -> CatalogListings.catalogs());
            case "getTableTypes" -> exchange.list(connection, catalog -> CatalogListings.tableTypes());
            case "getTypeInfo" -> exchange.list(connection, catalog -> CatalogListings.types());
            case "getSchemas" ->
                exchange.list(
                        connection, catalog -> CatalogListings.schemas(catalog, pattern(request, "schemaPattern")));
            case "getTables" ->
                exchange.list(
                        connection,
                        catalog -> CatalogListings.tables(
                                catalog,
                                pattern(request, "schemaPattern"),
                                pattern(request, "tableNamePattern"),
                                texts(request, "typeList")));
            case "getColumns" ->
                exchange.list(
                        connection,
                        catalog -> CatalogListings.columns(
                                catalog,
                                pattern(request, "schemaPattern"),
                                pattern(request, "tableNamePattern"),
                                pattern(request, "columnNamePattern")));
            default -> throw new IOException("it names no Avatica request");
        };
    }

    private static ConnectionPropertiesImpl properties(JsonNode properties) {
        JsonNode autoCommit = properties.path("autoCommit");
        JsonNode readOnly = properties.path("readOnly");
        return new ConnectionPropertiesImpl(
                !autoCommit.isBoolean() || autoCommit.booleanValue(),
                readOnly.booleanValue(),
                properties.path("transactionIsolation").asInt(),
                null,
                text(properties, "schema"));
    }

    private static String text(JsonNode object, String field) {
        return object.path(field).asText("");
    }

    private static List<String> texts(JsonNode object, String field) {
        return object.path(field).valueStream().map(JsonNode::asText).toList();
    }

    private static NamePattern pattern(JsonNode request, String field) {
        return NamePattern.of(text(request, field));
    }

    @Override
    public FrameFormat frameFormat() {
        return FRAMES;
    }

    @Override
    public Rep binaryRep() {
        return Rep.STRING;
    }

    @Override
    public List<ByteBuffer> encode(Service.Response response) {
        return List.of(utf8(json(response)));
    }

    @Override
    public List<ByteBuffer> encodeResult(Meta.StatementHandle statement, Frame first, boolean executed) {
        String head = "{\"response\":\"resultSet\",\"connectionId\":" + json(statement.connectionId)
                + ",\"statementId\":" + statement.id
                + ",\"ownStatement\":true,\"updateCount\":-1,\"signature\":" + json(statement.signature)
                + ",\"firstFrame\":";
        return executed
                ? frame(
                        "{\"response\":\"executeResults\",\"missingStatement\":false,\"results\":[" + head,
                        first,
                        "}]}")
                : frame(head, first, "}");
    }

    @Override
    public List<ByteBuffer> encodeFetch(Frame frame) {
        return frame(
                "{\"response\":\"fetch\",\"missingStatement\":false,\"missingResults\":false,\"frame\":", frame, "}");
    }

    private static List<ByteBuffer> frame(String before, Frame frame, String after) {
        return List.of(
                utf8(before + "{\"offset\":" + frame.offset() + ",\"done\":" + frame.done() + ",\"rows\":"),
                frame.rows(),
                utf8("}" + after));
    }

    private static String json(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static ByteBuffer utf8(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }
}
