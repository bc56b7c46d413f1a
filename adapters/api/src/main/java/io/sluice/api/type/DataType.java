package io.sluice.api.type;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;

/**
 * A SQL type. Outside a vector, a value that is not NULL is:
 *
 * <ul>
 *   <li>BOOLEAN: a {@code Boolean}
 *   <li>TINYINT to BIGINT: a {@code Long}
 *   <li>DATE, TIME, TIMESTAMP: a {@code Long} of days since 1970, milliseconds of the day, milliseconds since 1970
 *   <li>REAL, DOUBLE: a {@code Double}
 *   <li>DECIMAL: a {@code BigDecimal} with the type's scale
 *   <li>VARCHAR, VARBINARY: a {@code String}, a {@link Binary}
 *   <li>ARRAY, ROW: a {@code List} of the elements or fields
 *   <li>MAP: a {@code Map}
 * </ul>
 *
 * @param precision the digits of a DECIMAL, otherwise 0
 * @param scale the digits of a DECIMAL after the point, otherwise 0
 * @param fields a ROW's fields, an ARRAY's element, or a MAP's key and value
 */
public record DataType(Kind kind, int precision, int scale, List<Field> fields) implements Serializable {
    public static final int MAX_DECIMAL_PRECISION = 1000;

    public static final DataType BOOLEAN = scalar(Kind.BOOLEAN);
    public static final DataType TINYINT = scalar(Kind.TINYINT);
    public static final DataType SMALLINT = scalar(Kind.SMALLINT);
    public static final DataType INTEGER = scalar(Kind.INTEGER);
    public static final DataType BIGINT = scalar(Kind.BIGINT);
    public static final DataType REAL = scalar(Kind.REAL);
    public static final DataType DOUBLE = scalar(Kind.DOUBLE);
    public static final DataType VARCHAR = scalar(Kind.VARCHAR);
    public static final DataType VARBINARY = scalar(Kind.VARBINARY);
    public static final DataType DATE = scalar(Kind.DATE);
    public static final DataType TIME = scalar(Kind.TIME);
    public static final DataType TIMESTAMP = scalar(Kind.TIMESTAMP);

    public enum Kind {
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INTEGER,
        BIGINT,
        REAL,
        DOUBLE,
        DECIMAL,
        VARCHAR,
        VARBINARY,
        DATE,
        TIME,
        TIMESTAMP,
        ARRAY,
        MAP,
        ROW
    }

    public record Field(String name, DataType type) implements Serializable {}

    public DataType {
        fields = List.copyOf(fields);
    }

    /** A type that has no parameters. */
    public static DataType scalar(Kind kind) {
        return new DataType(kind, 0, 0, List.of());
    }

    public static DataType decimal(int precision, int scale) {
        checkArgument(
                precision >= 1 && precision <= MAX_DECIMAL_PRECISION && scale >= 0 && scale <= precision,
                "DECIMAL(%s,%s) needs a precision from 1 to %s and a scale from 0 to the precision",
                precision,
                scale,
                MAX_DECIMAL_PRECISION);
        return new DataType(Kind.DECIMAL, precision, scale, List.of());
    }

    public static DataType array(DataType element) {
        return new DataType(Kind.ARRAY, 0, 0, List.of(new Field("element", element)));
    }

    public static DataType map(DataType key, DataType value) {
        return new DataType(Kind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
    }

    public static DataType row(List<Field> fields) {
        return new DataType(Kind.ROW, 0, 0, fields);
    }

    /** Reads a type as {@link #toString} or a user writes it. Throws {@link IllegalArgumentException} with the cause. */
    public static DataType parse(String text) {
        return new TypeParser(text).parse();
    }

    public DataType fieldType(int index) {
        return fields.get(index).type();
    }

    public boolean isInteger() {
        return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
    }

    public boolean isNested() {
        return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.ROW;
    }

    /** Whether an integer type's range holds the value. */
    public boolean holds(long value) {
        return switch (kind) {
            case TINYINT -> value == (byte) value;
            case SMALLINT -> value == (short) value;
            case INTEGER -> value == (int) value;
            default -> true;
        };
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case ARRAY -> fieldType(0) + " ARRAY";
            case MAP -> "MAP<" + fieldType(0) + ", " + fieldType(1) + ">";
            case ROW ->
                fields.stream()
                        .map(field -> '"' + field.name().replace("\"", "\"\"") + "\" " + field.type())
                        .collect(joining(", ", "ROW(", ")"));
            default -> kind.name();
        };
    }
}
