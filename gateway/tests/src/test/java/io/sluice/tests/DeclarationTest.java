package io.sluice.tests;

import static io.sluice.sandbox.HBaseSandbox.row;
import static io.sluice.sandbox.KafkaSandbox.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.RegistrySandbox;
import io.sluice.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What SHOW CREATE TABLE prints gives the same table when it is pasted into a configuration file. */
class DeclarationTest {
    private static final String AVRO = """
            {"type":"record","name":"R","fields":[{"name":"n","type":"long"},{"name":"tags","type":{"type":"array","items":"string"}}]}""";
    private static final byte[] AVRO_RECORD = {14, 2, 2, 'x', 0};

    private final String name = Sandbox.uniqueName("pin");

    private static String kafka() {
        return "type: kafka\nbootstrap-servers: '" + KafkaSandbox.shared().bootstrapServers() + "'\n";
    }

    private static String hbase() {
        return "type: hbase\nzookeeper: '" + HBaseSandbox.shared().zookeeper() + "'\n";
    }

    private String roundTrip(String schema, String declaration) {
        return roundTrip(schema, "tables", declaration);
    }

    private String roundTrip(String schema, String section, String declaration) {
        try (LocalEngine before = engine(schema, section, declaration.isEmpty() ? "" : name + ": " + declaration)) {
            List<String> lines = before.rows("SHOW CREATE TABLE " + name);
            String yaml = String.join("\n", lines);
            try (LocalEngine after = engine(schema, section, yaml)) {
                for (String sql : List.of("DESCRIBE ", "SELECT * FROM ", "SHOW CREATE TABLE ")) {
                    assertThat(after.rows(sql + name)).as(yaml).isNotEmpty().isEqualTo(before.rows(sql + name));
                }
            }
            assertThat(lines).noneMatch(line -> line.contains("\n"));
            return yaml;
        }
    }

    private static LocalEngine engine(String schema, String section, String entries) {
        return new LocalEngine("schemas:\n  s:\n" + (schema + section + ":\n" + entries.indent(2)).indent(4));
    }

    private void produce(String key, String value) {
        KafkaSandbox.shared().createTopic(name, 1);
        KafkaSandbox.shared().produce(Stream.of(record(name, key, value)));
    }

    private void produce(byte[] key, byte[] value) {
        KafkaSandbox.shared().createTopic(name, 1);
        KafkaSandbox.shared().produce(Stream.of(new ProducerRecord<>(name, key, value)));
    }

    @Test
    void jsonWithAwkwardNames() {
        produce("{\"id\":1}", """
                {"n":1.50,"${HOME}":1,"$${X}":2,"it's: #":3,"null":4,"a\\n\\u0085\\"\\\\":5,"_offset":6,"杭州😀":7,
                 "o":{"a \\"${B}":[{"c":true}]},"m":{"1":2}}""");
        assertThat(roundTrip(kafka(), ""))
                .contains(
                        "format: json",
                        "{name: '$${HOME}', type: BIGINT}",
                        "key: {format: json, type: 'ROW(\"id\" BIGINT)'}");
    }

    @Test
    void jsonWithAFieldThatHasNoColumn() {
        produce("k", "{\"\":1,\"a\":2}");
        assertThat(roundTrip(kafka(), "")).doesNotContain("columns");
    }

    @Test
    void text() {
        produce("k", "a line");
        assertThat(roundTrip(kafka(), ""))
                .isEqualTo("%1$s:\n  topic: %1$s\n  format: text\n  key: {format: text}".formatted(name));
    }

    @Test
    void csvWithPromisesAndABinaryKey() {
        produce(Bytes.toBytes(7L), "a\t1,5".getBytes(UTF_8));
        assertThat(roundTrip(kafka(), """
                {format: csv, csv: {delimiter: "\\t", quote: "", decimal-mark: ","}, key: {format: binary, type: BIGINT},
                 max-timestamp-skew: 30d, partitioner: crc32, columns: [{name: a, type: VARCHAR}, {name: b, type: REAL}]}""")).contains("max-timestamp-skew: 30d", "partitioner: crc32");
    }

    @Test
    void avroFromARegistry() {
        try (RegistrySandbox registry = RegistrySandbox.start()) {
            byte[] framed =
                    RegistrySandbox.frame(registry.register(name, RegistrySandbox.Type.AVRO, AVRO), AVRO_RECORD);
            produce(framed, framed);
            String schema = kafka() + "schema-registry: {url: '" + registry.url() + "', token: secret}\n";
            assertThat(roundTrip(schema, ""))
                    .contains("{name: tags, type: 'VARCHAR ARRAY'}")
                    .doesNotContain("secret");
        }
    }

    @Test
    void avroFromAFile(@TempDir Path directory) throws Exception {
        produce(new byte[] {1}, AVRO_RECORD);
        Path file = Files.writeString(directory.resolve("r.avsc"), AVRO);
        assertThat(roundTrip(kafka(), "{schema-file: '" + file + "'}")).contains("r.avsc", "key: {format: bytes}");
    }

    @Test
    void theLatestRowsOfDebezium() {
        produce("1", "{\"op\":\"c\",\"after\":{\"id\":1,\"v\":\"old\"}}");
        KafkaSandbox.shared()
                .produce(Stream.of(record(name, "1", "{\"op\":\"u\",\"after\":{\"id\":1,\"v\":\"new\"}}")));
        assertThat(roundTrip(kafka(), "{mode: latest, envelope: debezium}"))
                .contains("mode: latest", "envelope: debezium", "{name: v, type: VARCHAR}");
    }

    @Test
    void aViewOfSeveralLines() {
        assertThat(roundTrip(kafka(), "views", "\"SELECT '$${X}' AS a -- it's\\n  FROM (VALUES 1)\""))
                .isEqualTo(name + ": |-\n  SELECT '$${X}' AS a -- it's\n    FROM (VALUES 1)");
    }

    @Test
    void aDiscoveredHBaseTable() {
        HBaseSandbox.shared().createTable(name, List.of("d", "e"), List.of());
        HBaseSandbox.shared()
                .put(
                        name,
                        Stream.of(row(
                                "a\0", "d:name", "Ada", "d:${X}", "1", "d:\\x41", "2", "d:rowkey", "\0", "e:\1", "3")));
        assertThat(roundTrip(hbase(), ""))
                .contains(
                        "{name: rowkey, type: VARBINARY}", "{name: name, cell: 'd:name', type: VARCHAR}", "family: e");
    }

    @Test
    void aMappedHBaseTable() {
        String stored = Sandbox.uniqueName("stored");
        HBaseSandbox.shared().createTable(stored, List.of("d"), List.of());
        HBaseSandbox.shared().put(stored, Stream.of(row("0c_a\0" + "07", "d:n", "12", "d:\1", "{\"x\":1}")));
        String columns = """
                key: [{name: host, type: VARCHAR, delimiter: "\\0"}, {name: day, type: INTEGER, encoding: text, length: 2}],
                columns: [{name: n, cell: "d:n", type: BIGINT, encoding: text}, {name: j, cell: 'd:\\x01', type: "ROW(x BIGINT)", encoding: json}]}""";
        assertThat(roundTrip(
                        hbase(),
                        "{table: " + stored
                                + ", hash: {function: md5, length: 2, hex: true, delimiter: _, of: [host]},\n"
                                + columns.indent(1)))
                .contains("table: " + stored, "encoding: text", "function: md5");
    }
}
