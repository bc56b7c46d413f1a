package io.sluice.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.Hash;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.hbase.key.Salt;
import java.math.BigDecimal;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Put;

/** A mapping that is drawn at random, and rows for it whose values crowd the edges of each encoding. */
final class RandomTable {
    /** In place of the value of a cell that does not decode. */
    static final Object BAD = "(does not decode)";

    private static final List<DataType> TYPES = Stream.of(
                    "VARCHAR",
                    "VARCHAR",
                    "VARCHAR",
                    "VARCHAR",
                    "VARBINARY",
                    "BOOLEAN",
                    "TINYINT",
                    "SMALLINT",
                    "INTEGER",
                    "INTEGER",
                    "BIGINT",
                    "BIGINT",
                    "REAL",
                    "DOUBLE",
                    "DECIMAL(30,3)",
                    "DATE",
                    "TIME",
                    "TIMESTAMP")
            .map(DataType::parse)
            .toList();
    private static final List<Encoding> ENCODINGS =
            List.of(Encoding.BINARY, Encoding.TEXT, Encoding.ORDERED, Encoding.PHOENIX);
    private static final List<String> LETTERS = List.of("a", "a", "b", "-", "~", " ", "\1", "é", "\uFFFD", "🙂");

    private final Random random;
    private final boolean phoenix;
    /** Of a cell that no column reads. Only a large one is worth a filter. */
    private final int spareBytes;

    private final List<KeyPartMapping> key = new ArrayList<>();
    /** A cell needs a part of what a key part states. */
    private final List<KeyPartMapping> cells = new ArrayList<>();

    private Salt salt;
    private Hash hash;

    final Map<Binary, Put> puts = new HashMap<>();
    final Map<Binary, List<Object>> rows = new HashMap<>();

    RandomTable(Random random, long version) throws Exception {
        this.random = random;
        this.phoenix = random.nextInt(3) == 0;
        this.spareBytes = random.nextBoolean() ? 1 : 1100;
        int parts = 1 + random.nextInt(3);
        while (key.size() < parts) {
            key.add(field("k" + key.size(), true, key.size() == parts - 1));
        }
        while (cells.size() < 3) {
            cells.add(field("c" + cells.size(), false, true));
        }
        int prefix = random.nextInt(7);
        if (prefix == 0 || (phoenix && prefix == 1)) {
            salt = phoenix ? new Salt(5, Salt.Function.PHOENIX, null, null) : new Salt(12, null, 2, "_");
        } else if (prefix == 1) {
            List<String> inputs = key.get(0).descending() || random.nextBoolean() ? List.of() : List.of("k0");
            hash = new Hash(Hash.Function.MD5, 1 + random.nextInt(3), random.nextBoolean(), inputs, null);
        }
        List<List<Object>> choices = key.stream()
                .map(part -> Stream.generate(() -> value(part))
                        .limit(List.of(80, 14, 7).get(parts - 1))
                        .toList())
                .toList();
        for (int row = 0; row < 120; row++) {
            addRow(choices.stream().map(this::pick).toList(), version);
        }
    }

    TableMapping mapping(String table) {
        List<ColumnMapping> columns = cells.stream()
                .map(cell -> new ColumnMapping(
                        cell.name(), cellName(cell), null, cell.type(), cell.encoding(), cell.length(), null, null))
                .toList();
        return new TableMapping(table, key, salt, hash, columns);
    }

    List<String> names() {
        return Stream.concat(key.stream(), cells.stream())
                .map(KeyPartMapping::name)
                .toList();
    }

    private static String cellName(KeyPartMapping cell) {
        return List.of("d:q", "d:qq", "e:q").get(cell.name().charAt(1) - '0');
    }

    private KeyPartMapping field(String name, boolean inKey, boolean last) {
        DataType type = pick(TYPES);
        Kind kind = type.kind();
        Encoding encoding = inKey && phoenix ? Encoding.PHOENIX : pick(ENCODINGS.subList(0, inKey ? 3 : 4));
        if ((encoding == Encoding.ORDERED && kind == Kind.BOOLEAN)
                || (encoding == Encoding.TEXT && kind == Kind.VARBINARY)
                || (encoding == Encoding.BINARY && kind == Kind.DECIMAL && !last)) {
            return field(name, inKey, last);
        }
        Integer length = null;
        if (encoding == Encoding.PHOENIX
                && (kind == Kind.VARCHAR || kind == Kind.TIMESTAMP)
                && random.nextInt(3) == 0) {
            length = kind == Kind.VARCHAR ? 4 : 8;
        } else if (inKey && kind == Kind.VARBINARY && encoding != Encoding.ORDERED && !last) {
            length = 2;
        } else if (inKey && encoding == Encoding.TEXT && type.isInteger() && random.nextBoolean()) {
            length = 20;
        }
        boolean endsItself = length != null
                || encoding == Encoding.ORDERED
                || encoding == Encoding.PHOENIX
                || (encoding == Encoding.BINARY && kind != Kind.VARCHAR);
        String delimiter = !last && !endsItself ? pick(List.of("|", "\0", "#!")) : null;
        boolean descending = inKey
                && encoding != Encoding.TEXT
                && !(encoding == Encoding.PHOENIX && kind == Kind.BOOLEAN)
                && !(encoding == Encoding.PHOENIX && kind == Kind.VARBINARY && length == null)
                && !(delimiter != null && delimiter.equals("|"))
                && random.nextInt(3) == 0;
        return new KeyPartMapping(name, type, encoding, length, delimiter, descending);
    }

