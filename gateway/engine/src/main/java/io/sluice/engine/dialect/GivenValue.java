package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Casts;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** A value from a client, in the type that it has by itself. */
public record GivenValue(Object value, DataType type) {
    public GivenValue castTo(DataType other) {
        return new GivenValue(Objects.requireNonNull(Casts.cast(value, type, other)), other);
    }

    /** The value is one that {@link io.sluice.engine.Session#execute} takes. */
    public static GivenValue of(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal(decimal);
        }
        if (value instanceof Double || value instanceof Float) {
            return new GivenValue(
                    ((Number) value).doubleValue(), value instanceof Float ? DataType.REAL : DataType.DOUBLE);
        }
        if (value instanceof Number whole) {
            return new GivenValue(whole.longValue(), DataType.BIGINT);
        }
        if (value instanceof byte[] bytes) {
            return new GivenValue(new Binary(bytes), DataType.VARBINARY);
        }
        if (value instanceof LocalDate date) {
            return new GivenValue(date.toEpochDay(), DataType.DATE);
        }
        if (value instanceof LocalTime time) {
            return new GivenValue(time.getLong(ChronoField.MILLI_OF_DAY), DataType.TIME);
        }
        if (value instanceof LocalDateTime timestamp) {
            return new GivenValue(timestamp.toInstant(ZoneOffset.UTC).toEpochMilli(), DataType.TIMESTAMP);
        }
        if (value instanceof List<?> elements) {
            return array(elements);
        }
        return value instanceof Boolean
                ? new GivenValue(value, DataType.BOOLEAN)
                : new GivenValue((String) value, DataType.VARCHAR);
    }

    private static GivenValue decimal(BigDecimal value) {
        long scale = Math.max(0, value.scale());
        long digits = Math.max(1, (long) value.precision() - value.scale()) + scale;
        if (digits > DataType.MAX_DECIMAL_PRECISION) {
            throw new SluiceException(
                    ErrorCode.OUT_OF_RANGE, "A DECIMAL can have at most " + DataType.MAX_DECIMAL_PRECISION + " digits");
        }
        return new GivenValue(value.setScale((int) scale), DataType.decimal((int) digits, (int) scale));
    }

    private static GivenValue array(List<?> elements) {
        List<@Nullable GivenValue> typed = new ArrayList<>();
        elements.forEach(element -> typed.add(element == null ? null : of(element)));
        List<RelDataType> types = typed.stream()
                .flatMap(element -> element == null ? Stream.empty() : Stream.of(element.type))
                .distinct()
                .map(Types::toCalcite)
                .toList();
        RelDataType common = types.isEmpty()
                ? Types.toCalcite(DataType.VARCHAR)
                : SluiceTypeFactory.INSTANCE.leastRestrictive(types);
        if (common == null) {
            throw new SluiceException(
                    ErrorCode.WRONG_PARAMETERS, "The elements of an array parameter must have one type");
        }
        List<@Nullable Object> values = new ArrayList<>();
        DataType type = Types.of(common);
        typed.forEach(element -> values.add(element == null ? null : element.castTo(type).value));
        return new GivenValue(values, DataType.array(type));
    }
}
