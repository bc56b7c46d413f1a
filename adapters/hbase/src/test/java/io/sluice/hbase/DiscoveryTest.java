package io.sluice.hbase;

import static io.sluice.hbase.Tables.HBASE;
import static io.sluice.hbase.Tables.cell;
import static io.sluice.hbase.Tables.describe;
import static io.sluice.hbase.Tables.read;
import static io.sluice.hbase.Tables.where;
import static io.sluice.sandbox.HBaseSandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.api.Source;
import io.sluice.api.SourceFactory;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.sandbox.Sandbox;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DiscoveryTest {
    @RegisterExtension
    final Tables tables = new Tables();

    @Test
    void isFoundByItsType() {
        assertThat(ServiceLoader.load(SourceFactory.class))
                .anyMatch(factory -> factory.type().equals("hbase"));
    }

    @Test
    void namesColumnsByQualifierAndNeverGuessesANumber() {
        String name = Tables.create(Stream.of(
                cell(
                        row("a", "d:name", "Ada", "d:x", "1", "e:x", "2", "d:rowkey", "r", "e:", "none"),
                        "d:age",
                        Bytes.toBytes(7)),
                row("b", "d:age", "1234")));
        Table table = tables.discovered(name);

        assertThat(describe(table))
                .containsExactly(
                        "rowkey VARCHAR",
                        "age VARBINARY",
                        "name VARCHAR",
                        "d:rowkey VARCHAR",
                        "d:x VARCHAR",
                        "e: VARCHAR",
                        "e:x VARCHAR");
        assertThat(table.primaryKey()).containsExactly("rowkey");
        assertThat(Scans.rows(table, "rowkey", "e:x", "age"))
                .containsExactly(
                        List.of("a", "2", new Binary(Bytes.toBytes(7))),
                        Arrays.asList("b", null, Binary.ofText("1234")));
    }

    @Test
    void showsBinaryKeysAsBytes() {
        Table table = tables.discovered(Tables.create(Stream.of(cell(new Put(Bytes.toBytes(5L)), "d:n", new byte[0]))));
        assertThat(describe(table)).containsExactly("rowkey VARBINARY", "n VARCHAR");
    }

    @Test
    void listsTablesWithTheirNamespacesAndSeesNewOnes() {
        Source source = tables.source(Map.of());
        String name = Sandbox.uniqueName("crm") + ":USERS";
        assertThat(source.tableNames()).doesNotContain(name, "hbase:meta");
        HBASE.createTable(name);
        source.refreshTableNames();
        assertThat(describe(source.table(name).orElseThrow())).containsExactly("rowkey VARCHAR");

        HBASE.put(name, Stream.of(row("a", "d:name", "Ada")));
        source.refreshTable(name);
        assertThat(Scans.rows(source.table(name).orElseThrow(), "name")).containsExactly(List.of("Ada"));
    }

    @Test
    void aQualifierThatTheSampleMissedCanBeNamedAndComesToLight() {
        String name = Tables.create(IntStream.range(1000, 6000)
                .mapToObj(id -> id == 3500 ? row("3500", "e:rare", "yes") : row("" + id, "d:n", "1")));
        Source source = tables.source(Map.of());
        Table table = source.table(name).orElseThrow();
        assertThat(describe(table)).containsExactly("rowkey VARCHAR", "n VARCHAR");

        Table wider = table.withColumnsNamed(Set.of("e:rare", "nofamily:rare", "n"));
        assertThat(wider).isSameAs(table.withColumnsNamed(Set.of("e:rare")));
        assertThat(Scans.column(wider, "e:rare").role()).isEqualTo(Column.Role.HIDDEN);
        assertThat(read(wider, Constraint.ALL.and("e:rare", ValueSet.NOT_NULL), "e:rare"))
                .containsExactly(List.of("yes"));

        TestContext context = new TestContext();
        assertThat(read(table, Constraint.ALL, context, "rowkey", "n")).hasSize(5000);
        assertThat(context.warnings()).singleElement().asString().contains("\"e:rare\"");
        assertThat(describe(source.table(name).orElseThrow())).contains("rare VARCHAR");
    }

    @Test
    void anOpenEndedFamilyIsAMap() {
        Table table = tables.discovered(Tables.create(IntStream.range(1000, 1700)
                .mapToObj(id -> row("" + id, "d:name", "n", "e:kind", "k", "e:friend" + id, "since"))));

        assertThat(describe(table))
                .containsExactly("rowkey VARCHAR", "name VARCHAR", "kind VARCHAR", "e MAP<VARCHAR, VARCHAR>");
        assertThat(read(table, where("rowkey", "1699"), "e", "kind"))
                .containsExactly(List.of(Map.of("friend1699", "since", "kind", "k"), "k"));
    }

    @Test
    void cellsShowsEveryVersionWhileTheTableShowsTheNewest() throws IOException {
        String name = Tables.create(Stream.of());
        try (Admin admin = HBASE.connection().getAdmin()) {
            admin.modifyColumnFamily(
                    TableName.valueOf(name),
                    ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes("d"))
                            .setMaxVersions(3)
                            .build());
        }
        byte[] binary = {(byte) 0xFF, 0};
        HBASE.put(
                name,
                Stream.of(
                        cell(new Put(Bytes.toBytes("a"), 10), "d:state", Bytes.toBytes("old")),
                        cell(new Put(Bytes.toBytes("a"), 20), "d:state", Bytes.toBytes("new")),
                        new Put(Bytes.toBytes("b"), Long.MAX_VALUE - 1).addColumn(Bytes.toBytes("e"), binary, binary)));
        Source source = tables.source(Map.of());
        Table table = source.table(name).orElseThrow();
        Table cells = source.tableFunctions().get("cells").apply(table);

        assertThat(Scans.rows(
                        cells, "rowkey", "family", "qualifier", "version", "_timestamp", "value_text", "value_bytes"))
                .containsExactly(
                        List.of("a", "d", "state", 20L, 20L, "new", Binary.ofText("new")),
                        List.of("a", "d", "state", 10L, 10L, "old", Binary.ofText("old")),
                        Arrays.asList("b", "e", "\\xFF\\x00", Long.MAX_VALUE - 1, null, null, new Binary(binary)));
        assertThat(read(table, where("state", "old"), "state")).isEmpty();
        assertThat(read(table, where("state", "new"), "state")).containsExactly(List.of("new"));
    }

    @Test
    void listsRegions() {
        String name = Tables.create(Stream.of(), "m");
        Table regions = tables.source(Map.of()).systemTables().get("regions");
        assertThat(Scans.rows(regions, "table_name", "start_key", "end_key"))
                .filteredOn(region -> region.get(0).equals(name))
                .containsExactlyInAnyOrder(List.of(name, "", "m"), List.of(name, "m", ""));
    }
}
