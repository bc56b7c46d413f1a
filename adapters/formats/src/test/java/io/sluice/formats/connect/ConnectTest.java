package io.sluice.formats.connect;

import static io.sluice.formats.schema.Checks.columns;
import static io.sluice.formats.schema.Checks.declare;
import static io.sluice.formats.schema.Checks.read;
import static io.sluice.formats.schema.Checks.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.formats.Decoded;
import io.sluice.formats.Encoded;
import io.sluice.formats.Format;
import io.sluice.formats.schema.Checks;
import io.sluice.formats.schema.SchemaFormat;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records from Connect's own converter. */
class ConnectTest {
    private static final Schema MICROS =
            SchemaBuilder.int64().name("io.debezium.time.MicroTimestamp").build();
    private static final Schema ROW = SchemaBuilder.struct()
            .optional()
            .field("id", Schema.INT32_SCHEMA)
            .field(
                    "price",
                    Decimal.builder(2)
                            .parameter("connect.decimal.precision", "9")
                            .build())
            .build();

    private static byte[] write(Schema schema, Object value, String decimals) {
        JsonConverter converter = new JsonConverter();
        converter.configure(Map.of("decimal.format", decimals), false);
        return converter.fromConnectData("topic", schema, value);
    }

    private static byte[] write(Struct value) {
        return write(value.schema(), value, "BASE64");
    }

    private static Format format(List<Column> declared, boolean asChanges, byte[]... records) {
        assertThat(List.of(records)).allMatch(ConnectFraming::isWrapped);
        return new SchemaFormat(new ConnectFraming(), declared, asChanges).learn(List.of(records));
    }

    private static Date at(long millis) {
        return Date.from(Instant.ofEpochMilli(millis));
    }

    private static Struct row(int id, String price) {
        return new Struct(ROW).put("id", id).put("price", new BigDecimal(price));
    }

    @Test
    void writesWhatTheConverterWrites() {
        Schema schema = SchemaBuilder.struct()
                .field("row", ROW)
                .field("at", MICROS)
                .field("unit", SchemaBuilder.string().defaultValue("kg").build())
                .field("pairs", SchemaBuilder.map(Schema.INT8_SCHEMA, Schema.OPTIONAL_FLOAT32_SCHEMA))
                .field(
                        "names",
                        SchemaBuilder.map(
                                Schema.STRING_SCHEMA,
                                SchemaBuilder.array(Schema.BYTES_SCHEMA).build()))
                .build();
        byte[] record = write(new Struct(schema)
                .put("row", row(1, "-2.50"))
                .put("at", 5000L)
                .put("pairs", Map.of((byte) 1, 0.1f))
                .put("names", Map.of("é", List.of(new byte[] {1}))));
        Format format = format(List.of(), false, record);
        List<Object> row = Checks.read(format, record).rows().get(0);
        assertThat(Encoded.assertReadsBack(format, row)).isEqualTo(record);
        assertThat(Encoded.named(format, "row", row.get(0), "at", 5L, "pairs", row.get(3), "names", row.get(4)))
                .isEqualTo(record);
        Encoded.assertRefused(format, "'at': the schema requires a value", "row", null);
        Encoded.assertRefused(format, "'row.id': the schema does not allow NULL", "row", Arrays.asList(null, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"BASE64", "NUMERIC"})
    void readsLogicalTypesTogetherAndOneByOne(String decimals) {
        Schema variable = SchemaBuilder.struct()
                .name("io.debezium.data.VariableScaleDecimal")
                .field("scale", Schema.INT32_SCHEMA)
                .field("value", Schema.BYTES_SCHEMA);
        Schema schema = SchemaBuilder.struct()
                .field("amount", Decimal.schema(2))
                .field("day", org.apache.kafka.connect.data.Date.SCHEMA)
                .field("time", Time.SCHEMA)
                .field("seen", Timestamp.SCHEMA)
                .field("fine", MICROS)
                .field("zoned", SchemaBuilder.string().name("io.debezium.time.ZonedTimestamp"))
                .field("ratio", variable)
                .field("odd", Schema.FLOAT64_SCHEMA)
                .field("raw", Schema.BYTES_SCHEMA)
                .field("none", Schema.OPTIONAL_INT8_SCHEMA)
                .field("lines", SchemaBuilder.array(ROW))
                .field("names", SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA));
        Struct value = new Struct(schema)
                .put("amount", new BigDecimal("-12345678901234567.80"))
                .put("day", at(-86_400_000))
                .put("time", at(1500))
                .put("seen", at(1_700_000_000_123L))
                .put("fine", -1L)
                .put("zoned", "1970-01-01T02:00:01.234567+02:00")
                .put("ratio", new Struct(variable).put("scale", 3).put("value", new byte[] {5}))
                .put("odd", Double.NaN)
                .put("raw", new byte[] {-1})
                .put("lines", List.of(row(1, "0.10")))
                .put("names", Map.of(7, "杭"));
        byte[] record = write(schema, value, decimals);
        Format format = format(List.of(), false, record);
        assertThat(columns(format))
                .isEqualTo(
                        "amount DECIMAL(64,2), day DATE, time TIME, seen TIMESTAMP, fine TIMESTAMP, zoned TIMESTAMP, "
                                + "ratio VARCHAR, odd DOUBLE, raw VARBINARY, none TINYINT, "
                                + "lines ROW(id INTEGER, price DECIMAL(9,2)) ARRAY, names MAP<INTEGER, VARCHAR>");
        String row =
                "[-12345678901234567.80, -1, 1500, 1700000000123, -1, 1234, 0.005, NaN, ff, null, [[1, 0.10]], {7=杭}]";
        assertThat(rows(format, record, record)).isEqualTo("[" + row + ", " + row + "]");
        assertThat(format.columns().stream()
                        .map(column -> Decoded.of(format, List.of(column), List.of(record))
                                .rows()
                                .get(0)
                                .get(0))
                        .toList())
                .hasToString(row);
        assertThat(rows(format(declare("fine BIGINT, zoned VARCHAR"), false, record), record))
                .isEqualTo("[[-1, 1970-01-01T02:00:01.234567+02:00]]");
        for (int seed = 0; seed < 50; seed++) {
            Checks.assertSurvivesDamage(format, record, new Random(seed));
        }
    }

