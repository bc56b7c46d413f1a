package io.sluice.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.hbase.key.KeyPartMapping;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Order;
import org.apache.hadoop.hbase.util.OrderedBytes;
import org.apache.hadoop.hbase.util.PositionedByteRange;
import org.apache.hadoop.hbase.util.SimplePositionedMutableByteRange;
import org.apache.phoenix.schema.PColumn;
import org.apache.phoenix.schema.PColumnImpl;
import org.apache.phoenix.schema.PName;
import org.apache.phoenix.schema.PNameFactory;
import org.apache.phoenix.schema.PTable;
import org.apache.phoenix.schema.PTableImpl;
import org.apache.phoenix.schema.PTableType;
import org.apache.phoenix.schema.SortOrder;
import org.apache.phoenix.schema.types.PDataType;

/** Writes values as applications do, with HBase's and Phoenix's own classes and none of the adapter's. */
final class Writers {
    private Writers() {}

    /** The bytes of a value, without its delimiter. */
    static byte[] write(KeyPartMapping field, Object value, Random random) {
        return switch (field.encoding()) {
            case BINARY -> field.descending() ? descending(field.type(), value) : binary(field.type(), value);
            case TEXT -> text(field, value, random).getBytes(UTF_8);
            case ORDERED -> ordered(field.type(), value, field.descending() ? Order.DESCENDING : Order.ASCENDING);
            case PHOENIX -> phoenix(field, value, random);
            case JSON, AVRO, PROTOBUF -> throw new IllegalArgumentException("A document is not a single value");
        };
    }

    private static long milliseconds(DataType type, Object value) {
        return type.kind() == Kind.DATE ? TimeUnit.DAYS.toMillis((Long) value) : (Long) value;
    }

