package io.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.Column;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.TextValues;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.Misfits;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the wanted fields of lines. An empty field is NULL, unless it is quoted text. */
final class CsvDecoder implements Decoder {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final Map<String, Double> NOT_FINITE =
            Map.of("NaN", Double.NaN, "Infinity", Double.POSITIVE_INFINITY, "-Infinity", Double.NEGATIVE_INFINITY);

    private final List<Column> wanted;
    private final int[] fields;
    private final byte[][] names;
    private final CsvDialect dialect;
    private final CsvLine line;
    private final byte[] nullText;
    private final boolean hasDecimalComma;
    private final TextValues values = new TextValues();
    private byte[] buffer = {};

    CsvDecoder(List<Column> all, List<Column> wanted, CsvDialect dialect) {
        List<String> order = all.stream().map(Column::name).toList();
        this.wanted = wanted;
        this.fields = wanted.stream().map(Column::name).mapToInt(order::indexOf).toArray();
        this.names = order.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        this.dialect = dialect;
        this.line = new CsvLine(all.size(), dialect);
        this.nullText = dialect.nullText().getBytes(UTF_8);
        this.hasDecimalComma = dialect.decimalMark().equals(",");
    }

    @Override
    public @Nullable Fault decode(byte[] data, int from, int to, VectorBuilder[] builders) {
        int row = Misfits.nextRow(builders);
        int marked = Math.min(to, from + BYTE_ORDER_MARK.length);
        int start = Arrays.equals(data, from, marked, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length) ? marked : from;
        int end = to;
        while (end > start && CsvLine.isLineBreak(data[end - 1])) {
            end--;
        }
        if (start == end) {
            Misfits.appendNulls(builders);
            return null;
        }
        try {
            split(data, start, end);
        } catch (BadData bad) {
            return Fault.ofRecord(builders, row, bad.reason());
        }
        Fault fault = null;
        for (int index = 0; index < fields.length; index++) {
            if (!append(data, fields[index], builders[index])) {
                Column column = wanted.get(index);
                fault = Misfits.add(fault, builders, index, row, column.name(), expectation(column.type()));
            }
        }
        return fault;
    }

    private void split(byte[] data, int start, int end) {
        int count = line.split(data, start, end);
        if (count != names.length) {
            throw new BadData(
                    "it has %d %s between '%s', but the table has %d columns. Check the delimiter and the quotes"
                            .formatted(
                                    count,
                                    count == 1 ? "field" : "fields",
                                    dialect.delimiter().replace("\t", "\\t"),
                                    names.length));
        }
        if (names.length > 1 && isHeader(data)) {
            throw new BadData("it is a header line, which names the columns");
        }
    }

    private boolean isHeader(byte[] data) {
        for (int field = 0; field < names.length; field++) {
            byte[] name = names[field];
            int start = line.starts[field];
            if (line.ends[field] - start != name.length) {
                return false;
            }
            for (int index = 0; index < name.length; index++) {
                if (Character.toLowerCase(data[start + index]) != Character.toLowerCase(name[index])) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean append(byte[] data, int field, VectorBuilder builder) {
        int start = line.starts[field];
        int end = line.ends[field];
        boolean isText = builder.type().kind() == Kind.VARCHAR;
        if (isText && line.quoted[field]) {
            byte[] text = room(end - start);
            return values.append(text, 0, line.unquote(data, field, text), builder);
        }
        while (!isText && start < end && data[start] == ' ') {
            start++;
        }
        while (!isText && start < end && data[end - 1] == ' ') {
            end--;
        }
        if ((start == end && !isText)
                || (end - start == nullText.length && Arrays.equals(data, start, end, nullText, 0, nullText.length))) {
            builder.appendNull();
            return true;
        }
        if (hasDecimalComma && isNumber(builder.type())) {
            // The two marks change places, so a point, which may group thousands here, makes no number.
            byte[] number = room(end - start);
            for (int index = 0; index < end - start; index++) {
                byte next = data[start + index];
                number[index] = next == ',' ? (byte) '.' : next == '.' ? (byte) ',' : next;
            }
            return values.append(number, 0, end - start, builder) || appendNotFinite(data, start, end, builder);
        }
        return values.append(data, start, end, builder) || appendNotFinite(data, start, end, builder);
    }

    private static boolean appendNotFinite(byte[] data, int start, int end, VectorBuilder builder) {
        Double value = NOT_FINITE.get(new String(data, start, end - start, UTF_8));
        if (value == null || !(builder instanceof DoubleVector.Builder doubles)) {
            return false;
        }
        doubles.append(value);
        return true;
    }

    private byte[] room(int length) {
        if (buffer.length < length) {
            buffer = new byte[Math.max(length, 2 * buffer.length)];
        }
        return buffer;
    }

    private static boolean isNumber(DataType type) {
        return type.isInteger()
                || type.kind() == Kind.DECIMAL
                || type.kind() == Kind.REAL
                || type.kind() == Kind.DOUBLE;
    }

    private String expectation(DataType type) {
        return switch (type.kind()) {
            case VARCHAR -> "it is not UTF-8 text";
            case VARBINARY -> "it is not Base64";
            case BOOLEAN -> "it is not true or false";
            case DATE -> "it is not a DATE written as 2024-12-31";
            case TIME -> "it is not a TIME written as 23:59:59";
            case TIMESTAMP -> "it is not a TIMESTAMP written as 2024-12-31 23:59:59, with or without an offset";
            default ->
                "it is not a number that fits %s, with the decimal-mark '%s' and no unit or grouping"
                        .formatted(type, dialect.decimalMark());
        };
    }
}