    private Object value(KeyPartMapping field) {
        Kind kind = field.type().kind();
        boolean inPhoenix = field.encoding() == Encoding.PHOENIX;
        boolean nullable = field.encoding() == Encoding.ORDERED
                || (inPhoenix && field.length() == null && (kind == Kind.VARCHAR || kind == Kind.DECIMAL));
        if (nullable && random.nextInt(6) == 0) {
            return null;
        }
        return switch (kind) {
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> integer(field, Byte.MAX_VALUE);
            case SMALLINT -> integer(field, Short.MAX_VALUE);
            case INTEGER -> integer(field, Integer.MAX_VALUE);
            case BIGINT -> integer(field, Long.MAX_VALUE);
            case DATE -> (long) pick(List.of(-700_000, -2, -1, 0, 1, 19_000, 19_001));
            case TIME -> (long) pick(List.of(0, 1, 255, 256, 86_399_999));
            case TIMESTAMP -> pick(List.of(-1001L, -1L, 0L, 1L, 255L, 1_700_000_000_123L));
            case REAL, DOUBLE -> floating(field);
            case DECIMAL ->
                new BigDecimal(pick(List.of(
                                "0",
                                "1",
                                "-1",
                                "0.001",
                                "-0.05",
                                "0.1",
                                "10",
                                "100",
                                "-100",
                                "99.99",
                                "-1234.567",
                                "123456789012345678901234567.891")))
                        .setScale(3);
            case VARBINARY -> bytes(field.length() != null ? field.length() : random.nextInt(inPhoenix ? 1 : 0, 4));
            default -> text(field);
        };
    }

    private long integer(KeyPartMapping field, long largest) {
        long value = pick(List.of(-largest - 1, -100L, -2L, -1L, 0L, 1L, 2L, 9L, 10L, 13L, 100L, largest - 1, largest));
        return field.encoding() == Encoding.TEXT && field.length() != null && value < 0 ? ~value : value;
    }

    private double floating(KeyPartMapping field) {
        return field.encoding() != Encoding.TEXT && random.nextInt(4) == 0
                ? pick(List.of(Double.NaN, Double.longBitsToDouble(0xFFF8L << 48), 1 / 0.0, -1 / 0.0, -0.0))
                : pick(List.of(-1024.0, -1.5, -0.25, 0.0, 0.25, 1.5, 3.0, 1024.0));
    }

    private Binary bytes(int length) {
        byte[] bytes = new byte[length];
        for (int index = 0; index < length; index++) {
            bytes[index] = pick(List.of(0, 0, 1, 0x7F, 0x80, 0xFF, 0xFF)).byteValue();
        }
        return new Binary(bytes);
    }

    private String text(KeyPartMapping field) {
        boolean inPhoenix = field.encoding() == Encoding.PHOENIX;
        List<String> letters = field.length() == null ? LETTERS : LETTERS.subList(0, 7);
        String text = String.join(
                "",
                Stream.generate(() -> pick(letters)).limit(random.nextInt(4)).toList());
        if (field.length() != null) {
            text = text.replaceAll(" +\\z", "");
        }
        return inPhoenix && text.isEmpty() ? "a" : text;
    }

    private void addRow(List<Object> keyValues, long version) throws Exception {
        if (phoenix && keyValues.stream().allMatch(Objects::isNull)) {
            return;
        }
        byte[] rowKey = rowKey(keyValues);
        if (rowKey.length == 0) {
            return;
        }
        Put put = Tables.cell(new Put(rowKey, version), pick(List.of("d:a", "d:qqq", "e:z")), new byte[spareBytes]);
        List<Object> row = new ArrayList<>(keyValues);
        for (KeyPartMapping cell : cells) {
            int fate = random.nextInt(20);
            boolean canBeBad =
                    cell.type().kind() != Kind.VARBINARY && cell.type().kind() != Kind.DECIMAL;
            if (fate < 4) {
                row.add(null);
            } else if (fate == 4 && canBeBad) {
                row.add(BAD);
                Tables.cell(put, cellName(cell), new byte[] {
                    pick(List.of(0, 0x34, 0x61)).byteValue(), (byte) 0xC3, 0
                });
            } else {
                Object value = value(cell);
                row.add(value);
                Tables.cell(put, cellName(cell), Writers.write(cell, value, random));
            }
        }
        puts.put(new Binary(rowKey), put);
        rows.put(new Binary(rowKey), row);
    }

    private byte[] rowKey(List<Object> values) throws Exception {
        List<byte[]> fields = new ArrayList<>();
        byte[] rest = {};
        for (KeyPartMapping part : key) {
            Object value = values.get(fields.size());
            // A hash is of one spelling of a number.
            byte[] field = hash != null
                            && part.encoding() == Encoding.TEXT
                            && part.type().isInteger()
                            && part.length() == null
                    ? value.toString().getBytes(UTF_8)
                    : Writers.write(part, value, random);
            fields.add(field);
            rest = Bytes.concat(
                    rest, field, Objects.toString(part.delimiter(), "").getBytes(UTF_8));
        }
        if (phoenix) {
            return Writers.phoenixKey(key, salt == null ? null : salt.buckets(), fields);
        }
        if (salt != null) {
            return Bytes.concat(
                    "%02d_".formatted(random.nextInt(salt.buckets())).getBytes(UTF_8), rest);
        }
        if (hash == null) {
            return rest;
        }
        byte[] digest = MessageDigest.getInstance("MD5").digest(hash.of().isEmpty() ? rest : fields.get(0));
        byte[] written = hash.hex() ? HexFormat.of().formatHex(digest).getBytes(UTF_8) : digest;
        return Bytes.concat(Arrays.copyOf(written, hash.length()), rest);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
