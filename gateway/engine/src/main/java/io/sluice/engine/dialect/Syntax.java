package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Makes parts of a syntax tree, each at the place of the part that it stands for. */
public final class Syntax {
    static final SqlIntervalQualifier MONTHS = new SqlIntervalQualifier(TimeUnit.MONTH, null, SqlParserPos.ZERO);
    static final SqlIntervalQualifier DAYS = new SqlIntervalQualifier(TimeUnit.DAY, null, SqlParserPos.ZERO);
    static final SqlIntervalQualifier DURATION =
            new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO);

    private Syntax() {}

    public static SluiceException error(SqlNode place, ErrorCode code, String message) {
        SqlParserPos position = place.getParserPosition();
        return new SluiceException(
                code, "At line " + position.getLineNum() + ", column " + position.getColumnNum() + ": " + message);
    }

    /** Adds the place to the message of a failure. */
    public static <T> T at(SqlNode place, Supplier<T> work) {
        try {
            return work.get();
        } catch (SluiceException e) {
            throw error(place, e.code(), String.valueOf(e.getMessage()));
        }
    }

    static SluiceException unsupported(SqlNode place, String what) {
        return error(place, ErrorCode.NOT_SUPPORTED, what + " is not supported");
    }

    static SqlCall call(SqlNode place, String name, SqlNode... arguments) {
        SqlParserPos position = place.getParserPosition();
        SqlOperator known = Operators.inLibrary(name);
        return Objects.requireNonNullElseGet(
                        known,
                        () -> new SqlUnresolvedFunction(
                                new SqlIdentifier(name, position),
                                null,
                                null,
                                null,
                                null,
                                SqlFunctionCategory.USER_DEFINED_FUNCTION))
                .createCall(position, arguments);
    }

    static SqlCall call(SqlNode place, SqlOperator operator, SqlNode... arguments) {
        return operator.createCall(place.getParserPosition(), arguments);
    }

    static SqlNode text(SqlNode place, String text) {
        return SqlLiteral.createCharString(text, place.getParserPosition());
    }

    static SqlNode number(SqlNode place, long number) {
        return SqlLiteral.createExactNumeric(Long.toString(number), place.getParserPosition());
    }

    static SqlDataTypeSpec type(SqlNode place, SqlTypeName name) {
        return new SqlDataTypeSpec(
                new SqlBasicTypeNameSpec(name, place.getParserPosition()), place.getParserPosition());
    }

    /** The name of a keyword that the parser has made a literal of, or of a unit of time. */
    static String word(@Nullable SqlNode node) {
        if (node instanceof SqlIntervalQualifier unit) {
            return Objects.requireNonNullElseGet(
                    unit.timeFrameName, () -> unit.getStartUnit().name());
        }
        return node instanceof SqlLiteral literal && literal.getValue() instanceof Enum<?> symbol ? symbol.name() : "";
    }
}
