package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.Table;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.Constraint;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class ColumnsTest extends BrokerTestBase {
    private static final byte[] NOT_TEXT = {(byte) 0xFF, (byte) 0xFE};

    @Test
    void showsFieldsThenMetadataAndHidesTheRest() {
        create();
        ProducerRecord<byte[], byte[]> record = record(0, 1234, "k", "{\"a\":1,\"A\":\"x\"}");
        record.headers().add("h", new byte[] {1}).add("g", null).add("h", new byte[] {2});
        produce(record);
        Table table = table();
        assertThat(shown(table)).containsExactly("a", "A", "_partition", "_offset", "_timestamp", "_key");
        assertThat(table.columns()).contains(Column.ERROR);
        assertThat(rows(table, "a", "A", "_timestamp", "_key", "_headers", "partition", "offset", "timespan", "msg"))
                .isEqualTo("[[1, x, 1234, k, [[h, 01], [g, null], [h, 02]], 0, 0, 1234, {\"a\":1,\"A\":\"x\"}]]");
        assertThat(typeOf(table, "timespan")).isEqualTo("BIGINT");
    }

    @Test
    void aFieldNamedLikeMetadataStaysReachable() {
        create("{\"_offset\":70,\"Partition\":\"p\",\"offset\":80}");
        Table table = table();
        assertThat(rows(table, "_offset", "_offset_field", "Partition", "offset"))
                .isEqualTo("[[0, 70, p, 80]]");
        assertThat(table.columns()).extracting(Column::name).doesNotContain("partition");
        assertThat(rows(table, where("offset", 80L), "_offset")).isEqualTo("[[0]]");
        assertThat(rows(declared("{columns: [{name: _offset_field, type: INTEGER}]}"), "_offset_field"))
                .isEqualTo("[[70]]");
    }

    @Test
    void keepsEveryDigit() {
        create("{\"p\":0.10}", "{\"p\":0.2}", "{\"p\":0.05}", "{\"p\":12345678901234567.89}");
        for (Table table : List.of(table(), declared("{columns: [{name: p, type: 'DECIMAL(19,2)'}]}"))) {
            assertThat(rows(table, "p")).isEqualTo("[[0.10], [0.20], [0.05], [12345678901234567.89]]");
        }
    }

    @Test
    void aValueOutsideTheSampleFailsOneQueryAndWidensTheColumn() {
        String[] values = Collections.nCopies(10_001, "{\"v\":1}").toArray(String[]::new);
        values[5000] = "{\"v\":2.5}";
        create(values);
        KafkaSource source = source();
        assertThat(failure(ErrorCode.BAD_RECORD, () -> rows(table(source), "v")))
                .contains(topic, "partition 0, offset 5000", "field 'v'", "run the query again");
        assertThat(rows(table(source), where("_offset", 0L, 5000L), "v")).isEqualTo("[[1.0], [2.5]]");
    }

    @Test
    void marksRecordsThatCannotBeDecodedOnlyWhereThePayloadIsRead() {
        create("{\"n\":1}", "{\"n\":");
        produce(new ProducerRecord<>(topic, NOT_TEXT), record(0, 1, null, "{\"n\":4}"));
        Table table = table();
        assertThat(rows(table, "_offset")).isEqualTo("[[0], [1], [2], [3]]");
        assertThat(failure(ErrorCode.BAD_RECORD, () -> rows(table, "n")))
                .contains("offset 1", "not valid JSON", "on_bad_record");
        Batch batch =
                Scans.read(table, Scans.request(table, Constraint.ALL, "_offset", "n", "_value"), new TestContext());
        assertThat(batch.badRows()).extracting(BadRow::row).containsExactly(1, 2);
        assertThat(batch.badRows()).extracting(BadRow::columns).hasToString("[{1}, {1, 2}]");
    }

    @Test
    void anEmptyTopicIsAnEmptyTableUntilRecordsGiveItColumns() {
        kafka.createTopic(topic, 2);
        KafkaSource source = source();
        assertThat(shown(table(source))).startsWith("_value");
        assertThat(count(table(source))).isZero();
        produce(record(1, 1, "{\"id\":7}", "{\"a\":1}"));
        assertThat(rows(table(source), "a", "_key")).isEqualTo("[[1, [7]]]");
        produce(record(0, 1, null, "{\"b\":2}"));
        source.refreshTable(topic);
        assertThat(rows(table(source), "a", "b")).isEqualTo("[[null, 2], [1, null]]");
    }

    @Test
    void aScanOfEveryColumnReportsAFieldThatNoSampleHad() {
        String[] values = Collections.nCopies(5000, "{\"v\":1}").toArray(String[]::new);
        values[2500] = "{\"v\":1,\"rare\":true}";
        create(values);
        KafkaSource source = source();
        Table table = table(source);
        assertThat(table().columns()).isEqualTo(table.columns());
        TestContext context = new TestContext();
        Scans.rows(table, Scans.request(table, Constraint.ALL, shown(table).toArray(String[]::new)), context);
        assertThat(context.warnings()).singleElement().asString().contains("Run the query again");
        assertThat(rows(table(source), where("_offset", 2500L), "rare")).isEqualTo("[[true]]");
    }

    @Test
    void showsTextWhole() {
        create("héllo", "[{\"id\":1}]");
        assertThat(shown(table())).startsWith("_value", "_partition");
        assertThat(rows(table(), "_value")).isEqualTo("[[héllo], [[{\"id\":1}]]]");
        assertThat(shown(declared("{format: bytes}"))).startsWith("_value_bytes", "_partition");
    }

    @Test
    void oneLineOfJsonDoesNotTurnTextIntoBadRecords() {
        create(Collections.nCopies(20, "a line").toArray(String[]::new));
        KafkaSource source = source();
        Table text = table(source);
        kafka.produce(topic, "{\"n\":1}");
        source.refreshTable(topic);
        assertThat(table(source)).isSameAs(text);
    }

    @Test
    void neverGuessesThatBytesAreANumber() {
        create();
        produce(new ProducerRecord<>(topic, ByteBuffer.allocate(8).putLong(263).array(), NOT_TEXT));
        Table table = table();
        assertThat(shown(table)).startsWith("_value_bytes");
        assertThat(rows(table, "_key", "_value_bytes")).isEqualTo("[[0000000000000107, fffe]]");
        assertThat(rows(declared("{key: {format: binary, type: BIGINT}}"), "_key"))
                .isEqualTo("[[263]]");
        assertThat(failure(
                        ErrorCode.BAD_RECORD, () -> rows(declared("{key: {format: binary, type: INTEGER}}"), "_key")))
                .contains("in the key, it has 8 bytes");
    }

    @Test
    void aDetectedKeyGivesWayFromFieldsToTextToBytes() {
        create();
        produce(record(0, 1, "{\"id\":1}", "{}"));
        KafkaSource source = source();
        Table fields = table(source);
        assertThat(typeOf(fields, "_key")).isEqualTo("ROW(\"id\" BIGINT)");
        produce(record(0, 1, "plain", "{}"));
        assertThat(failure(ErrorCode.BAD_RECORD, () -> rows(fields, "_key"))).contains("widened");
        Table text = table(source);
        assertThat(rows(text, "_key")).isEqualTo("[[{\"id\":1}], [plain]]");
        produce(new ProducerRecord<>(topic, NOT_TEXT, bytes("{}")));
        assertThat(failure(ErrorCode.BAD_RECORD, () -> rows(text, "_key"))).contains("widened");
        assertThat(typeOf(table(source), "_key")).isEqualTo("VARBINARY");
    }

    @Test
    void readsDeclaredKeys() {
        create();
        produce(record(0, 1, "12", "{}"), record(0, 1, "{\"id\":\"3\"}", "{}"));
        assertThat(rows(declared("{key: {format: text, type: INTEGER}}"), where("_offset", 0L), "_key"))
                .isEqualTo("[[12]]");
        assertThat(rows(declared("{key: {format: json, type: ROW(id INTEGER)}}"), where("_offset", 1L), "_key"))
                .isEqualTo("[[[3]]]");
    }
}
