package io.sluice.tests;

import static io.sluice.sandbox.HBaseSandbox.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.RegistrySandbox;
import io.sluice.sandbox.Sandbox;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One record among many, which no sample has, never changes an answer in silence. */
class StrayRecordTest {
    private static final KafkaSandbox KAFKA = KafkaSandbox.shared();
    private static final int RECORDS = 5000;
    private static final int STRAY = 2345;

    private final String name = Sandbox.uniqueName("stray");
    private final RegistrySandbox registry = RegistrySandbox.start();
    private LocalEngine engine;

    @AfterEach
    void stop() {
        engine.close();
        registry.close();
    }

    private List<String> rows(String sql) {
        return engine.rows(sql.replace("#", name));
    }

    /** Each record is its own key too. */
    private void topic(byte[] usual, byte[] stray, String declaration) {
        KAFKA.createTopic(name, 1);
        KAFKA.produce(IntStream.range(0, RECORDS)
                .mapToObj(n -> n == STRAY ? stray : usual)
                .map(bytes -> new ProducerRecord<>(name, bytes, bytes)));
        engine = new LocalEngine(
                "schemas: {s: {type: kafka, bootstrap-servers: '%s', schema-registry: {url: '%s'}, tables: {%s: {%s}}}}"
                        .formatted(KAFKA.bootstrapServers(), registry.url(), name, declaration));
    }

    private void topic(String usual, String stray, String declaration) {
        topic(json(usual), json(stray), declaration);
    }

    private static byte[] json(String text) {
        return text.replace('\'', '"').getBytes(UTF_8);
    }

    private void assertWidens(String sql, String... rows) {
        assertThatThrownBy(() -> rows(sql)).hasMessageContainingAll("widened", "again");
        assertThat(rows(sql)).containsExactly(rows);
    }

    private void assertTwoGroups(String expression) {
        assertWidens("SELECT COUNT(*) FROM # t GROUP BY " + expression + " ORDER BY 1", "1", "4999");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            o     | {'o':{'a':1}}             | {'o':{'a':1,'hid':9}}                 |
            o     | {'o':{'a':1}}             | {'o':{'a':1,'':9}}                    |
            t.o.p | {'o':{'b':1,'p':{'a':1}}} | {'o':{'b':1,'p':{'hid':9,'a':1}}}     |
            o     | {'o':[{'a':1}]}           | {'o':[{'a':1,'hid':9}]}               |
            o     | {'o':{'1':{'a':1}}}       | {'o':{'1':{'a':1,'hid':9}}}           |
            _key  | {'a':1}                   | {'a':1,'hid':9}                       |
            _key  | {'a':1}                   | {'a':1,'':9}                          |
            _key  | {'o':{'a':1}}             | {'o':{'a':1,'hid':9}}                 |
            o     | {'op':'c','after':{'o':{'a':1}}} | {'op':'c','after':{'o':{'a':1,'hid':9}}} | envelope: debezium
            """)
    void aWholeRowNeverDropsAMember(String expression, String usual, String stray, String declaration) {
        topic(usual, stray, declaration == null ? "" : declaration);
        assertTwoGroups(expression);
    }

    @Test
    void someFieldsOfARowAreReadWhateverElseItHas() {
        topic("{'o':{'a':1,'b':2}}", "{'o':{'a':1,'b':2,'hid':9}}", "");
        assertThat(rows("SELECT SUM(t.o.a) FROM # t")).containsExactly("5000");
    }

    @Test
    void aDeclaredRowLeavesOtherMembersOut() {
        topic("{'o':{'a':1}}", "{'o':{'a':1,'A':9}}", "columns: [{name: o, type: ROW(a BIGINT)}]");
        assertThat(rows("SELECT COUNT(*) FROM # GROUP BY o")).containsExactly("5000");
        assertThat(rows("SHOW WARNINGS")).isEmpty();
    }

    private byte[] framed(RegistrySandbox.Type type, String schema, byte... payload) {
        return RegistrySandbox.frame(registry.register(name, type, schema.replace('\'', '"')), payload);
    }

    @ParameterizedTest
    @CsvSource({"AVRO,o", "AVRO,_key", "PROTOBUF,o", "PROTOBUF,_key", "JSON,o", "JSON,_key"})
    void aWholeRowNeverDropsAFieldOfANewSchema(RegistrySandbox.Type type, String expression) {
        String avro =
                "{'type':'record','name':'R','fields':[{'name':'o','type':{'type':'record','name':'O','fields':[{'name':'a','type':'int'}%s]}}]}";
        String proto = "syntax = 'proto3'; message R { O o = 1; } message O { int32 a = 1; %s }";
        switch (type) {
            case AVRO ->
                topic(
                        framed(type, avro.formatted(""), new byte[] {2}),
                        framed(type, avro.formatted(",{'name':'hid','type':'int'}"), new byte[] {2, 18}),
                        "");
            case PROTOBUF ->
                topic(
                        framed(type, proto.formatted(""), new byte[] {0, 10, 2, 8, 1}),
                        framed(type, proto.formatted("int32 hid = 2;"), new byte[] {0, 10, 4, 8, 1, 16, 9}),
                        "");
            default ->
                topic(
                        framed(type, "{'type':'object'}", json("{'o':{'a':1}}")),
                        framed(type, "{'type':'object'}", json("{'o':{'a':1,'hid':9}}")),
                        "");
        }
        assertTwoGroups(expression);
    }

    @Test
    void aKeyNeverDropsAFieldOfANewSchema() {
        String schema = "{'type':'record','name':'R','fields':[{'name':'a','type':'int'}%s]}";
        topic(
                framed(RegistrySandbox.Type.AVRO, schema.formatted(""), new byte[] {2}),
                framed(RegistrySandbox.Type.AVRO, schema.formatted(",{'name':'hid','type':'int'}"), new byte[] {2, 18}),
                "");
        assertTwoGroups("_key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            userid             | {'userId':1}             | {'userid':5}             | userId   | userid
            t.o.userid         | {'o':{'userId':1,'b':1}} | {'o':{'userid':5}}       | o.userId | o.userid
            a + LENGTH(msg)    | {'a':1}                  | {'a':1,'msg':'m'}        | msg      | _value
            a + partition      | {'a':1}                  | {'a':1,'Partition':7}    | Partition | _partition
            """)
    void aNameThatMayChangeItsMeaningWarnsFromTheFirstQueryOn(
            String expression, String usual, String stray, String one, String other) {
        topic(usual, stray, "");
        for (int run = 0; run < 2; run++) {
            rows("SELECT MAX(" + expression + ") FROM # t");
            assertThat(rows("SHOW WARNINGS")).singleElement().asString().contains(one, other);
        }
        rows("SELECT MAX(_offset) FROM #");
        assertThat(rows("SHOW WARNINGS")).isEmpty();
    }

