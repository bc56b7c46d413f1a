package io.sluice.formats.protobuf;

import static io.sluice.formats.protobuf.ProtobufWriter.delimited;
import static io.sluice.formats.protobuf.ProtobufWriter.tag;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.api.ErrorCode;
import io.sluice.formats.Output;
import io.sluice.formats.schema.Exact;
import io.sluice.formats.schema.Given;
import io.sluice.formats.schema.Scalar;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Writes the messages that {@link WellKnown} reads, within the ranges that their definitions state. */
final class WellKnownWriter {
    private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final long MAX_SECONDS = 315_576_000_000L;

    /** Each level of JSON is up to three of messages, and readers refuse more than 100 of those. */
    private static final int MAX_JSON_DEPTH = 32;

    // The members of Value.
    private static final int NULL = 1;
    private static final int NUMBER = 2;
    private static final int STRING = 3;
    private static final int BOOLEAN = 4;
    private static final int STRUCT = 5;
    private static final int LIST = 6;

    private WellKnownWriter() {}

    /** False for a wrapper, and for a message that is not well known. */
    static boolean write(String message, @Nullable Scalar meaning, Given given, Output out) {
        switch (message) {
            case WellKnown.TIMESTAMP -> {
                Instant instant = Exact.instant(given);
                if (instant.isBefore(FIRST) || instant.isAfter(LAST)) {
                    throw Exact.outOfRange(given, FIRST.toString(), LAST.toString());
                }
                integers(1, out, instant.getEpochSecond(), instant.getNano());
            }
            case WellKnown.DURATION -> {
                BigDecimal seconds = Exact.decimal(given, requireNonNull(meaning));
                if (Math.abs(seconds.longValue()) > MAX_SECONDS) {
                    throw Exact.outOfRange(given, "-" + MAX_SECONDS, Long.toString(MAX_SECONDS));
                }
                BigDecimal nanos = seconds.remainder(BigDecimal.ONE).movePointRight(Scalar.NANOS);
                integers(1, out, seconds.longValue(), nanos.longValue());
            }
            case WellKnown.DATE -> {
                LocalDate date = LocalDate.ofEpochDay(Exact.whole(given, Scalar.DATE, FIRST_DAY, LAST_DAY));
                integers(1, out, date.getYear(), date.getMonthValue(), date.getDayOfMonth());
            }
            case WellKnown.TIME -> {
                LocalTime time = LocalTime.ofNanoOfDay(
                        Exact.whole(given, Scalar.time(Scalar.NANOS), 0, LocalTime.MAX.toNanoOfDay()));
                integers(1, out, time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
            }
            case WellKnown.DECIMAL -> {
                BigDecimal value = Exact.decimal(given, requireNonNull(meaning));
                delimited(1, out, () -> out.put(value.unscaledValue().toByteArray()));
                integers(2, out, value.precision(), value.scale());
            }
            case WellKnown.STRUCT -> struct(given, 0, out);
            case WellKnown.LIST -> list(given, 0, out);
            case WellKnown.VALUE ->
                value(given.value() instanceof String ? given.part("", given.json()) : given, 0, out);
            default -> {
                return false;
            }
        }
        return true;
    }

    private static void integers(int firstNumber, Output out, long... values) {
        for (int index = 0; index < values.length; index++) {
            if (values[index] != 0) {
                tag(firstNumber + index, FieldIndex.VARINT, out);
                out.varint(values[index]);
            }
        }
    }

    private static void struct(Given given, int depth, Output out) {
        for (Given.Entry entry : given.entries()) {
            delimited(1, out, () -> {
                delimited(1, out, () -> out.put(Exact.bytes(entry.key(), Scalar.TEXT)));
                delimited(2, out, () -> value(entry.value(), depth + 1, out));
            });
        }
    }

    private static void list(Given given, int depth, Output out) {
        given.items().forEach(item -> delimited(1, out, () -> value(item, depth + 1, out)));
    }

    private static void value(Given given, int depth, Output out) {
        Object value = given.value();
        if (depth > MAX_JSON_DEPTH) {
            throw given.refusal(ErrorCode.LIMIT_EXCEEDED, "JSON in Protobuf has at most " + MAX_JSON_DEPTH + " levels");
        } else if (value == null || value instanceof Boolean) {
            tag(value == null ? NULL : BOOLEAN, FieldIndex.VARINT, out);
            out.put(value != null && Exact.truth(given) ? 1 : 0);
        } else if (value instanceof Number) {
            tag(NUMBER, FieldIndex.FIXED_64, out);
            out.littleEndian(Double.doubleToLongBits(Exact.fraction(given, Scalar.DOUBLE)), Double.BYTES);
        } else if (value instanceof JsonNode node && node.isObject()) {
            delimited(STRUCT, out, () -> struct(given, depth, out));
        } else if (value instanceof JsonNode node && node.isArray()) {
            delimited(LIST, out, () -> list(given, depth, out));
        } else {
            delimited(STRING, out, () -> out.put(Exact.bytes(given, Scalar.TEXT)));
        }
    }
}
