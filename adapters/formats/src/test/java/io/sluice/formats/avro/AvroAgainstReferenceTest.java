package io.sluice.formats.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.type.Binary;
import io.sluice.formats.Encoded;
import io.sluice.formats.Format;
import io.sluice.formats.schema.Checks;
import io.sluice.formats.schema.Framing;
import io.sluice.formats.schema.SchemaFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Random schemas and values, written by Avro's own encoder. */
class AvroAgainstReferenceTest {
    private record Value(Object datum, Object expected) {}

    private record Type(Schema schema, Supplier<Value> values) {}

    private final Random random = new Random(0);
    private int names;
    private long microsStep = 1;

    @Property(seed = "7", tries = 400)
    void readsWhatAvroWrites(@ForAll long seed) throws IOException {
        random.setSeed(seed);
        Type type = record(0);
        List<byte[]> records = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        for (int index = 0; index < 6; index++) {
            Value value = type.values.get();
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            // The blocking encoder splits lists into blocks that state their size.
            Encoder encoder = index % 2 == 0
                    ? EncoderFactory.get().binaryEncoder(bytes, null)
                    : new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(bytes, null);
            new GenericDatumWriter<>(type.schema).write(value.datum, encoder);
            encoder.flush();
            records.add(bytes.toByteArray());
            expected.add(value.expected);
        }
        Format format = new SchemaFormat(new AvroFraming(1, type.schema.toString(), List.of()), List.of(), false);
        Checks.assertReads(format, records, expected, random);
        Checks.assertSurvivesDamage(format, records.get(0), random);
    }

    @Property(seed = "8", tries = 300)
    void avroReadsWhatIsWritten(@ForAll long seed) throws IOException {
        random.setSeed(seed);
        // Whole milliseconds, which is all that a TIMESTAMP holds.
        microsStep = 1000;
        Type type = record(0);
        Value value = type.values.get();
        Framing framing = new AvroFraming(1, type.schema.toString(), List.of());
        byte[] record = Encoded.assertReadsBack(new SchemaFormat(framing, List.of(), false), (List<?>) value.expected);
        ByteArrayOutputStream reference = new ByteArrayOutputStream();
        new GenericDatumWriter<>(type.schema)
                .write(value.datum, EncoderFactory.get().directBinaryEncoder(reference, null));
        assertThat(read(type.schema, record)).isEqualTo(read(type.schema, reference.toByteArray()));
    }

    private static Object read(Schema schema, byte[] record) throws IOException {
        return new GenericDatumReader<>(schema).read(null, DecoderFactory.get().binaryDecoder(record, null));
    }

    private Type type(int depth) {
        return switch (random.nextInt(depth > 3 ? 10 : 15)) {
            case 0 -> plain(Schema.Type.BOOLEAN, random::nextBoolean);
            case 1 -> plain(Schema.Type.LONG, () -> random.nextLong() >> random.nextInt(64));
            case 2 -> plain(Schema.Type.DOUBLE, () -> Double.longBitsToDouble(random.nextLong()));
            case 3 -> plain(Schema.Type.STRING, () -> "aé杭🙂\"".repeat(random.nextInt(20)));
            case 4 ->
                new Type(Schema.create(Schema.Type.INT), () -> {
                    int value = random.nextInt() >> random.nextInt(32);
                    return new Value(value, (long) value);
                });
            case 5 ->
                new Type(Schema.create(Schema.Type.FLOAT), () -> {
                    float value = Float.intBitsToFloat(random.nextInt());
                    return new Value(value, (double) value);
                });
            case 6 -> {
                Schema fixed = Schema.createFixed("F" + names++, null, null, 3);
                yield new Type(fixed, () -> {
                    byte[] bytes = new byte[3];
                    random.nextBytes(bytes);
                    return new Value(new GenericData.Fixed(fixed, bytes), new Binary(bytes));
                });
            }
            case 7 -> {
                Schema symbols = Schema.createEnum("E" + names++, null, null, List.of("A", "B", "C"));
                yield new Type(symbols, () -> {
                    String symbol = symbols.getEnumSymbols().get(random.nextInt(3));
                    return new Value(new GenericData.EnumSymbol(symbols, symbol), symbol);
                });
            }
            case 8 ->
                new Type(LogicalTypes.decimal(38, 4).addToSchema(Schema.create(Schema.Type.BYTES)), () -> {
                    BigInteger digits = new BigInteger(random.nextInt(120), random);
                    BigInteger signed = random.nextBoolean() ? digits : digits.negate();
                    return new Value(ByteBuffer.wrap(signed.toByteArray()), new BigDecimal(signed, 4));
                });
            case 9 ->
                new Type(LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG)), () -> {
                    long micros = random.nextLong() / microsStep * microsStep;
                    return new Value(micros, Math.floorDiv(micros, 1000));
                });
            case 10 -> record(depth);
            case 11 -> {
                Type item = type(depth + 1);
                yield new Type(Schema.createArray(item.schema), () -> {
                    List<Value> items = Stream.generate(item.values)
                            .limit(random.nextInt(6))
                            .toList();
                    return new Value(
                            items.stream().map(Value::datum).toList(),
                            items.stream().map(Value::expected).toList());
                });
            }
            case 12 -> {
                Type item = type(depth + 1);
                yield new Type(Schema.createMap(item.schema), () -> {
                    Map<String, Object> datum = new HashMap<>();
                    Map<String, Object> expected = new HashMap<>();
                    for (int index = random.nextInt(4); index > 0; index--) {
                        Value value = item.values.get();
                        datum.put("é" + index, value.datum);
                        expected.put("é" + index, value.expected);
                    }
                    return new Value(datum, expected);
                });
            }
            default -> union(depth);
        };
    }

    private Type plain(Schema.Type type, Supplier<Object> values) {
        return new Type(Schema.create(type), () -> {
            Object value = values.get();
            return new Value(value, value);
        });
    }

    private Type union(int depth) {
        Map<String, Type> byName = new LinkedHashMap<>();
        Stream.generate(() -> type(depth + 1))
                .filter(type -> !type.schema.isUnion())
                .limit(1 + random.nextInt(3))
                .forEach(type -> byName.put(type.schema.getName(), type));
        List<Type> branches = List.copyOf(byName.values());
        List<Schema> schemas =
                new ArrayList<>(branches.stream().map(Type::schema).toList());
        schemas.add(random.nextInt(schemas.size() + 1), Schema.create(Schema.Type.NULL));
        return new Type(Schema.createUnion(schemas), () -> {
            int branch = random.nextInt(schemas.size());
            if (branch == branches.size()) {
                return new Value(null, null);
            }
            Value value = branches.get(branch).values.get();
            Object[] row = new Object[branches.size()];
            row[branch] = value.expected;
            return row.length == 1 ? value : new Value(value.datum, Arrays.asList(row));
        });
    }

    private Type record(int depth) {
        List<Type> fields = Stream.generate(() -> type(depth + 1))
                .limit(1 + random.nextInt(5))
                .toList();
        Schema schema = Schema.createRecord(
                "R" + names++,
                null,
                null,
                false,
                IntStream.range(0, fields.size())
                        .mapToObj(index -> new Schema.Field("f" + index, fields.get(index).schema))
                        .toList());
        return new Type(schema, () -> {
            GenericData.Record datum = new GenericData.Record(schema);
            List<Object> expected = new ArrayList<>();
            for (Type field : fields) {
                Value value = field.values.get();
                datum.put(expected.size(), value.datum);
                expected.add(value.expected);
            }
            return new Value(datum, expected);
        });
    }
}
