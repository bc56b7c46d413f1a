package io.sluice.formats.protobuf;

import com.google.common.math.LongMath;
import io.sluice.api.type.DataType;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.ValueSink;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The messages that stand for a single value, or for JSON. */
final class WellKnown {
    static final String DECIMAL = "confluent.type.Decimal";
    static final String STRUCT = "google.protobuf.Struct";
    static final String LIST = "google.protobuf.ListValue";
    static final String VALUE = "google.protobuf.Value";
    static final Set<String> JSON = Set.of(STRUCT, LIST, VALUE);

    static final String TIMESTAMP = "google.protobuf.Timestamp";
    static final String DURATION = "google.protobuf.Duration";
    static final String DATE = "google.type.Date";
    static final String TIME = "google.type.TimeOfDay";
    private static final long NANOS_OF_A_SECOND = 1_000_000_000;

    private WellKnown() {}

    static @Nullable Scalar meaningOf(String message) {
        return switch (message) {
            case TIMESTAMP -> Scalar.instant(Scalar.NANOS);
            case DURATION -> Scalar.number(DataType.decimal(21, Scalar.NANOS));
            case DATE -> Scalar.DATE;
            case TIME -> Scalar.time(Scalar.NANOS);
            case DECIMAL -> Scalar.ANY_DECIMAL;
            case "google.protobuf.DoubleValue" -> Scalar.DOUBLE;
            case "google.protobuf.FloatValue" -> Scalar.REAL;
            case "google.protobuf.Int64Value", "google.protobuf.UInt32Value" -> Scalar.BIGINT;
            case "google.protobuf.UInt64Value" -> Scalar.UNSIGNED;
            case "google.protobuf.Int32Value" -> Scalar.INTEGER;
            case "google.protobuf.BoolValue" -> Scalar.BOOLEAN;
            case "google.protobuf.StringValue" -> Scalar.TEXT;
            case "google.protobuf.BytesValue" -> Scalar.BYTES;
            default -> null;
        };
    }

    /** Writes a message that has a {@link #meaningOf meaning}. */
    static void write(FieldIndex fields, ValueSink sink) {
        try {
            switch (fields.message.name) {
                case TIMESTAMP -> timestamp(fields.whole(1), fields.whole(2), sink);
                case DURATION ->
                    sink.text(BigDecimal.valueOf(fields.whole(1))
                            .add(BigDecimal.valueOf(fields.whole(2), Scalar.NANOS))
                            .toPlainString());
                case DATE ->
                    sink.whole(LocalDate.of((int) fields.whole(1), (int) fields.whole(2), (int) fields.whole(3))
                            .toEpochDay());
                case TIME ->
                    sink.whole(LocalTime.of((int) fields.whole(1), (int) fields.whole(2), (int) fields.whole(3), (int)
                                    fields.whole(4))
                            .toNanoOfDay());
                case DECIMAL -> {
                    ProtoField digits = fields.message.get(1);
                    long range = digits.primitive() == Primitive.BYTES ? fields.value(digits) : 0;
                    sink.text(
                            Scalar.digits(fields.input.data, FieldIndex.startOf(range), (int) range, fields.whole(3)));
                }
                default -> fields.write(fields.message.get(1), sink);
            }
        } catch (DateTimeException | ArithmeticException outOfRange) {
            throw new BadData("it holds a " + fields.message.name + " that is incomplete or out of range");
        }
    }

    private static void timestamp(long seconds, long nanos, ValueSink sink) {
        long total = LongMath.saturatedMultiply(seconds, NANOS_OF_A_SECOND);
        if (total > Long.MIN_VALUE / 2 && total < Long.MAX_VALUE - Integer.MAX_VALUE) {
            sink.whole(total + nanos);
        } else {
            sink.text(Instant.ofEpochSecond(seconds, nanos).toString());
        }
    }
}
