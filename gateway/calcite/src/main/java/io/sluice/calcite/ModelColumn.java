package io.sluice.calcite;

import com.google.common.base.CharMatcher;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.Types;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column of a model's table, with the type that Calcite gives it. */
record ModelColumn(Column column, JDBCType type) {
    /** Calcite reports a database's wider DECIMALs with this many digits, although their values keep them all. */
    private static final int CUT_DIGITS = 19;

    private static final int WHOLE_DIGITS = 38;

    static List<ModelColumn> allOf(ResultSetMetaData columns) throws SQLException {
        List<ModelColumn> all = new ArrayList<>();
        for (int index = 1; index <= columns.getColumnCount(); index++) {
            int code = columns.getColumnType(index);
            JDBCType type = Stream.of(JDBCType.values())
                    .filter(known -> known.getVendorTypeNumber() == code)
                    .findFirst()
                    .orElse(JDBCType.OTHER);
            DataType own = typeOf(type, columns.getPrecision(index), columns.getScale(index));
            String remarks = own == null ? columns.getColumnTypeName(index) + ", as text" : "";
            all.add(new ModelColumn(
                    new Column(
                            columns.getColumnLabel(index),
                            own == null ? DataType.VARCHAR : own,
                            Column.Role.DATA,
                            remarks),
                    type));
        }
        return all;
    }

    private static @Nullable DataType typeOf(JDBCType type, int precision, int scale) {
        return switch (type) {
            case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, VARCHAR, VARBINARY, DATE, TIME, TIMESTAMP ->
                DataType.scalar(DataType.Kind.valueOf(type.name()));
            case FLOAT -> DataType.DOUBLE;
            case CHAR -> DataType.VARCHAR;
            case BINARY -> DataType.VARBINARY;
            case DECIMAL, NUMERIC -> decimalOf(precision, scale);
            default -> null;
        };
    }

    private static DataType decimalOf(int precision, int scale) {
        if (precision < 1
                || precision >= DataType.MAX_DECIMAL_PRECISION
                || scale < 0
                || scale > precision
                || scale == CUT_DIGITS) {
            return Types.ANY_DECIMAL;
        }
        return DataType.decimal(precision == CUT_DIGITS ? WHOLE_DIGITS + scale : precision, scale);
    }

    /** The value as {@link DataType} describes it. */
    @Nullable Object read(ResultSet row, int index) throws SQLException {
        Object value = row.getObject(index);
        if (value == null) {
            return null;
        }
        return switch (column.type().kind()) {
            case BOOLEAN -> row.getBoolean(index);
            case REAL, DOUBLE -> (Object) ((Number) value).doubleValue();
            case DECIMAL -> decimal(value);
            case VARBINARY -> new Binary(row.getBytes(index));
            // As in PostgreSQL, the padding of a CHAR is no part of its text.
            case VARCHAR ->
                type == JDBCType.CHAR ? CharMatcher.is(' ').trimTrailingFrom(row.getString(index)) : text(value);
            // Calcite counts days and milliseconds as Sluice does, with no time zone.
            default -> (Object) row.getLong(index);
        };
    }

    /** Large objects, bytes and arrays do not print their contents by themselves. */
    private static String text(@Nullable Object value) throws SQLException {
        if (value instanceof Clob clob) {
            return clob.getSubString(1, Math.toIntExact(clob.length()));
        }
        if (value instanceof Blob blob) {
            return text(blob.getBytes(1, Math.toIntExact(blob.length())));
        }
        if (value instanceof SQLXML xml) {
            return xml.getString();
        }
        if (value instanceof Object[] parts) {
            return Arrays.deepToString(parts);
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
    }

    private BigDecimal decimal(Object value) {
        DataType own = column.type();
        BigDecimal number = new BigDecimal(value.toString()).stripTrailingZeros();
        if (number.scale() > own.scale()
                || (number.signum() != 0 && number.precision() - number.scale() > own.precision() - own.scale())) {
            throw new SluiceException(
                    ErrorCode.OUT_OF_RANGE,
                    "The column " + column.name() + " holds a number that does not fit " + own
                            + ". Cast it to a wider type in a view of the model");
        }
        return number.setScale(own.scale());
    }
}