    private void table(Put stray, String... cells) {
        HBaseSandbox.shared().createTable(name, List.of("d"), List.of());
        HBaseSandbox.shared()
                .put(
                        name,
                        IntStream.range(0, RECORDS)
                                .mapToObj(n -> n == STRAY ? stray : row("r%04d".formatted(n), cells)));
        engine = new LocalEngine(
                "schemas: {s: {type: hbase, zookeeper: '%s', tables: {mapped: {table: %s, columns: [{name: w, cell: 'd:v', type: VARCHAR}]}}}}"
                        .formatted(HBaseSandbox.shared().zookeeper(), name));
    }

    private static Put binaryCell() {
        return row("r" + STRAY, "d:x", "1").addColumn(new byte[] {'d'}, new byte[] {'v'}, new byte[] {-1});
    }

    @Test
    void aDiscoveredCellWidensAndAMappedOneDoesNot() {
        table(binaryCell(), "d:v", "text");
        assertWidens("SELECT COUNT(v) FROM #", "5000");
        assertWidens("SELECT COUNT(\"d:v\") FROM mapped", "5000");
        assertThatThrownBy(() -> rows("SELECT COUNT(w) FROM mapped"))
                .hasMessageContaining("Correct the table's mapping");
    }

    @Test
    void aDiscoveredFamilyWidens() {
        table(binaryCell(), "d:\1", "text");
        assertWidens("SELECT COUNT(d) FROM #", "5000");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"#", "TABLE(s.cells('#'))"})
    void aDiscoveredRowKeyWidens(String from) {
        table(
                new Put(new byte[] {'r', '2', '3', -1}).addColumn(new byte[] {'d'}, new byte[] {'v'}, new byte[] {'t'}),
                "d:v",
                "text");
        assertWidens("SELECT COUNT(DISTINCT rowkey) FROM " + from, "5000");
    }

    @Test
    void discoveredTwinsWarn() {
        table(row("r0000", "d:userid", "5"), "d:userId", "1");
        rows("SELECT COUNT(userid) FROM #");
        assertThat(rows("SHOW WARNINGS")).singleElement().asString().contains("\"userId\" and \"userid\"");
    }
}
