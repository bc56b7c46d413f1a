package io.sluice.server.avatica;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.IOException;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;

/** Counts the parts of a request before it is parsed, since two bytes of it can become an object of a hundred. */
final class ProtobufLimits {
    private static final int MAX_PARTS = 500_000;
    private static final int MAX_DEPTH = 100;
    private static final int SMALL_VALUE_BYTES = 12;

    /** The parser keeps several lists for each. */
    private static final int WEIGHT_OF_AN_UNKNOWN_FIELD = 5;

    private int parts;

    /** Parses one of the parameters of a statement, which count together. */
    Common.TypedValue parseValue(ByteString value) throws IOException {
        add(1);
        if (value.size() > SMALL_VALUE_BYTES) {
            count(value.newCodedInput(), Common.TypedValue.getDescriptor(), 0);
        }

        return Common.TypedValue.parseFrom(value);
    }

    static void check(byte[] body) throws IOException {
        if (body.length / 2 * WEIGHT_OF_AN_UNKNOWN_FIELD <= MAX_PARTS) {
            return;
        }
        ProtobufLimits limits = new ProtobufLimits();
        limits.count(CodedInputStream.newInstance(body), Common.WireMessage.getDescriptor(), 0);
        Common.WireMessage message = Common.WireMessage.parseFrom(body);
        Descriptor request = Requests.getDescriptor().findMessageTypeByName(ProtobufSerialization.requestName(message));
        if (request != null) {
            limits.count(message.getWrappedMessage().newCodedInput(), request, 0);
        }
    }

    private void count(CodedInputStream input, Descriptor type, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new IOException("it has more than " + MAX_DEPTH + " levels");
        }
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            int wireType = WireFormat.getTagWireType(tag);
            if (wireType == WireFormat.WIRETYPE_START_GROUP || wireType == WireFormat.WIRETYPE_END_GROUP) {
                throw new IOException("it has a group, which no Avatica message does");
            }
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            if (field == null || field.getLiteType().getWireType() != wireType) {
                add(WEIGHT_OF_AN_UNKNOWN_FIELD);
                input.skipField(tag);
            } else if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                add(1);
                int outer = input.pushLimit(input.readRawVarint32());
                count(input, field.getMessageType(), depth + 1);
                input.popLimit(outer);
            } else {
                add(field.isRepeated() ? 1 : 0);
                input.skipField(tag);
            }
        }
    }

    private void add(int weight) {
        parts += weight;
        if (parts > MAX_PARTS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "The request has more than the limit of 500,000 values and other parts");
        }
    }
}
