package io.sluice.engine.expression;

import io.sluice.api.type.Binary;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.function.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Converts values to and from the Java classes that Calcite's generated code uses. */
public final class CalciteValues {
    private CalciteValues() {}

    public static @Nullable Object toCalcite(@Nullable Object value, RelDataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getSqlTypeName()) {
            case TINYINT -> (Object) ((Long) value).byteValue();
            case SMALLINT -> (Object) ((Long) value).shortValue();
            case INTEGER, DATE, TIME, INTERVAL_YEAR, INTERVAL_YEAR_MONTH, INTERVAL_MONTH ->
                (Object) Math.toIntExact((Long) value);
            case REAL -> (Object) ((Double) value).floatValue();
            case VARBINARY -> new ByteString(((Binary) value).bytes());
            case ARRAY, MULTISET, MAP -> nested(value, type, CalciteValues::toCalcite);
            case ROW -> ((List<?>) nested(value, type, CalciteValues::toCalcite)).toArray();
            default -> value;
        };
    }

    static @Nullable Object fromCalcite(@Nullable Object value, RelDataType type) {
        if (value == null || type.getSqlTypeName() == SqlTypeName.ANY) {
            return value;
        }
        return switch (type.getSqlTypeName()) {
            case BOOLEAN -> value;
            case VARCHAR -> value.toString();
            case VARBINARY -> new Binary(((ByteString) value).getBytes());
            case REAL, DOUBLE -> (Object) ((Number) value).doubleValue();
            case DECIMAL -> Numbers.convert(SqlFunctions.toBigDecimal(value), Types.of(type));
            case ARRAY, MULTISET, MAP, ROW ->
                nested(value instanceof Object[] row ? Arrays.asList(row) : value, type, CalciteValues::fromCalcite);
            default -> (Object) ((Number) value).longValue();
        };
    }

    private interface Conversion {
        @Nullable Object apply(@Nullable Object value, RelDataType type);
    }

    private static Object nested(Object value, RelDataType type, Conversion conversion) {
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(
                    conversion.apply(key, Objects.requireNonNull(type.getKeyType())),
                    conversion.apply(entry, Objects.requireNonNull(type.getValueType()))));
            return entries;
        }
        List<@Nullable Object> parts = new ArrayList<>();
        for (Object part : (List<?>) value) {
            parts.add(conversion.apply(
                    part,
                    type.isStruct()
                            ? type.getFieldList().get(parts.size()).getType()
                            : Objects.requireNonNull(type.getComponentType())));
        }
        return parts;
    }
}
