package io.sluice.formats.avro;

import static io.sluice.formats.schema.Checks.columns;
import static io.sluice.formats.schema.Checks.declare;
import static io.sluice.formats.schema.Checks.hex;
import static io.sluice.formats.schema.Checks.read;
import static io.sluice.formats.schema.Checks.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.formats.Decoded;
import io.sluice.formats.Format;
import io.sluice.formats.schema.SchemaFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroTest {
    private static final String LIST = "{'name':'n','type':'int'},{'name':'next','type':['null','R']}";

    private static Format format(String fields, List<Column> declared) {
        String schema = "{'type':'record','name':'R','fields':[" + fields + "]}";
        return new SchemaFormat(new AvroFraming(1, schema.replace('\'', '"'), List.of()), declared, false);
    }

    private static Format format(String fields) {
        return format(fields, List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'type':'int','logicalType':'date' | 01 | DATE | -1 | 1969-12-31
            'type':'int','logicalType':'time-millis' | d20f | TIME | 1001 | 00:00:01.001
            'type':'long','logicalType':'time-micros' | d20f | TIME | 1 | 00:00:00.001001
            'type':'long','logicalType':'timestamp-micros' | 01 | TIMESTAMP | -1 | 1969-12-31T23:59:59.999999Z
            'type':'long','logicalType':'local-timestamp-nanos' | 02 | TIMESTAMP | 0 | 1970-01-01T00:00:00.000000001
            'type':'long','connect.name':'io.debezium.time.MicroTimestamp' | d20f | TIMESTAMP | 1 | 1970-01-01T00:00:00.001001
            'type':'long','logicalType':'unheard-of' | 02 | BIGINT | 1 | 1
            'type':'fixed','name':'F','size':2,'logicalType':'decimal','precision':4,'scale':2 | fb2e | DECIMAL(4,2) | -12.34 | -12.34
            'type':'bytes','logicalType':'big-decimal' | 08 04fb2e 06 | VARCHAR | -1.234 | -1.234
            'type':'fixed','name':'F','size':16,'logicalType':'uuid' | 000102030405060708090a0b0c0d0eff | VARCHAR | 00010203-0405-0607-0809-0a0b0c0d0eff | 00010203-0405-0607-0809-0a0b0c0d0eff
            'type':'fixed','name':'F','size':12,'logicalType':'duration' | 010000000200000003000000 | VARCHAR | P1M2DT0.003S | P1M2DT0.003S
            'type':'record','name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}] | 02 04fb2e | VARCHAR | -123.4 | -123.4
            'type':'map','values':'int' | 04 0261 02 0261 04 00 | MAP<VARCHAR, INTEGER> | {a=2} | {"a":1,"a":2}
            'type':'record','name':'Empty','fields':[] | | VARCHAR | {} | {}
            """)
    void givesLogicalTypesTheirMeaning(String type, String bytes, String sqlType, String value, String text) {
        String fields = "{'name':'v','type':{" + type + "}},{'name':'end','type':'boolean'}";
        byte[] record = hex((bytes == null ? "" : bytes) + "01");
        assertThat(columns(format(fields))).isEqualTo("v " + sqlType + ", end BOOLEAN");
        assertThat(rows(format(fields), record)).isEqualTo("[[" + value + ", true]]");
        assertThat(rows(format(fields, declare("v VARCHAR")), record)).isEqualTo("[[" + text + "]]");
    }

    @Test
    void saysThatATimeIsFinerAndKeepsItsDigitsAsBigint() {
        String fields = "{'name':'t','type':{'type':'long','logicalType':'timestamp-micros'}}";
        assertThat(format(fields).columns().get(0).remarks()).contains("finer", "BIGINT");
        assertThat(rows(format(fields, declare("t BIGINT")), hex("d20f"))).isEqualTo("[[1001]]");
    }

    @Test
    void endsARecursiveSchemaInJson() {
        assertThat(columns(format(LIST))).isEqualTo("n INTEGER, next VARCHAR");
        assertThat(rows(format(LIST), hex("02 02 04 02 06 00")))
                .isEqualTo("[[1, {\"n\":2,\"next\":{\"n\":3,\"next\":null}}]]");
    }

    @Test
    void losesOnlyTheFieldThatDoesNotFit() {
        Format format = format(
                "{'name':'a','type':'long'},{'name':'s','type':'string'},{'name':'b','type':'int'}",
                declare("a TINYINT, s VARCHAR, b DECIMAL(5,2)"));
        Decoded decoded = read(format, hex("d20f 0261 04"), hex("02 02ff 04"));
        assertThat(decoded.rows()).hasToString("[[null, a, 2.00], [1, null, 2.00]]");
        assertThat(decoded.reasons())
                .containsExactly(
                        "field 'a': it holds a value of BIGINT that does not fit TINYINT",
                        "field 's': it holds text that is not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'string' | feffffff0f 61 | past the end
            'string' | 01 | past the end
            'long' | ffffffffffffffffffffff | longer than 64 bits
            'long' | 02 02 | bytes follow
            ['null','int'] | 04 | branch
            {'type':'array','items':'null'} | feffffffffffffff7f 00 | more items
            {'type':'array','items':'null'} | ffffffffffffffffff01 00 00 | more items
            {'type':'map','values':'int'} | feffffff0f | more items
            'R' | 00 | deeper than the limit
            """)
    void refusesHostileRecordsWhetherOrNotTheFieldIsWanted(String type, String bytes, String reason) {
        Format format = format("{'name':'v','type':" + type + "}");
        assertThat(read(format, hex(bytes)).reasons().get(0)).contains(reason);
        assertThat(Decoded.of(format, List.of(), List.of(hex(bytes))).reasons().get(0))
                .contains(reason);
    }

    @Test
    void limitsDepth() {
        assertThat(read(format(LIST), hex("0202".repeat(400) + "0200"), hex("0202".repeat(200_000) + "0200"))
                        .reasons())
                .containsExactly(null, "it is not Avro of its schema (its nesting is deeper than the limit of 500)");
    }

    @Test
    void boundsASchemaThatDoublesAtEachLevel() {
        String type = "{'type':'record','name':'L0','fields':[]}";
        for (int level = 1; level < 60; level++) {
            type = "{'type':'record','name':'L%d','fields':[{'name':'a','type':%s},{'name':'b','type':'L%d'}]}"
                    .formatted(level, type, level - 1);
        }
        assertThat(read(format("{'name':'v','type':" + type + "}"), hex("00"))
                        .reasons()
                        .get(0))
                .contains("more nested values");
    }
}
