package io.sluice.engine.dialect;

import io.sluice.engine.function.Scalar;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlReturnTypeInference;

/** A function that Sluice defines, with its code. It is NULL if any argument is. */
public final class ScalarFunction extends SqlFunction {
    private final Scalar code;

    ScalarFunction(String name, SqlReturnTypeInference result, SqlOperandTypeChecker operands, Scalar code) {
        super(name, SqlKind.OTHER_FUNCTION, result, null, operands, SqlFunctionCategory.SYSTEM);
        this.code = code;
    }

    public Scalar code() {
        return code;
    }
}
