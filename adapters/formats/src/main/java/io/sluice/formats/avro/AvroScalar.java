package io.sluice.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.ConnectTypes;
import io.sluice.formats.schema.ConnectTypes.Storage;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.ValueSink;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A type whose values are single, with its logical type. A logical type that is unknown or invalid is ignored. */
final class AvroScalar {
    private static final int UUID_BYTES = 16;
    private static final int DURATION_BYTES = 12;

    enum Encoding {
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        BYTES,
        FIXED,
        ENUM,
        UUID,
        DURATION,
        BIG_DECIMAL,
        SCALE_AND_DIGITS
    }

    final Scalar meaning;

    final Encoding encoding;
    private final int size;
    private final byte[][] symbols;

    private AvroScalar(Schema schema, Encoding encoding, Scalar meaning) {
        this.encoding = encoding;
        this.meaning = meaning;
        this.size = encoding == Encoding.FIXED ? schema.getFixedSize() : 0;
        this.symbols = (encoding == Encoding.ENUM ? schema.getEnumSymbols() : List.<String>of())
                .stream().map(symbol -> symbol.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    /** Null for null, and for a type that holds others. */
    static @Nullable AvroScalar of(Schema schema) {
        String logical = Objects.toString(schema.getProp("logicalType"), "");
        return switch (schema.getType()) {
            case BOOLEAN -> new AvroScalar(schema, Encoding.BOOLEAN, Scalar.BOOLEAN);
            case INT -> new AvroScalar(schema, Encoding.INT, ofInt(schema, logical));
            case LONG -> new AvroScalar(schema, Encoding.LONG, ofLong(schema, logical));
            case FLOAT -> new AvroScalar(schema, Encoding.FLOAT, Scalar.REAL);
            case DOUBLE -> new AvroScalar(schema, Encoding.DOUBLE, Scalar.DOUBLE);
            case STRING -> new AvroScalar(schema, Encoding.BYTES, ofConnect(schema, Storage.TEXT, Scalar.TEXT));
            case ENUM -> new AvroScalar(schema, Encoding.ENUM, Scalar.TEXT);
            case BYTES ->
                logical.equals("big-decimal")
                        ? new AvroScalar(schema, Encoding.BIG_DECIMAL, Scalar.ANY_DECIMAL)
                        : new AvroScalar(schema, Encoding.BYTES, ofBytes(schema));
            case FIXED -> {
                if (logical.equals("uuid") && schema.getFixedSize() == UUID_BYTES) {
                    yield new AvroScalar(schema, Encoding.UUID, Scalar.TEXT);
                }
                yield logical.equals("duration") && schema.getFixedSize() == DURATION_BYTES
                        ? new AvroScalar(schema, Encoding.DURATION, Scalar.TEXT)
                        : new AvroScalar(schema, Encoding.FIXED, ofBytes(schema));
            }
            case RECORD ->
                schema.getFullName().equals(ConnectTypes.VARIABLE_SCALE_DECIMAL)
                                && schema.getFields().stream()
                                        .map(field -> field.schema().getType())
                                        .toList()
                                        .equals(List.of(Schema.Type.INT, Schema.Type.BYTES))
                        ? new AvroScalar(schema, Encoding.SCALE_AND_DIGITS, Scalar.ANY_DECIMAL)
                        : null;
            case ARRAY, MAP, UNION, NULL -> null;
        };
    }

    private static Scalar ofInt(Schema schema, String logical) {
        return switch (logical) {
            case "date" -> Scalar.DATE;
            case "time-millis" -> Scalar.time(Scalar.MILLIS);
            default -> ofConnect(schema, Storage.INT, Scalar.INTEGER);
        };
    }

    private static Scalar ofLong(Schema schema, String logical) {
        return switch (logical) {
            case "time-micros" -> Scalar.time(Scalar.MICROS);
            case "timestamp-millis" -> Scalar.instant(Scalar.MILLIS);
            case "timestamp-micros" -> Scalar.instant(Scalar.MICROS);
            case "timestamp-nanos" -> Scalar.instant(Scalar.NANOS);
            case "local-timestamp-millis" -> Scalar.localTimestamp(Scalar.MILLIS);
            case "local-timestamp-micros" -> Scalar.localTimestamp(Scalar.MICROS);
            case "local-timestamp-nanos" -> Scalar.localTimestamp(Scalar.NANOS);
            default -> ofConnect(schema, Storage.LONG, Scalar.BIGINT);
        };
    }

    private static Scalar ofBytes(Schema schema) {
        return schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                ? Scalar.decimal(decimal.getPrecision(), decimal.getScale())
                : ofConnect(schema, Storage.BYTES, Scalar.BYTES);
    }

    private static Scalar ofConnect(Schema schema, Storage storage, Scalar plain) {
        Map<?, ?> parameters = schema.getObjectProp("connect.parameters") instanceof Map<?, ?> map ? map : Map.of();
        Scalar named = ConnectTypes.of(
                Objects.toString(schema.getProp("connect.name"), ""),
                storage,
                name -> Objects.toString(parameters.get(name), ""));
        return named == null ? plain : named;
    }

    void read(Input input, ValueSink sink) {
        switch (encoding) {
            case LONG -> sink.whole(input.zigzag());
            case BYTES -> sink.bytes(input.data, input.take(input.zigzag()), input.position);
            case DOUBLE -> sink.fraction(Double.longBitsToDouble(input.fixed64()));
            default -> readOther(input, sink);
        }
    }

    private void readOther(Input input, ValueSink sink) {
        switch (encoding) {
            case BOOLEAN -> {
                byte value = input.data[input.take(1)];
                if ((value & ~1) != 0) {
                    throw new BadData("a boolean is neither 0 nor 1");
                }
                sink.whole(value);
            }
            case INT -> {
                long value = input.zigzag();
                if (value != (int) value) {
                    throw new BadData("an int is longer than 32 bits");
                }
                sink.whole(value);
            }
            case FLOAT -> sink.fraction(Float.intBitsToFloat(input.fixed32()));
            case FIXED -> sink.bytes(input.data, input.take(size), input.position);
            case ENUM -> {
                byte[] symbol = symbols[AvroSyntax.choice(input, symbols.length)];
                sink.bytes(symbol, 0, symbol.length);
            }
            default -> sink.text(text(input));
        }
    }

    private String text(Input input) {
        return switch (encoding) {
            case UUID -> new UUID(Long.reverseBytes(input.fixed64()), Long.reverseBytes(input.fixed64())).toString();
            case DURATION ->
                "P" + Integer.toUnsignedLong(input.fixed32()) + "M" + Integer.toUnsignedLong(input.fixed32()) + "DT"
                        + BigDecimal.valueOf(Integer.toUnsignedLong(input.fixed32()), Scalar.MILLIS) + "S";
            case BIG_DECIMAL -> {
                Input inner = new Input().reset(input.data, input.take(input.zigzag()), input.position);
                yield Scalar.digits(inner.data, inner.take(inner.zigzag()), inner.position, inner.zigzag());
            }
            default -> {
                long scale = input.zigzag();
                yield Scalar.digits(input.data, input.take(input.zigzag()), input.position, scale);
            }
        };
    }
}
