package io.sluice.server.avatica;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.util.Locale;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;

/**
 * What it takes to route a request, read without building the rest of it.
 *
 * @param kind as JSON names it, in lower case
 * @param connectionId empty if the request is malformed, which any replica can say
 */
record Envelope(String kind, String connectionId) {
    private static final Envelope UNREADABLE = new Envelope("", "");
    private static final JsonFactory JSON = new JsonFactory();
    private static final String HANDLE = "statementHandle";

    static Envelope of(byte[] body, boolean json) {
        try {
            return json ? ofJson(body) : ofProtobuf(UnsafeByteOperations.unsafeWrap(body));
        } catch (IOException malformed) {
            return UNREADABLE;
        }
    }

    boolean opens() {
        return kind.equals("openconnection");
    }

    private static Envelope ofJson(byte[] body) throws IOException {
        String kind = "";
        String id = "";
        try (JsonParser parser = JSON.createParser(body)) {
            parser.nextToken();
            for (JsonToken token; (kind.isEmpty() || id.isEmpty()) && (token = parser.nextToken()) != null; ) {
                if (token == JsonToken.VALUE_STRING && "request".equals(parser.currentName())) {
                    kind = parser.getText();
                } else if (token == JsonToken.VALUE_STRING && "connectionId".equals(parser.currentName())) {
                    id = parser.getText();
                } else if (token.isStructStart() && !HANDLE.equals(parser.currentName())) {
                    parser.skipChildren();
                }
            }
        }
        return new Envelope(kind.toLowerCase(Locale.ROOT), id);
    }

    private static Envelope ofProtobuf(ByteString body) throws IOException {
        String name = ProtobufSerialization.requestName(Common.WireMessage.newBuilder()
                .setName(field(body, Common.WireMessage.NAME_FIELD_NUMBER).toStringUtf8())
                .build());
        Descriptors.Descriptor type = Requests.getDescriptor().findMessageTypeByName(name);
        if (type == null) {
            return UNREADABLE;
        }
        ByteString message = field(body, Common.WireMessage.WRAPPED_MESSAGE_FIELD_NUMBER);
        Descriptors.FieldDescriptor handle = type.findFieldByName(HANDLE);
        if (handle != null) {
            message = field(message, handle.getNumber());
            type = handle.getMessageType();
        }
        Descriptors.FieldDescriptor id = type.findFieldByName("connection_id");
        return id == null
                ? UNREADABLE
                : new Envelope(
                        name.replace("Request", "").toLowerCase(Locale.ROOT),
                        field(message, id.getNumber()).toStringUtf8());
    }

    private static ByteString field(ByteString message, int number) throws IOException {
        CodedInputStream input = message.newCodedInput();
        input.enableAliasing(true);
        ByteString last = ByteString.EMPTY;
        for (int tag; (tag = input.readTag()) != 0; ) {
            if (tag == (number << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED)) {
                last = input.readBytes();
            } else if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_START_GROUP || !input.skipField(tag)) {
                throw new IOException("No request has a group");
            }
        }
        return last;
    }
}
