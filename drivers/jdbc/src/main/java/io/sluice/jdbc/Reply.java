package io.sluice.jdbc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Responses;

/** An Avatica response and its extensions. The rows stay where they lie in the body. */
final class Reply {
    /** Each level of a column's type is two messages deep, and the gateway allows 100 levels. */
    private static final int MAX_DEPTH = 500;

    private final Common.WireMessage message;
    private final ByteBuffer columns;

    private Reply(Common.WireMessage message, ByteBuffer columns) {
        this.message = message;
        this.columns = columns;
    }

    /** Throws the error that the body holds, if it holds one. */
    static Reply of(byte[] body) throws SQLException {
        try {
            CodedInputStream input = CodedInputStream.newInstance(body);
            int headLength = 0;
            for (int tag; (tag = input.readTag()) != 0 && WireFormat.getTagFieldNumber(tag) != Extensions.COLUMNS; ) {
                input.skipField(tag);
                headLength = input.getTotalBytesRead();
            }
            int length = headLength == body.length ? 0 : input.readRawVarint32();
            Reply reply = new Reply(
                    Common.WireMessage.parser().parseFrom(body, 0, headLength),
                    ByteBuffer.wrap(body, input.getTotalBytesRead(), length));
            if (reply.message.getName().endsWith("$ErrorResponse")) {
                Responses.ErrorResponse error = reply.parse(Responses.ErrorResponse.parser());
                throw Errors.of(error.getSqlState(), error.getErrorMessage());
            }
            if (length < Long.BYTES) {
                throw new IOException("It is no reply to this driver");
            }
            return reply;
        } catch (IOException | IndexOutOfBoundsException malformed) {
            throw Errors.malformedReply(malformed);
        }
    }

    <T> T parse(Parser<T> parser) throws SQLException {
        try {
            CodedInputStream input = message.getWrappedMessage().newCodedInput();
            input.setRecursionLimit(MAX_DEPTH);
            return parser.parseFrom(input);
        } catch (InvalidProtocolBufferException malformed) {
            throw Errors.malformedReply(malformed);
        }
    }

    List<Chunk> chunks(List<Common.ColumnMetaData> types) throws SQLException {
        try {
            return new ChunkReader(columns).read(types);
        } catch (RuntimeException malformed) {
            throw Errors.malformedReply(malformed);
        }
    }

    boolean has(int field) {
        return message.getUnknownFields().hasField(field);
    }

    List<String> texts(int field) {
        List<String> texts = new ArrayList<>();
        message.getUnknownFields()
                .getField(field)
                .getLengthDelimitedList()
                .forEach(text -> texts.add(text.toStringUtf8()));
        return texts;
    }

    Progress progress() {
        List<Long> counters =
                message.getUnknownFields().getField(Extensions.COUNTERS).getVarintList();
        return counters.size() < 2
                ? Progress.NONE
                : new Progress(String.join("", texts(Extensions.QUERY_ID)), counters.get(0), counters.get(1));
    }
}
