package io.sluice.engine.dialect;

import io.sluice.api.type.DataType;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Result types as in PostgreSQL: sums widen, averages are exact, and decimals keep their digits. */
final class SluiceTypeSystem extends RelDataTypeSystemImpl {
    /** The least digits after the point of a quotient or an average. */
    private static final int QUOTIENT_SCALE = 16;

    /** A long counts the rows, so a sum has at most this many more digits than its terms. */
    private static final int SUM_DIGITS = 19;

    @Override
    public int getMaxPrecision(SqlTypeName name) {
        return name == SqlTypeName.DECIMAL ? DataType.MAX_DECIMAL_PRECISION : super.getMaxPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
        return name == SqlTypeName.DECIMAL ? DataType.MAX_DECIMAL_PRECISION : super.getMaxScale(name);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
        // Calcite's default would refuse INTERVAL '100' DAY.
        return SqlTypeName.INTERVAL_TYPES.contains(name) ? getMaxPrecision(name) : super.getDefaultPrecision(name);
    }

    @Override
    public RoundingMode roundingMode() {
        return RoundingMode.HALF_UP;
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argument) {
        RelDataType sum =
                switch (argument.getSqlTypeName()) {
                    case TINYINT, SMALLINT, INTEGER -> factory.createSqlType(SqlTypeName.BIGINT);
                    case BIGINT, DECIMAL -> decimal(factory, wholeDigits(argument) + SUM_DIGITS, argument.getScale());
                    case REAL -> factory.createSqlType(SqlTypeName.DOUBLE);
                    default -> argument;
                };
        return factory.createTypeWithNullability(sum, argument.isNullable());
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argument) {
        // Calcite gives variances this type too, and they are squares.
        RelDataType average = SqlTypeUtil.isExactNumeric(argument)
                ? decimal(factory, 2 * wholeDigits(argument) + 1, Math.max(QUOTIENT_SCALE, argument.getScale()))
                : factory.createSqlType(SqlTypeName.DOUBLE);
        return factory.createTypeWithNullability(average, argument.isNullable());
    }

    @Override
    public @Nullable RelDataType deriveDecimalDivideType(
            RelDataTypeFactory factory, RelDataType dividend, RelDataType divisor) {
        if (super.deriveDecimalDivideType(factory, dividend, divisor) == null) {
            return null;
        }
        int scale = Math.max(QUOTIENT_SCALE, Math.max(dividend.getScale(), divisor.getScale()));
        return decimal(factory, wholeDigits(dividend) + divisor.getScale(), scale);
    }

    private static int wholeDigits(RelDataType type) {
        return type.getPrecision() - type.getScale();
    }

    private static RelDataType decimal(RelDataTypeFactory factory, int wholeDigits, int scale) {
        return factory.createSqlType(
                SqlTypeName.DECIMAL, Math.min(DataType.MAX_DECIMAL_PRECISION, wholeDigits + scale), scale);
    }
}
