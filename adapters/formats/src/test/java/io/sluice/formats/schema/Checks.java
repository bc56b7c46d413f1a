package io.sluice.formats.schema;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoded;
import io.sluice.formats.Format;
import io.sluice.formats.RowFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** What the tests of the binary formats share. */
public final class Checks {
    private Checks() {}

    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    public static String columns(Format format) {
        return format.columns().stream()
                .map(column -> column.name() + " " + column.type().toString().replace("\"", ""))
                .collect(Collectors.joining(", "));
    }

    public static List<Column> declare(String columns) {
        return RowFormat.columnsOf(DataType.parse("ROW(" + columns + ")"));
    }

    public static Decoded read(Format format, byte[]... records) {
        return Decoded.of(format, format.columns(), List.of(records));
    }

    public static String rows(Format format, byte[]... records) {
        Decoded decoded = read(format, records);
        assertThat(decoded.reasons()).containsOnlyNulls();
        return decoded.rows().toString();
    }

    /** All the columns, and then a random part of them at every level, hold the expected values. */
    public static void assertReads(Format format, List<byte[]> records, List<Object> expected, Random random) {
        DataType whole = DataType.row(Typing.fieldsOf(format.columns()));
        for (DataType type : List.of(whole, prune(whole, random))) {
            Decoded decoded = Decoded.of(format, RowFormat.columnsOf(type), records);
            assertThat(decoded.reasons()).containsOnlyNulls();
            assertThat(decoded.rows())
                    .isEqualTo(expected.stream()
                            .map(row -> project(row, whole, type))
                            .toList());
        }
    }

    /** Damaged records throw nothing, give one row each, and leave the record after them as it is. */
    public static void assertSurvivesDamage(Format format, byte[] record, Random random) {
        List<byte[]> records = new ArrayList<>(List.of(record));
        for (int round = 0; round < 20 && record.length > 0; round++) {
            byte[] damaged = Arrays.copyOf(record, round % 4 == 0 ? 1 + random.nextInt(record.length) : record.length);
            for (int change = round % 3; change > 0; change--) {
                damaged[random.nextInt(damaged.length)] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
            }
            records.add(damaged);
            records.add(record);
        }
        List<List<Object>> rows = Decoded.of(format, format.columns(), records).rows();
        for (int index = 0; index < rows.size(); index += 2) {
            assertThat(rows.get(index)).isEqualTo(rows.get(0));
        }
    }

    private static DataType prune(DataType type, Random random) {
        List<DataType.Field> fields = new ArrayList<>();
        type.fields().forEach(field -> fields.add(new DataType.Field(field.name(), prune(field.type(), random))));
        if (type.kind() == DataType.Kind.ROW) {
            Collections.shuffle(fields, random);
            return DataType.row(fields.subList(0, 1 + random.nextInt(fields.size())));
        }
        return new DataType(type.kind(), type.precision(), type.scale(), fields);
    }

    private static Object project(Object value, DataType whole, DataType part) {
        if (value == null || !whole.isNested()) {
            return value;
        }
        if (value instanceof Map<?, ?> entries) {
            Map<Object, Object> projected = new HashMap<>();
            entries.forEach((key, item) -> projected.put(key, project(item, whole.fieldType(1), part.fieldType(1))));
            return projected;
        }
        List<?> items = (List<?>) value;
        if (whole.kind() == DataType.Kind.ARRAY) {
            return items.stream()
                    .map(item -> project(item, whole.fieldType(0), part.fieldType(0)))
                    .toList();
        }
        List<String> names = whole.fields().stream().map(DataType.Field::name).toList();
        return part.fields().stream()
                .map(field -> {
                    int index = names.indexOf(field.name());
                    return project(items.get(index), whole.fieldType(index), field.type());
                })
                .toList();
    }
}
