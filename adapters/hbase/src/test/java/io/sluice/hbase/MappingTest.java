package io.sluice.hbase;

import static io.sluice.api.type.DataType.BIGINT;
import static io.sluice.api.type.DataType.INTEGER;
import static io.sluice.api.type.DataType.VARCHAR;
import static io.sluice.hbase.Tables.cell;
import static io.sluice.hbase.Tables.read;
import static io.sluice.hbase.Tables.where;
import static io.sluice.sandbox.HBaseSandbox.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.Hash;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.hbase.key.Salt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class MappingTest {
    private static final KeyPartMapping ID = KeyPartMapping.of("id", VARCHAR, null);

    @RegisterExtension
    final Tables tables = new Tables();

    @Test
    void readsNumbersOnlyInTheEncodingThatIsStated() {
        String name = Tables.create(Stream.of("5", "13", "1234")
                .map(text -> cell(row("r" + text, "d:txt", text), "d:raw", Bytes.toBytes(7))));
        Table right = tables.mapped(
                name,
                null,
                ColumnMapping.of("txt", "d:txt", INTEGER, Encoding.TEXT),
                ColumnMapping.of("raw", "d:raw", INTEGER, Encoding.BINARY));
        assertThat(Scans.rows(right, "txt", "raw"))
                .containsExactlyInAnyOrder(List.of(5L, 7L), List.of(13L, 7L), List.of(1234L, 7L));
        ScanRequest above = Scans.request(right, Constraint.ALL.and("txt", ValueSet.above(9L, false)), "txt");
        assertThat(Scans.matching(Scans.rows(right, above, new TestContext()), above))
                .containsExactlyInAnyOrder(List.of(13L), List.of(1234L));

        Table wrong = tables.mapped(name, null, ColumnMapping.of("txt", "d:txt", INTEGER, Encoding.BINARY));
        for (Constraint constraint : List.of(Constraint.ALL, where("txt", 7L))) {
            assertThatThrownBy(() -> read(wrong, constraint, "txt"))
                    .hasMessageStartingWith(
                            "In row 'r13' of hbase.mapped, the cell d:txt does not fit txt (INTEGER): it has 2 bytes, not 4.");
        }
    }

    @Test
    void aBadCellOrKeyLeavesTheRestOfItsRow() {
        String name = Tables.create(Stream.of(
                row("1|a", "d:name", "Ada", "e:x", "1", "e:y", "two"), row("nodelimiter", "d:name", "Bo", "e:x", "3")));
        Table table = tables.mapped(
                name,
                List.of(new KeyPartMapping("n", INTEGER, Encoding.TEXT, null, "|", false), ID),
                ColumnMapping.of("name", "d:name", VARCHAR, null),
                new ColumnMapping("counts", null, "e", DataType.map(VARCHAR, BIGINT), Encoding.TEXT, null, null, null));

        Batch batch = Scans.read(table, Scans.request(table, Constraint.ALL, "n", "name", "counts"), new TestContext());
        assertThat(Scans.rows(batch))
                .containsExactly(Arrays.asList(1L, "Ada", null), Arrays.asList(null, "Bo", Map.of("x", 3L)));
        assertThat(batch.badRows()).map(bad -> bad.columns().toString()).containsExactly("{2}", "{0}");
        assertThat(batch.badRow(0).reason()).contains("e:y", "3 bytes").doesNotContain("two");
        assertThat(batch.badRow(1).failure().get()).hasMessageContainingAll("'nodelimiter'", "11 bytes", "'n'");
        assertThat(Scans.rows(table, "name")).hasSize(2);
    }

    @Test
    void readsAllOrSomeFieldsOfAJsonDocument() {
        String name = Tables.create(Stream.of(
                row("a", "d:doc", "{\"city\":\"Zürich\",\"zip\":8001,\"more\":[1]}"),
                row("b", "d:doc", "{\"city\":"),
                row("c", "d:doc", "{\"zip\":7}")));
        DataType type = DataType.parse("ROW(city VARCHAR, zip INTEGER)");
        Table table = tables.mapped(name, null, ColumnMapping.of("address", "d:doc", type, Encoding.JSON));

        Batch all = Scans.read(table, Scans.request(table, Constraint.ALL, "address"), new TestContext());
        assertThat(Scans.rows(all))
                .map(row -> row.get(0))
                .containsExactly(List.of("Zürich", 8001L), null, Arrays.asList(null, 7L));
        assertThat(all.badRows())
                .singleElement()
                .satisfies(bad -> assertThat(bad.failure().get()).hasMessageContainingAll("'b'", "d:doc", "8 bytes"));

        Column zip = Scans.column(table, "address").withType(DataType.parse("ROW(zip INTEGER)"));
        assertThat(Scans.rows(table, ScanRequest.of(List.of(zip), where("rowkey", "a")), new TestContext()))
                .containsExactly(List.of(List.of(8001L)));
    }

    @Test
    void readsAvroAndProtobufDocumentsByTheirSchemaFiles(@TempDir Path directory) throws IOException {
        Path avro = Files.writeString(directory.resolve("stop.avsc"), """
                {"type":"record","name":"Stop","fields":[{"name":"name","type":"string"},{"name":"n","type":"int"}]}""");
        Path number = Files.writeString(directory.resolve("number.txt"), "\"long\"");
        Path proto = Files.writeString(directory.resolve("stop.proto"), """
                syntax = "proto3"; message Other { int32 x = 1; } message Stop { string name = 1; int32 n = 2; }""");
        Put good = cell(new Put(Bytes.toBytes("a")), "d:avro", Bytes.fromHex("0468690e"));
        cell(cell(good, "d:proto", Bytes.fromHex("0a0268691007")), "e:x", Bytes.fromHex("0e"));
        Put bad = cell(new Put(Bytes.toBytes("b")), "d:avro", Bytes.fromHex("0468"));
        cell(cell(bad, "d:proto", Bytes.fromHex("0a0568")), "e:x", Bytes.fromHex("80"));
        Table table = tables.mapped(
                Tables.create(Stream.of(good, bad, row("c", "d:proto", ""))),
                null,
                new ColumnMapping("avro", "d:avro", null, null, null, null, avro, null),
                new ColumnMapping("some", "d:avro", null, DataType.parse("ROW(n BIGINT)"), null, null, avro, null),
                new ColumnMapping("proto", "d:proto", null, null, null, null, proto, "Stop"),
                new ColumnMapping("numbers", null, "e", null, Encoding.AVRO, null, number, null));

        ScanRequest request = Scans.request(table, Constraint.ALL, "avro", "some", "proto", "numbers");
        Batch batch = Scans.read(table, request, new TestContext());
        assertThat(Scans.rows(batch))
                .containsExactly(
                        List.of(List.of("hi", 7L), List.of(7L), List.of("hi", 7L), Map.of("x", 7L)),
                        Arrays.asList(null, null, null, null),
                        Arrays.asList(null, null, List.of("", 0L), null));
        assertThat(batch.badRows())
                .singleElement()
                .satisfies(row -> assertThat(row.failure().get()).hasMessageContainingAll("'b'", "d:avro", "2 bytes"));

        assertRefused("schema-file", () -> ColumnMapping.of("a", "d:a", VARCHAR, Encoding.AVRO));
        assertRefused("give a ROW", () -> new ColumnMapping("a", "d:a", null, INTEGER, null, null, avro, null));
        assertRefused("no such file", () -> new ColumnMapping("a", "d:a", null, null, null, null, directory, null));
    }

    @Test
    void findsEverySpellingOfANumberInAKey() {
        String name = Tables.create(Stream.of("7", "007", "+7", "70", "-7").map(key -> row(key, "d:key", key)));
        Table table = tables.mapped(
                name,
                List.of(KeyPartMapping.of("id", INTEGER, Encoding.TEXT)),
                ColumnMapping.of("key", "d:key", VARCHAR, null));
        assertThat(read(table, where("id", 7L), "key"))
                .containsExactlyInAnyOrder(List.of("7"), List.of("007"), List.of("+7"));
    }

    @Test
    void readsAQualifierThatIsNotText() {
        Put row = new Put(Bytes.toBytes("a"))
                .addColumn(Bytes.toBytes("d"), new byte[] {(byte) 0x80, 0x0B}, Bytes.toBytes("Ada"));
        Table table = tables.mapped(
                Tables.create(Stream.of(row)), null, ColumnMapping.of("name", "d:\\x80\\x0B", VARCHAR, null));
        assertThat(Scans.rows(table, "name")).containsExactly(List.of("Ada"));
    }

    @Test
    void checkNamesEachMappingThatDoesNotFit() {
        String name = Tables.create(Stream.of(row("abcd", "d:n", "1")));
        Hash hash = new Hash(Hash.Function.MD5, 2, true, null, null);
        List<ColumnMapping> elsewhere = List.of(ColumnMapping.of("n", "x:n", VARCHAR, null));
        List<String> problems = tables.source(Map.of(
                        "good", new TableMapping(name, List.of(ID), null, null, null),
                        "hashed", new TableMapping(name, List.of(ID), null, hash, null),
                        "family", new TableMapping(name, null, null, null, elsewhere),
                        "absent", new TableMapping(name + "_not", null, null, null, null)))
                .check();
        assertThat(problems)
                .satisfiesExactlyInAnyOrder(
                        problem -> assertThat(problem).contains("hbase.hashed", "salt or hash"),
                        problem -> assertThat(problem).contains("hbase.family", "'x'", "[d, e]"),
                        problem -> assertThat(problem).contains(name + "_not", "does not exist"));
    }

    @Test
    void refusesAMappingThatCannotBeRead() {
        assertRefused("'age': INTEGER needs an encoding", () -> ColumnMapping.of("age", "d:age", INTEGER, null));
        assertRefused("family:qualifier", () -> ColumnMapping.of("name", "name", VARCHAR, null));
        assertRefused("needs a MAP", () -> new ColumnMapping("tags", null, "d", VARCHAR, null, null, null, null));
        assertRefused(
                "a length is only for", () -> new ColumnMapping("name", "d:n", null, VARCHAR, null, 3, null, null));
        assertRefused("'a': only the last part", () -> key(KeyPartMapping.of("a", VARCHAR, null), ID));
        assertRefused(
                "has 4 bytes, not 8", () -> key(new KeyPartMapping("a", INTEGER, Encoding.BINARY, 8, null, false)));
        assertRefused(
                "cannot be descending", () -> key(new KeyPartMapping("a", BIGINT, Encoding.TEXT, 19, null, true)));
        assertRefused("'id' is taken", () -> key(KeyPartMapping.of("id", INTEGER, Encoding.BINARY), ID));
        assertRefused("from 1 to 256 buckets", () -> new Salt(300, null, null, null));
        assertRefused(
                "the hash is of [other]",
                () -> new TableMapping(
                        null, List.of(ID), null, new Hash(Hash.Function.MD5, 4, false, List.of("other"), null), null));
        assertRefused("cannot be the name", () -> HBaseSettings.of("127.0.0.1:1", Map.of("a b", TableMapping.NONE)));
        assertRefused("HOST:PORT", () -> HBaseSettings.of("zk://host", Map.of()));
    }

    private static void key(KeyPartMapping... parts) {
        assertThat(new TableMapping(null, List.of(parts), null, null, null).key())
                .hasSameSizeAs(parts);
    }

    private static void assertRefused(String reason, ThrowingCallable making) {
        assertThatIllegalArgumentException().isThrownBy(making).withMessageContaining(reason);
    }
}
