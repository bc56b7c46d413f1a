package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Translates between the types of adapters and those of Calcite. */
public final class Types {
    /** Stands in for the numeric with no fixed scale that PostgreSQL has and a column cannot. */
    public static final DataType ANY_DECIMAL = DataType.decimal(76, 38);

    private Types() {}

    /** The nullable type. */
    public static RelDataType toCalcite(DataType type) {
        return toCalcite(type, SluiceTypeFactory.INSTANCE);
    }

    public static RelDataType toCalcite(DataType type, RelDataTypeFactory factory) {
        List<RelDataType> children = type.fields().stream()
                .map(field -> toCalcite(field.type(), factory))
                .toList();
        RelDataType result =
                switch (type.kind()) {
                    case DECIMAL -> factory.createSqlType(SqlTypeName.DECIMAL, type.precision(), type.scale());
                    case ARRAY -> factory.createArrayType(children.get(0), -1);
                    case MAP ->
                        factory.createMapType(
                                factory.createTypeWithNullability(children.get(0), false), children.get(1));
                    case ROW ->
                        factory.createStructType(
                                children,
                                type.fields().stream().map(DataType.Field::name).toList());
                    default ->
                        factory.createSqlType(SqlTypeName.valueOf(type.kind().name()));
                };
        return factory.createTypeWithNullability(result, true);
    }

    /** The type of the vector that holds such values. An interval is a count of months or milliseconds. */
    public static DataType of(RelDataType type) {
        if (SqlTypeUtil.isInterval(type)) {
            return DataType.BIGINT;
        }
        return switch (type.getSqlTypeName()) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, VARCHAR, VARBINARY, DATE, TIME, TIMESTAMP ->
                DataType.scalar(DataType.Kind.valueOf(type.getSqlTypeName().name()));
            case NULL, UNKNOWN -> DataType.VARCHAR;
            case DECIMAL -> DataType.decimal(Math.max(type.getPrecision(), type.getScale()), type.getScale());
            case ARRAY, MULTISET -> DataType.array(of(Objects.requireNonNull(type.getComponentType())));
            case MAP ->
                DataType.map(
                        of(Objects.requireNonNull(type.getKeyType())), of(Objects.requireNonNull(type.getValueType())));
            case ROW ->
                DataType.row(type.getFieldList().stream()
                        .map(field -> new DataType.Field(field.getName(), of(field.getType())))
                        .toList());
            default ->
                throw new SluiceException(
                        ErrorCode.NOT_SUPPORTED,
                        "The type " + type.getSqlTypeName().getSpaceName() + " is not supported");
        };
    }

    /** Whether this is the type of NULL, or of a parameter that has none yet. */
    static boolean isUntyped(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.NULL || type.getSqlTypeName() == SqlTypeName.UNKNOWN;
    }

    /** For a message. */
    static String name(RelDataType type) {
        return isUntyped(type) ? "NULL" : type.getSqlTypeName().getSpaceName();
    }

    /** Whether a cast leaves every value equal to what it was. */
    public static boolean keepsValues(RelDataType from, RelDataType to) {
        if (!SqlTypeUtil.isExactNumeric(from) || !SqlTypeUtil.isExactNumeric(to)) {
            return SqlTypeUtil.equalSansNullability(from, to);
        }
        // An integer type holds only some of the numbers that have as many digits as its largest.
        int spare = SqlTypeUtil.isDecimal(from) && !SqlTypeUtil.isDecimal(to) ? 1 : 0;
        return to.getScale() >= from.getScale()
                && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale() + spare;
    }
}
