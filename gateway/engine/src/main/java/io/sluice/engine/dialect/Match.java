package io.sluice.engine.dialect;

import com.google.common.collect.Lists;
import io.sluice.api.type.DataType;
import io.sluice.engine.library.Shape;
import io.sluice.engine.library.Signature;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** A form of a function that fits a call, with the type that each argument is cast to. */
record Match(Signature signature, List<RelDataType> arguments, RelDataType element) {
    private static final RelDataType TEXT = Types.toCalcite(DataType.VARCHAR);

    /** A lenient match also casts text to what the form needs, and other values to text. */
    static Optional<Match> of(Signature signature, List<RelDataType> given, boolean lenient) {
        RelDataType element = signature.takes(given.size()) ? element(signature, given) : null;
        if (element == null) {
            return Optional.empty();
        }
        List<RelDataType> arguments = new ArrayList<>();
        for (RelDataType type : given) {
            Shape shape = signature.parameter(arguments.size());
            boolean isGuess = Types.isUntyped(type) || (lenient && SqlTypeUtil.isCharacter(type));
            if (fits(shape, type) || (lenient && converts(shape, type))) {
                boolean keepsType =
                        EnumSet.of(Shape.INTEGER, Shape.NUMBER, Shape.MAP, Shape.MONTHS, Shape.DAYS, Shape.DURATION)
                                        .contains(shape)
                                && fits(shape, type);
                arguments.add(keepsType ? type : typeOf(shape, element));
            } else if (isGuess && canGuess(shape, type, given)) {
                arguments.add(
                        shape == Shape.NUMBER && !Types.isUntyped(type)
                                ? Types.toCalcite(Types.ANY_DECIMAL)
                                : typeOf(shape, element));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new Match(signature, arguments, element));
    }

    private static @Nullable RelDataType element(Signature signature, List<RelDataType> given) {
        Set<RelDataType> elements = new LinkedHashSet<>();
        for (int index = 0; index < given.size(); index++) {
            RelDataType component = given.get(index).getComponentType();
            if (signature.parameter(index) == Shape.ELEMENT) {
                elements.add(given.get(index));
            } else if (signature.parameter(index) == Shape.ELEMENTS && component != null) {
                elements.add(component);
            }
        }
        return Coercion.commonType(elements);
    }

    private static boolean fits(Shape shape, RelDataType type) {
        return !Types.isUntyped(type)
                && switch (shape) {
                    case BOOLEAN -> SqlTypeUtil.isBoolean(type);
                    case INTEGER, BIGINT -> SqlTypeUtil.isIntType(type);
                    case DOUBLE, NUMBER -> SqlTypeUtil.isNumeric(type);
                    case TEXT, SUBJECT -> SqlTypeUtil.isCharacter(type);
                    case BYTES -> SqlTypeUtil.isBinary(type);
                    case DATE -> SqlTypeUtil.isDate(type);
                    case TIME -> type.getSqlTypeName() == SqlTypeName.TIME;
                    case TIMESTAMP -> SqlTypeUtil.isDate(type) || SqlTypeUtil.isTimestamp(type);
                    case MONTHS -> SqlTypeName.YEAR_INTERVAL_TYPES.contains(type.getSqlTypeName());
                    case DAYS -> type.getSqlTypeName() == SqlTypeName.INTERVAL_DAY;
                    case DURATION -> SqlTypeName.DAY_INTERVAL_TYPES.contains(type.getSqlTypeName());
                    case MAP -> SqlTypeUtil.isMap(type);
                    case ELEMENTS, TEXTS -> SqlTypeUtil.isArray(type);
                    case PRINTED, ELEMENT, COMPUTED -> true;
                };
    }

    private static boolean converts(Shape shape, RelDataType type) {
        return shape == Shape.INTEGER
                ? SqlTypeUtil.isDecimal(type) && type.getScale() == 0
                : (shape == Shape.TEXT || shape == Shape.SUBJECT)
                        && !Types.of(type).isNested();
    }

    /** Text or a parameter can have a time of day, so it is taken for a date, or whole days, only beside a date. */
    private static boolean canGuess(Shape shape, RelDataType type, List<RelDataType> given) {
        return switch (shape) {
            case DATE -> given.stream().anyMatch(SqlTypeUtil::isDate);
            case DAYS -> false;
            case MAP, ELEMENTS -> Types.isUntyped(type);
            default -> true;
        };
    }

    private static RelDataType typeOf(Shape shape, RelDataType element) {
        RelDataTypeFactory factory = SluiceTypeFactory.INSTANCE;
        RelDataType type =
                switch (shape) {
                    case BOOLEAN, DOUBLE, DATE, TIME, TIMESTAMP ->
                        factory.createSqlType(SqlTypeName.valueOf(shape.name()));
                    case INTEGER, BIGINT -> factory.createSqlType(SqlTypeName.BIGINT);
                    case NUMBER -> factory.createSqlType(SqlTypeName.DOUBLE);
                    case TEXT, SUBJECT, PRINTED -> TEXT;
                    case TEXTS -> factory.createArrayType(TEXT, -1);
                    case BYTES -> factory.createSqlType(SqlTypeName.VARBINARY);
                    case MONTHS -> factory.createSqlIntervalType(Syntax.MONTHS);
                    case DAYS -> factory.createSqlIntervalType(Syntax.DAYS);
                    case DURATION -> factory.createSqlIntervalType(Syntax.DURATION);
                    case MAP -> Types.toCalcite(DataType.map(DataType.VARCHAR, DataType.VARCHAR));
                    case ELEMENT, COMPUTED -> element;
                    case ELEMENTS -> factory.createArrayType(element, -1);
                };
        return factory.createTypeWithNullability(type, true);
    }

    RelDataType result(SqlCall call) {
        List<@Nullable Object> constants = new ArrayList<>();
        call.getOperandList().forEach(argument -> constants.add(constant(argument)));
        return switch (signature.result()) {
            case INTEGER -> Types.toCalcite(DataType.INTEGER);
            case COMPUTED -> Types.toCalcite(signature.typing().of(Lists.transform(arguments, Types::of), constants));
            default -> typeOf(signature.result(), element);
        };
    }

    private static @Nullable Object constant(SqlNode argument) {
        if (argument instanceof SqlCharStringLiteral text) {
            return text.getValueAs(String.class);
        }
        return argument instanceof SqlNumericLiteral number ? number.getValueAs(BigDecimal.class) : null;
    }
}
