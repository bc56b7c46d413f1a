package io.sluice.formats.avro;

import io.sluice.api.ErrorCode;
import io.sluice.formats.Output;
import io.sluice.formats.schema.Exact;
import io.sluice.formats.schema.Given;
import io.sluice.formats.schema.Scalar;
import java.math.BigDecimal;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Writes the single values that {@link AvroScalar} reads. */
final class AvroScalarWriter {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern DURATION = Pattern.compile("P(\\d{1,10})M(\\d{1,10})DT(\\d{1,7}(?:\\.\\d{1,3})?)S");

    private AvroScalarWriter() {}

    static void write(Schema schema, AvroScalar scalar, Given given, Output out) {
        Scalar meaning = scalar.meaning;
        switch (scalar.encoding) {
            case BOOLEAN -> out.put(Exact.truth(given) ? 1 : 0);
            case INT -> out.zigzag(Exact.whole(given, meaning, Integer.MIN_VALUE, Integer.MAX_VALUE));
            case LONG -> out.zigzag(Exact.whole(given, meaning, Long.MIN_VALUE, Long.MAX_VALUE));
            case FLOAT -> out.littleEndian(Float.floatToIntBits((float) Exact.fraction(given, meaning)), Float.BYTES);
            case DOUBLE -> out.littleEndian(Double.doubleToLongBits(Exact.fraction(given, meaning)), Double.BYTES);
            case BYTES -> {
                if (schema.getLogicalType() instanceof LogicalTypes.Uuid) {
                    var unused = uuid(given);
                }
                sized(Exact.bytes(given, meaning), out);
            }
            case FIXED -> fixed(schema.getFixedSize(), meaning, given, out);
            case ENUM -> {
                String symbol = Exact.text(given, meaning);
                if (!schema.hasEnumSymbol(symbol)) {
                    throw given.misfit("one of " + schema.getEnumSymbols());
                }
                out.zigzag(schema.getEnumOrdinal(symbol));
            }
            case UUID -> {
                UUID uuid = uuid(given);
                out.littleEndian(Long.reverseBytes(uuid.getMostSignificantBits()), Long.BYTES);
                out.littleEndian(Long.reverseBytes(uuid.getLeastSignificantBits()), Long.BYTES);
            }
            case DURATION -> duration(given, out);
            case BIG_DECIMAL -> {
                BigDecimal value = Exact.decimal(given, meaning);
                Output inner = new Output();
                sized(value.unscaledValue().toByteArray(), inner);
                inner.zigzag(value.scale());
                sized(inner.copy(), out);
            }
            case SCALE_AND_DIGITS -> {
                BigDecimal value = Exact.decimal(given, meaning);
                out.zigzag(value.scale());
                sized(value.unscaledValue().toByteArray(), out);
            }
        }
    }

    static void sized(byte[] bytes, Output out) {
        out.zigzag(bytes.length);
        out.put(bytes);
    }

    private static void fixed(int size, Scalar meaning, Given given, Output out) {
        byte[] bytes = Exact.bytes(given, meaning);
        if (bytes.length > size || (bytes.length < size && meaning.kind() != Scalar.Kind.DECIMAL)) {
            throw given.refusal(
                    bytes.length > size ? ErrorCode.VALUE_TOO_LONG : ErrorCode.INVALID_ARGUMENT,
                    "the schema takes exactly " + size + " bytes, and the value has " + bytes.length);
        }
        for (int padding = bytes.length; padding < size; padding++) {
            out.put(bytes[0] < 0 ? -1 : 0);
        }
        out.put(bytes);
    }

    private static UUID uuid(Given given) {
        String text = Exact.text(given, Scalar.TEXT);
        if (!UUID_TEXT.matcher(text).matches()) {
            throw given.misfit("a UUID");
        }
        return UUID.fromString(text);
    }

    private static void duration(Given given, Output out) {
        Matcher parts = DURATION.matcher(Exact.text(given, Scalar.TEXT));
        if (!parts.matches()) {
            throw given.misfit("a duration such as P1M2DT0.003S");
        }
        for (int part = 1; part <= parts.groupCount(); part++) {
            long count = new BigDecimal(parts.group(part))
                    .movePointRight(part == parts.groupCount() ? Scalar.MILLIS : 0)
                    .longValueExact();
            if (count >>> Integer.SIZE != 0) {
                throw given.refusal(ErrorCode.OUT_OF_RANGE, "each part of a duration must fit 32 bits");
            }
            out.littleEndian(count, Integer.BYTES);
        }
    }
}