    private static byte[] binary(DataType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> Bytes.toBytes((Boolean) value);
            case TINYINT -> new byte[] {((Long) value).byteValue()};
            case SMALLINT -> Bytes.toBytes(((Long) value).shortValue());
            case INTEGER -> Bytes.toBytes(((Long) value).intValue());
            case REAL -> Bytes.toBytes(((Double) value).floatValue());
            case DOUBLE -> Bytes.toBytes((Double) value);
            case DECIMAL -> Bytes.toBytes(((BigDecimal) value).stripTrailingZeros());
            case VARCHAR -> Bytes.toBytes((String) value);
            case VARBINARY -> ((Binary) value).bytes();
            default -> Bytes.toBytes(milliseconds(type, value));
        };
    }

    private static byte[] descending(DataType type, Object value) {
        return switch (type.kind()) {
            case TINYINT -> binary(type, Byte.MAX_VALUE - (Long) value);
            case SMALLINT -> binary(type, Short.MAX_VALUE - (Long) value);
            case INTEGER -> binary(type, Integer.MAX_VALUE - (Long) value);
            case BIGINT, DATE, TIME, TIMESTAMP -> Bytes.toBytes(Long.MAX_VALUE - milliseconds(type, value));
            default -> {
                byte[] bytes = binary(type, value).clone();
                Order.DESCENDING.apply(bytes);
                yield bytes;
            }
        };
    }

    private static String text(KeyPartMapping field, Object value, Random random) {
        if (field.type().isInteger()) {
            return field.length() == null
                    ? List.of("%d", "%d", "%d", "%+d", "%04d")
                            .get(random.nextInt(5))
                            .formatted(value)
                    : ("%0" + field.length() + "d").formatted(value);
        }
        return switch (field.type().kind()) {
            case DATE -> LocalDate.ofEpochDay((Long) value).toString();
            case TIME -> LocalTime.ofNanoOfDay((Long) value * 1_000_000).toString();
            case TIMESTAMP -> Instant.ofEpochMilli((Long) value).toString();
            default -> value.toString();
        };
    }

    private static byte[] ordered(DataType type, Object value, Order order) {
        PositionedByteRange target = new SimplePositionedMutableByteRange(100);
        int length = value == null
                ? OrderedBytes.encodeNull(target, order)
                : switch (type.kind()) {
                    case TINYINT -> OrderedBytes.encodeInt8(target, ((Long) value).byteValue(), order);
                    case SMALLINT -> OrderedBytes.encodeInt16(target, ((Long) value).shortValue(), order);
                    case INTEGER -> OrderedBytes.encodeInt32(target, ((Long) value).intValue(), order);
                    case REAL -> OrderedBytes.encodeFloat32(target, ((Double) value).floatValue(), order);
                    case DOUBLE -> OrderedBytes.encodeFloat64(target, (Double) value, order);
                    case DECIMAL -> OrderedBytes.encodeNumeric(target, (BigDecimal) value, order);
                    case VARCHAR -> OrderedBytes.encodeString(target, (String) value, order);
                    case VARBINARY -> OrderedBytes.encodeBlobVar(target, ((Binary) value).bytes(), order);
                    default -> OrderedBytes.encodeInt64(target, milliseconds(type, value), order);
                };
        return Arrays.copyOf(target.getBytes(), length);
    }

    private static PDataType<?> phoenixType(KeyPartMapping field) {
        return PDataType.fromSqlTypeName(
                switch (field.type().kind()) {
                    case REAL -> "FLOAT";
                    case VARCHAR -> field.length() == null ? "VARCHAR" : "CHAR";
                    case VARBINARY -> field.length() == null ? "VARBINARY" : "BINARY";
                    case TIMESTAMP -> field.length() == null ? "TIMESTAMP" : "DATE";
                    default -> field.type().kind().name();
                });
    }

    private static byte[] phoenix(KeyPartMapping field, Object value, Random random) {
        if (value == null) {
            return new byte[0];
        }
        Object converted =
                switch (field.type().kind()) {
                    case TINYINT -> ((Long) value).byteValue();
                    case SMALLINT -> ((Long) value).shortValue();
                    case INTEGER -> ((Long) value).intValue();
                    case REAL -> ((Double) value).floatValue();
                    case VARBINARY -> ((Binary) value).bytes().clone();
                    case DATE -> new Date(milliseconds(field.type(), value));
                    case TIME -> new Time((Long) value);
                    case TIMESTAMP ->
                        field.length() == null
                                ? Timestamp.from(
                                        Instant.ofEpochMilli((Long) value).plusNanos(random.nextInt(1_000_000)))
                                : new Date((Long) value);
                    default -> value;
                };
        PDataType<?> type = phoenixType(field);
        ImmutableBytesWritable bytes = new ImmutableBytesWritable(type.toBytes(converted, sortOrder(field)));
        type.pad(bytes, field.length(), sortOrder(field));
        return bytes.copyBytes();
    }

    private static SortOrder sortOrder(KeyPartMapping field) {
        return field.descending() ? SortOrder.DESC : SortOrder.ASC;
    }

    /** The key that Phoenix makes of these written values, with a salt if there are buckets. */
    static byte[] phoenixKey(List<KeyPartMapping> parts, Integer buckets, List<byte[]> values) throws SQLException {
        List<PColumn> columns = new ArrayList<>();
        List<byte[]> slots = new ArrayList<>(values);
        if (buckets != null) {
            slots.add(0, new byte[] {0});
        }
        for (KeyPartMapping part : parts) {
            PName name = PNameFactory.newName(part.name());
            int position = columns.size() + (buckets == null ? 0 : 1);
            PDataType<?> type = phoenixType(part);
            Integer length = type.getByteSize() == null ? part.length() : null;
            columns.add(new PColumnImpl(
                    name,
                    null,
                    type,
                    length,
                    null,
                    !type.isFixedWidth(),
                    position,
                    sortOrder(part),
                    null,
                    null,
                    false,
                    null,
                    false,
                    false,
                    name.getBytes(),
                    0));
        }
        PTable table = new PTableImpl.Builder()
                .setType(PTableType.TABLE)
                .setSchemaName(PName.EMPTY_NAME)
                .setTableName(PNameFactory.newName("T"))
                .setBucketNum(buckets)
                .setRowKeyOrderOptimizable(true)
                .setIndexes(List.of())
                .setPhysicalNames(List.of())
                .setColumns(columns)
                .build();
        ImmutableBytesWritable key = new ImmutableBytesWritable();
        table.newKey(key, slots.toArray(byte[][]::new));
        return key.copyBytes();
    }
}
