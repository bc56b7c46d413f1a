package io.sluice.formats.protobuf;

import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.ValueSink;

/** The types of a field's values, each with its wire type. */
enum Primitive {
    DOUBLE(FieldIndex.FIXED_64, Scalar.DOUBLE),
    FLOAT(FieldIndex.FIXED_32, Scalar.REAL),
    INT32(FieldIndex.VARINT, Scalar.INTEGER),
    INT64(FieldIndex.VARINT, Scalar.BIGINT),
    UINT32(FieldIndex.VARINT, Scalar.BIGINT),
    UINT64(FieldIndex.VARINT, Scalar.UNSIGNED),
    SINT32(FieldIndex.VARINT, Scalar.INTEGER),
    SINT64(FieldIndex.VARINT, Scalar.BIGINT),
    FIXED32(FieldIndex.FIXED_32, Scalar.BIGINT),
    FIXED64(FieldIndex.FIXED_64, Scalar.UNSIGNED),
    SFIXED32(FieldIndex.FIXED_32, Scalar.INTEGER),
    SFIXED64(FieldIndex.FIXED_64, Scalar.BIGINT),
    BOOL(FieldIndex.VARINT, Scalar.BOOLEAN),
    STRING(FieldIndex.DELIMITED, Scalar.TEXT),
    BYTES(FieldIndex.DELIMITED, Scalar.BYTES),
    ENUM(FieldIndex.VARINT, Scalar.TEXT),
    MESSAGE(FieldIndex.DELIMITED, Scalar.TEXT),
    GROUP(FieldIndex.GROUP_START, Scalar.TEXT);

    final int wireType;

    @SuppressWarnings("ImmutableEnumChecker") // A record of immutable parts.
    final Scalar meaning;

    Primitive(int wireType, Scalar meaning) {
        this.wireType = wireType;
        this.meaning = meaning;
    }

    /** The integer that the bits on the wire stand for. A type of 32 bits ignores the others, as Protobuf defines. */
    long whole(long bits) {
        return switch (this) {
            case INT32, SFIXED32, ENUM -> (int) bits;
            case UINT32, FIXED32 -> bits & 0xFFFF_FFFFL;
            case SINT32 -> Input.unzigzag(bits & 0xFFFF_FFFFL);
            case SINT64 -> Input.unzigzag(bits);
            case BOOL -> bits == 0 ? 0 : 1;
            default -> bits;
        };
    }

    void write(long bits, byte[] data, ValueSink sink) {
        if (wireType == FieldIndex.DELIMITED) {
            sink.bytes(data, FieldIndex.startOf(bits), (int) bits);
        } else if (this == DOUBLE) {
            sink.fraction(Double.longBitsToDouble(bits));
        } else if (this == FLOAT) {
            sink.fraction(Float.intBitsToFloat((int) bits));
        } else {
            sink.whole(whole(bits));
        }
    }
}
