package io.sluice.engine.write;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.GivenValue;
import io.sluice.engine.dialect.HexBytes;
import io.sluice.engine.function.Assignment;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Optional;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.BitString;
import org.jspecify.annotations.Nullable;

/** Takes literals straight to their columns, so that a long list of VALUES needs no planning. */
final class PlainValues {
    private PlainValues() {}

    /** None if the value has to be computed. */
    static Optional<Cell> of(SqlNode written, Column column) {
        if (written.getKind() == SqlKind.DEFAULT) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, "DEFAULT is not supported. Leave the column out");
        }
        DataType.Kind kind = column.type().kind();
        if (kind == DataType.Kind.TIME || kind == DataType.Kind.TIMESTAMP) {
            requireMilliseconds(written, column);
        }
        SqlNode node = kind == DataType.Kind.VARBINARY ? HexBytes.decode(written) : written;
        if (node instanceof SqlCharStringLiteral text) {
            return constant(text.getValueAs(String.class), DataType.VARCHAR, column);
        }
        if (node instanceof SqlBinaryStringLiteral bytes
                && bytes.getValueAs(BitString.class).getBitCount() % Byte.SIZE == 0) {
            return constant(new Binary(bytes.getValueAs(byte[].class)), DataType.VARBINARY, column);
        }
        if (node instanceof SqlNumericLiteral number) {
            GivenValue given = GivenValue.of(number.getValueAs(BigDecimal.class));
            return constant(given.value(), given.type(), column);
        }
        if (node instanceof SqlLiteral literal
                && EnumSet.of(SqlTypeName.NULL, SqlTypeName.BOOLEAN).contains(literal.getTypeName())) {
            return constant(literal.getValue(), DataType.BOOLEAN, column);
        }
        return Optional.empty();
    }

    /** Drivers write a time as a literal with its type, which would lose the digits before the column saw them. */
    private static void requireMilliseconds(SqlNode written, Column column) {
        SqlNode node = written.getKind() == SqlKind.CAST ? ((SqlCall) written).operand(0) : written;
        try {
            if (node instanceof SqlUnknownLiteral typed) {
                Assignment.requireMilliseconds(typed.getValue());
            } else if (node instanceof SqlCharStringLiteral text) {
                Assignment.requireMilliseconds(text.getValueAs(String.class));
            }
        } catch (SluiceException failure) {
            throw TargetColumns.in(column, failure);
        }
    }

    private static Optional<Cell> constant(@Nullable Object value, DataType type, Column column) {
        return Optional.of(new Cell.Constant(TargetColumns.assign(value, type, column)));
    }
}
