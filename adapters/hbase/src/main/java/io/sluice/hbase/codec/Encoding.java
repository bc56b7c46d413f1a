package io.sluice.hbase.codec;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.formats.RowFormat;
import io.sluice.formats.json.JsonFormat;
import org.jspecify.annotations.Nullable;

/** The ways in which applications write one value to a cell or a row key. */
public enum Encoding {
    /** As HBase's {@code Bytes.toBytes}. */
    BINARY,
    TEXT,
    /** As HBase's {@code OrderedBytes}. */
    ORDERED,
    PHOENIX,
    /** An object, in a cell. */
    JSON,
    /** A record in a cell, with nothing before its fields. So is {@link #PROTOBUF}. */
    AVRO,
    PROTOBUF;

    /** The encoding that was stated, which only text and bytes can leave out. */
    public static Encoding of(@Nullable Encoding stated, DataType type) {
        checkArgument(
                stated != null || isBytes(type),
                "%s needs an encoding, since bytes do not tell which: binary, text, ordered, phoenix or json",
                type);
        return stated == null ? BINARY : stated;
    }

    public static boolean isBytes(DataType type) {
        return type.kind() == Kind.VARCHAR || type.kind() == Kind.VARBINARY;
    }

    public boolean isDocument() {
        return this == JSON || this == AVRO || this == PROTOBUF;
    }

    /**
     * The codec of a type.
     *
     * @param length picks Phoenix's CHAR for a VARCHAR, and its 8-byte DATE or TIME for a TIMESTAMP
     */
    public Codec codec(DataType type, @Nullable Integer length) {
        checkArgument(
                this != JSON || type.kind() == Kind.ROW, "a JSON document needs a ROW of its fields, not %s", type);
        checkArgument(isDocument() || !type.isNested(), "a single value cannot have the type %s", type);
        return switch (this) {
            case BINARY -> {
                if (isBytes(type)) {
                    yield new RawCodec(type);
                }
                yield type.kind() == Kind.DECIMAL
                        ? new DecimalCodec(type, this)
                        : new NumberCodec(type, NumberLayout.PLAIN);
            }
            case TEXT -> isBytes(type) ? new RawCodec(type) : new TextCodec(type, TextCodec.Form.ANY, 0);
            case ORDERED -> new OrderedCodec(type);
            case PHOENIX -> new EmptyIsNull(phoenix(type, length));
            case JSON -> new DocumentCodec(JsonFormat.declared(RowFormat.columnsOf(type)));
            case AVRO, PROTOBUF ->
                throw new IllegalArgumentException("Avro and Protobuf need a cell with a schema-file");
        };
    }

    private Codec phoenix(DataType type, @Nullable Integer length) {
        return switch (type.kind()) {
            case VARCHAR -> length == null ? new RawCodec(type) : new PaddedTextCodec(length);
            case VARBINARY -> new RawCodec(type);
            case DECIMAL -> new DecimalCodec(type, this);
            case BOOLEAN -> new NumberCodec(type, NumberLayout.PLAIN, 1);
            case REAL, DOUBLE -> new NumberCodec(type, NumberLayout.SORTABLE_PLUS_ONE);
            case TIMESTAMP ->
                length != null && length == Long.BYTES
                        ? new NumberCodec(type, NumberLayout.SORTABLE)
                        : new PhoenixTimestampCodec();
            default -> new NumberCodec(type, NumberLayout.SORTABLE);
        };
    }
}
