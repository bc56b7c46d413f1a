package io.sluice.engine.dialect;

import io.sluice.engine.execution.Planning;
import java.lang.reflect.Type;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes one type of each family: text is Unicode of any length, and times have milliseconds. With no lengths in the
 * types, no cast that Calcite adds can pad or cut a value.
 */
public final class SluiceTypeFactory extends JavaTypeFactoryImpl {
    public static final SluiceTypeFactory INSTANCE = new SluiceTypeFactory();

    private static final int MILLISECOND_DIGITS = 3;

    private SluiceTypeFactory() {
        super(new SluiceTypeSystem());
    }

    /** Calcite derives types in every phase of planning, which makes this the place to stop it. */
    @Override
    protected RelDataType canonize(RelDataType type) {
        Planning.checkCancelled();
        return super.canonize(type);
    }

    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
        Planning.checkCancelled();
        return super.createTypeWithNullability(type, nullable);
    }

    @Override
    public Charset getDefaultCharset() {
        return StandardCharsets.UTF_8;
    }

    @Override
    public RelDataType createTypeWithCharsetAndCollation(RelDataType type, Charset charset, SqlCollation collation) {
        return super.createTypeWithCharsetAndCollation(type, getDefaultCharset(), SqlCollation.IMPLICIT);
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name) {
        return name == SqlTypeName.FLOAT ? createSqlType(SqlTypeName.DOUBLE) : super.createSqlType(name);
    }

    @Override
    public RelDataType createSqlType(SqlTypeName name, int precision) {
        return switch (name) {
            case CHAR, VARCHAR -> super.createSqlType(SqlTypeName.VARCHAR, RelDataType.PRECISION_NOT_SPECIFIED);
            case BINARY, VARBINARY -> super.createSqlType(SqlTypeName.VARBINARY, RelDataType.PRECISION_NOT_SPECIFIED);
            case TIME, TIMESTAMP -> super.createSqlType(name, MILLISECOND_DIGITS);
            default -> super.createSqlType(name, precision);
        };
    }

    /** Calcite would turn numbers and dates into text, which then sorts as text. {@link Coercion} casts the text. */
    @Override
    public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
        boolean mixed = types.stream().anyMatch(SqlTypeUtil::isCharacter)
                && types.stream().anyMatch(type -> !SqlTypeUtil.isCharacter(type) && !Types.isUntyped(type));
        RelDataType common = mixed ? null : super.leastRestrictive(types, rule);
        // A REAL has too few digits for an integer or a decimal.
        return common != null
                        && common.getSqlTypeName() == SqlTypeName.REAL
                        && types.stream().anyMatch(SqlTypeUtil::isExactNumeric)
                ? createTypeWithNullability(createSqlType(SqlTypeName.DOUBLE), common.isNullable())
                : common;
    }

    @Override
    public Type getJavaClass(RelDataType type) {
        return type.isStruct() ? Object[].class : super.getJavaClass(type);
    }
}