    @Test
    void readsChangeEventsWithTheirLogicalTypes() {
        Schema event =
                SchemaBuilder.struct().field("before", ROW).field("after", ROW).field("op", Schema.STRING_SCHEMA);
        byte[] created = write(new Struct(event).put("after", row(1, "9.99")).put("op", "c"));
        byte[] deleted = write(new Struct(event).put("before", row(1, "-0.50")).put("op", "d"));
        byte[] truncated = write(new Struct(event).put("op", "t"));
        Format format = format(List.of(), true, created);
        assertThat(columns(format)).isEqualTo("id INTEGER, price DECIMAL(9,2), _op VARCHAR");
        assertThat(rows(format, created, deleted, truncated))
                .isEqualTo("[[1, 9.99, c], [1, -0.50, d], [null, null, t]]");
    }

    @Test
    void readsOtherSpellingsOfTheWrapperAndRefusesOtherJson() {
        Format format = format(List.of(), false, write(Schema.INT64_SCHEMA, 5L, "BASE64"));
        Decoded decoded = read(
                format,
                Decoded.bytes(
                                "{\"schema\":{\"type\":\"int64\"},\"payload\":6}",
                                " { \"payload\" : 7 , \"schema\" : {\"type\": \"int64\"} }\n",
                                "{\"schema\":null,\"payload\":null}",
                                "null",
                                "",
                                "{\"value\":1}",
                                "{\"schema\":{\"type\":\"int64\"},\"payload\":\"8\"}")
                        .toArray(byte[][]::new));
        assertThat(decoded.rows()).hasToString("[[6], [7], [null], [null], [null], [null], [null]]");
        assertThat(decoded.reasons().subList(0, 5)).containsOnlyNulls();
        assertThat(decoded.reasons().get(5)).contains("not Kafka Connect's JSON");
        assertThat(decoded.reasons().get(6)).contains("not of the type");
        assertThat(Decoded.bytes("{\"schema\":\"v1\",\"payload\":{}}", "{\"schema\":{},\"payload\":1}", "text"))
                .noneMatch(ConnectFraming::isWrapped);
    }
}
