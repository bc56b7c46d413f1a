package io.sluice.formats.schema;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Field;
import io.sluice.api.type.DataType.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the columns that hold the values of several schemas. Anything widens to VARCHAR. */
final class Widening {
    private Widening() {}

    /** One column of each name, in the order of their first appearance. */
    static List<Column> merge(Stream<Column> columns) {
        Map<String, Column> merged = new LinkedHashMap<>();
        columns.forEach(column -> merged.merge(
                column.name(),
                column,
                (first, second) ->
                        (first.remarks().isEmpty() ? second : first).withType(widen(first.type(), second.type()))));
        return List.copyOf(merged.values());
    }

    /** Whether a column can be tried with single values of another type, with no change to what they mean. */
    static boolean takes(DataType column, DataType value) {
        return (isExact(column) && isExact(value)) || widen(column, value).equals(column);
    }

    static DataType widen(DataType first, DataType second) {
        if (first.equals(second)) {
            return first;
        }
        if (first.isNested() && first.kind() == second.kind()) {
            Map<String, Field> fields = new LinkedHashMap<>();
            Stream.concat(first.fields().stream(), second.fields().stream())
                    .forEach(field -> fields.merge(
                            field.name(),
                            field,
                            (one, other) -> new Field(one.name(), widen(one.type(), other.type()))));
            return new DataType(first.kind(), 0, 0, List.copyOf(fields.values()));
        }
        if (first.isInteger() && second.isInteger()) {
            return wholeDigits(first) > wholeDigits(second) ? first : second;
        }
        if (isExact(first) && isExact(second)) {
            int scale = Math.max(first.scale(), second.scale());
            int precision = Math.max(wholeDigits(first), wholeDigits(second)) + scale;
            return precision > DataType.MAX_DECIMAL_PRECISION ? DataType.VARCHAR : DataType.decimal(precision, scale);
        }
        // Avro promotes integers to floating point, and strings to bytes.
        if ((isFloating(first) || first.isInteger()) && (isFloating(second) || second.isInteger())) {
            return DataType.DOUBLE;
        }
        return isBytes(first) && isBytes(second) ? DataType.VARBINARY : DataType.VARCHAR;
    }

    /** Whether {@code wanted} holds all of a ROW of {@code known}, at any depth, that has another field in {@code grown}. */
    static boolean outgrows(DataType wanted, DataType known, DataType grown) {
        if (wanted.kind() != grown.kind()) {
            return false;
        }
        return (wanted.equals(known)
                        && grown.fields().stream()
                                .anyMatch(field -> typeOf(field.name(), known).isEmpty()))
                || wanted.fields().stream().anyMatch(field -> outgrowsField(field.name(), field.type(), known, grown));
    }

    /** The same for one field of {@code known}. */
    static boolean outgrowsField(String name, DataType wanted, DataType known, DataType grown) {
        if (!wanted.isNested()) {
            return false;
        }
        // A field that is gone was renamed, and what it holds under its new name is not known here.
        return typeOf(name, known)
                .map(before -> typeOf(name, grown)
                        .map(after -> outgrows(wanted, before, after))
                        .orElse(true))
                .orElse(false);
    }

    private static Optional<DataType> typeOf(String name, DataType parent) {
        return parent.fields().stream()
                .filter(field -> field.name().equals(name))
                .map(Field::type)
                .findFirst();
    }

    static boolean isFloating(DataType type) {
        return type.kind() == Kind.REAL || type.kind() == Kind.DOUBLE;
    }

    private static boolean isExact(DataType type) {
        return type.isInteger() || type.kind() == Kind.DECIMAL;
    }

    private static boolean isBytes(DataType type) {
        return type.kind() == Kind.VARCHAR || type.kind() == Kind.VARBINARY;
    }

    private static int wholeDigits(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> type.precision() - type.scale();
        };
    }
}
