package io.sluice.engine.dialect;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Implicit casts that lose no digit. */
final class Coercion extends TypeCoercionImpl {
    Coercion(RelDataTypeFactory factory, SqlValidator validator) {
        super(factory, validator);
    }

    @Override
    public @Nullable RelDataType commonTypeForBinaryComparison(
            @Nullable RelDataType left, @Nullable RelDataType right) {
        RelDataType common = super.commonTypeForBinaryComparison(left, right);
        if (common == null || left == null || right == null || left.getSqlTypeName() == right.getSqlTypeName()) {
            return common;
        }
        if (SqlTypeUtil.isApproximateNumeric(common)) {
            return factory.createTypeWithNullability(factory.createSqlType(SqlTypeName.DOUBLE), common.isNullable());
        }
        // In "text > 9" the text can have a fraction. Text that meets a BIGINT is nearly always an id, and stays quick.
        boolean hasText = SqlTypeUtil.isCharacter(left) || SqlTypeUtil.isCharacter(right);
        return hasText && SqlTypeUtil.isExactNumeric(common) && common.getSqlTypeName() != SqlTypeName.BIGINT
                ? factory.createTypeWithNullability(Types.toCalcite(Types.ANY_DECIMAL), common.isNullable())
                : common;
    }

    @Override
    protected boolean binaryArithmeticWithStrings(SqlCallBinding binding, RelDataType left, RelDataType right) {
        int text = SqlTypeUtil.isCharacter(left) ? 0 : 1;
        if (SqlTypeUtil.isDecimal(text == 0 ? right : left) && SqlTypeUtil.isCharacter(text == 0 ? left : right)) {
            return coerceOperandType(binding.getScope(), binding.getCall(), text, Types.toCalcite(Types.ANY_DECIMAL));
        }
        return super.binaryArithmeticWithStrings(binding, left, right);
    }

    /** Calcite would round a fraction to fit an integer parameter. The call converts its own arguments. */
    @Override
    public boolean userDefinedFunctionCoercion(SqlValidatorScope scope, SqlCall call, SqlFunction function) {
        return true;
    }
}
