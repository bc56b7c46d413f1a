package io.sluice.formats.json;

import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Reads the values at one place in a record as one type. */
abstract class ValueReader {
    final Reading reading;
    final DataType type;
    final String path;
    final int depth;

    ValueReader(Reading reading, DataType type, String path, int depth) {
        this.reading = reading;
        this.type = type;
        this.path = path;
        this.depth = depth;
    }

    /** A reader of {@code type}, which is {@code whole} but for the ROW fields that it leaves out. */
    static ValueReader of(Reading reading, DataType type, DataType whole, String path, int depth) {
        DataType known = whole.kind() == type.kind() ? whole : type;
        return switch (type.kind()) {
            case ROW -> new RowReader(reading, type, known, path, depth);
            case ARRAY -> new ArrayReader(reading, type, known, path, depth);
            case MAP -> new MapReader(reading, type, known, path, depth);
            case VARCHAR -> new TextReader(reading, type, path, depth);
            default -> new ScalarReader(reading, type, path, depth);
        };
    }

    /**
     * Appends the value at a token, and returns the position after it. If the value does not fit, returns the
     * complement of that position, and the caller truncates the builder.
     */
    final int read(byte[] data, int position, int end, VectorBuilder builder) {
        if (data[position] == 'n') {
            builder.appendNull();
            return JsonSyntax.skipValue(data, position, end, depth);
        }
        return readPresent(data, position, end, builder);
    }

    abstract int readPresent(byte[] data, int position, int end, VectorBuilder builder);

    final int misfit(byte[] data, int position, int end) {
        String found =
                switch (data[position]) {
                    case '"' -> "text";
                    case '{' -> "an object";
                    case '[' -> "an array";
                    case 't', 'f' -> "a boolean";
                    default -> "a number";
                };
        String expected = type.isNested() ? type.kind().name() : type.toString();
        reading.misfit = "field '" + path + "' holds " + found + " that does not fit " + expected;
        return ~JsonSyntax.skipValue(data, position, end, depth);
    }

    /** A string as its text, and any other value as its JSON, so that VARCHAR is the type that everything widens to. */
    private static final class TextReader extends ValueReader {
        TextReader(Reading reading, DataType type, String path, int depth) {
            super(reading, type, path, depth);
        }

        @Override
        int readPresent(byte[] data, int position, int end, VectorBuilder builder) {
            BytesVector.Builder text = (BytesVector.Builder) builder;
            if (data[position] != '"') {
                int after = JsonSyntax.skipValue(data, position, end, depth);
                text.append(data, position, after - position);
                return after;
            }
            JsonString string = reading.string;
            int after = string.read(data, position, end);
            if (!string.isExact) {
                reading.misfit = "field '" + path + "' holds half of a surrogate pair, which is not Unicode text";
                return ~after;
            }
            text.append(string.bytes, string.start, string.end - string.start);
            return after;
        }
    }

    private static final class ScalarReader extends ValueReader {
        private final boolean takesNumbers;
        private final boolean exactDoubles;

        ScalarReader(Reading reading, DataType type, String path, int depth) {
            super(reading, type, path, depth);
            takesNumbers = type.kind() != DataType.Kind.VARBINARY;
            exactDoubles = type.kind() == DataType.Kind.DOUBLE && !reading.declared;
        }

        @Override
        int readPresent(byte[] data, int position, int end, VectorBuilder builder) {
            byte first = data[position];
            if (first != '"' && first <= '9' && takesNumbers) {
                int after = JsonSyntax.skipNumber(data, position, end);
                if (reading.number.parse(data, position, after) && appendNumber(builder)) {
                    return after;
                }
            } else if ((first == 't' || first == 'f') && type.kind() == DataType.Kind.BOOLEAN) {
                ((LongVector.Builder) builder).append(first == 't' ? 1 : 0);
                return JsonSyntax.skipValue(data, position, end, depth);
            } else if (first == '"' && reading.declared) {
                JsonString string = reading.string;
                int after = string.read(data, position, end);
                if (reading.textValues.append(string.bytes, string.start, string.end, builder)) {
                    return after;
                }
            }
            return misfit(data, position, end);
        }

        private boolean appendNumber(VectorBuilder builder) {
            if (!exactDoubles) {
                return reading.number.appendTo(builder);
            }
            double value = reading.number.doubleValue();
            ((DoubleVector.Builder) builder).append(value);
            return reading.number.isPrintOf(value);
        }
    }

    private static final class ArrayReader extends ValueReader {
        private final ValueReader elements;

        ArrayReader(Reading reading, DataType type, DataType whole, String path, int depth) {
            super(reading, type, path, depth);
            elements = of(reading, type.fieldType(0), whole.fieldType(0), path + "[]", depth + 1);
        }

        @Override
        int readPresent(byte[] data, int opener, int end, VectorBuilder builder) {
            if (data[opener] != '[') {
                return misfit(data, opener, end);
            }
            ListVector.Builder list = (ListVector.Builder) builder;
            int position = JsonSyntax.first(data, opener, end, ']');
            while (position >= 0) {
                position = elements.read(data, position, end, list.child(0));
                if (position < 0) {
                    return ~JsonSyntax.skipValue(data, opener, end, depth);
                }
                position = JsonSyntax.next(data, position, end, ']');
            }
            list.endRow();
            return ~position;
        }
    }

    private static final class RowReader extends ValueReader {
        private final ObjectReader object;
        private final VectorBuilder[] builders;

        RowReader(Reading reading, DataType type, DataType whole, String path, int depth) {
            super(reading, type, path, depth);
            List<DataType.Field> fields = type.fields();
            object = new ObjectReader(reading, fields, whole.fields(), type.equals(whole), path + ".", depth);
            builders = new VectorBuilder[fields.size()];
        }

        @Override
        int readPresent(byte[] data, int opener, int end, VectorBuilder builder) {
            if (data[opener] != '{') {
                return misfit(data, opener, end);
            }
            RowVector.Builder row = (RowVector.Builder) builder;
            if (builders.length > 0 && builders[0] != row.field(0)) {
                Arrays.setAll(builders, row::field);
            }
            int after = object.read(data, opener, end, builders, row.size());
            row.endRow();
            return after;
        }
    }
}
