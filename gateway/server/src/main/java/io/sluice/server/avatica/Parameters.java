package io.sluice.server.avatica;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.avatica.proto.Common;
import org.jspecify.annotations.Nullable;

/** Turns the typed values of a request into the Java values that the engine takes. */
final class Parameters {
    /** Room for the widest DECIMAL with its sign, point and exponent. Parsing digits takes quadratic time. */
    static final int MAX_NUMBER_LENGTH = DataType.MAX_DECIMAL_PRECISION + 20;

    private static final long MILLIS_PER_DAY = 86_400_000;

    private Parameters() {}

    static List<@Nullable Object> fromProtobuf(List<Common.TypedValue> values) {
        return convert(values, value -> {
            // Go sends this for a time whose place is not typed as one. It would read as false.
            if (value.equals(Common.TypedValue.getDefaultInstance())) {
                throw new IllegalArgumentException("it has no value. For a time, write CAST(? AS TIMESTAMP)");
            }
            return value.getImplicitlyNull() ? unset() : value(value);
        });
    }

    static List<@Nullable Object> fromJson(JsonNode values) {
        return convert(
                values,
                value -> value.isNull()
                        ? unset()
                        : value(
                                value.path("type").asText(),
                                value.path("componentType").asText(),
                                value.path("value")));
    }

    private static <T> List<@Nullable Object> convert(Iterable<T> values, Function<T, @Nullable Object> convert) {
        List<@Nullable Object> converted = new ArrayList<>();
        for (T value : values) {
            try {
                converted.add(convert.apply(value));
            } catch (IllegalArgumentException | ArithmeticException | DateTimeException failure) {
                throw new SluiceException(
                        ErrorCode.WRONG_PARAMETERS,
                        "Cannot use parameter " + (converted.size() + 1) + ": " + failure.getMessage());
            }
        }
        return converted;
    }

    private static Object unset() {
        throw new IllegalArgumentException("it is not set");
    }

    private static @Nullable Object value(Common.TypedValue value) {
        if (value.getNull()) {
            return null;
        }
        return switch (value.getType()) {
            case NULL -> null;
            case BOOLEAN, PRIMITIVE_BOOLEAN -> value.getBoolValue();
            case STRING, CHARACTER, PRIMITIVE_CHAR -> value.getStringValue();
            case BYTE_STRING -> value.getBytesValue().toByteArray();
            case DOUBLE, PRIMITIVE_DOUBLE -> value.getDoubleValue();
            // Java sends the bits, and Python a double.
            case FLOAT, PRIMITIVE_FLOAT ->
                value.getNumberValue() != 0
                        ? Float.intBitsToFloat((int) value.getNumberValue())
                        : (float) value.getDoubleValue();
            case BIG_DECIMAL -> decimal(value.getStringValue());
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                value.getArrayValueList().forEach(element -> elements.add(value(element)));
                yield elements;
            }
            // Sluice's driver adds the nanoseconds past the millisecond.
            case JAVA_SQL_TIME, JAVA_SQL_TIMESTAMP ->
                ((Temporal) whole(value.getType().name(), value.getNumberValue()))
                        .plus((long) value.getDoubleValue(), ChronoUnit.NANOS);
            default -> whole(value.getType().name(), value.getNumberValue());
        };
    }

    private static @Nullable Object value(String type, String elementType, JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return null;
        }
        if (value.isContainerNode() != type.equals("ARRAY")) {
            throw new IllegalArgumentException("its value does not fit its type");
        }
        return switch (type) {
            case "BOOLEAN", "PRIMITIVE_BOOLEAN" -> {
                if (!value.isBoolean()) {
                    throw new IllegalArgumentException("it is neither true nor false");
                }
                yield value.booleanValue();
            }
            case "STRING", "CHARACTER", "PRIMITIVE_CHAR" -> value.asText();
            case "BYTE_STRING" -> Base64.getDecoder().decode(value.asText());
            case "DOUBLE", "PRIMITIVE_DOUBLE" -> Double.parseDouble(value.asText());
            case "FLOAT", "PRIMITIVE_FLOAT" -> Float.parseFloat(value.asText());
            case "NUMBER" -> decimal(value.asText());
            case "ARRAY" -> {
                List<@Nullable Object> elements = new ArrayList<>();
                value.forEach(element -> elements.add(value(elementType, "", element)));
                yield elements;
            }
            default -> whole(type, Long.parseLong(value.asText()));
        };
    }

    private static Object whole(String type, long number) {
        return switch (type) {
            case "BYTE",
                    "SHORT",
                    "INTEGER",
                    "LONG",
                    "NUMBER",
                    "PRIMITIVE_BYTE",
                    "PRIMITIVE_SHORT",
                    "PRIMITIVE_INT",
                    "PRIMITIVE_LONG" -> number;
            case "JAVA_SQL_DATE" -> LocalDate.ofEpochDay(number);
            case "JAVA_SQL_TIME" -> LocalTime.ofNanoOfDay(Math.floorMod(number, MILLIS_PER_DAY) * 1_000_000);
            case "JAVA_SQL_TIMESTAMP", "JAVA_UTIL_DATE" ->
                LocalDateTime.ofInstant(Instant.ofEpochMilli(number), ZoneOffset.UTC);
            default -> throw new IllegalArgumentException("its type, " + type + ", is not supported");
        };
    }

    private static BigDecimal decimal(String text) {
        if (text.length() <= MAX_NUMBER_LENGTH) {
            BigDecimal number = new BigDecimal(text);
            if (Math.abs((long) number.scale()) <= MAX_NUMBER_LENGTH) {
                return number;
            }
        }
        throw new IllegalArgumentException("a DECIMAL has at most " + DataType.MAX_DECIMAL_PRECISION + " digits");
    }
}
