package io.sluice.hbase;

import io.sluice.api.Column;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Makes tables in the shared HBase, and sources that are closed after each test. */
final class Tables implements AfterEachCallback {
    static final HBaseSandbox HBASE = HBaseSandbox.shared();

    private final List<Source> sources = new ArrayList<>();

    static Source connect(Map<String, TableMapping> mappings) {
        return new HBaseSourceFactory().create("hbase", HBaseSettings.of(HBASE.zookeeper(), mappings));
    }

    /** A table with the families {@code d} and {@code e}. */
    static String create(Stream<Put> rows, String... splitKeys) {
        String name = Sandbox.uniqueName("t");
        HBASE.createTable(
                name,
                List.of("d", "e"),
                Stream.of(splitKeys).map(Bytes::toBytes).toList());
        HBASE.put(name, rows);
        return name;
    }

    static Put cell(Put row, String cell, byte[] value) {
        String[] parts = cell.split(":", 2);
        return row.addColumn(Bytes.toBytes(parts[0]), Bytes.toBytes(parts[1]), value);
    }

    static Constraint where(String column, Object... values) {
        return Constraint.ALL.and(column, ValueSet.of(List.of(values)));
    }

    /** What the readers return, which the engine would filter again. */
    static List<List<Object>> read(Table table, Constraint constraint, TestContext context, String... columns) {
        return Scans.rows(table, Scans.request(table, constraint, columns), context);
    }

    static List<List<Object>> read(Table table, Constraint constraint, String... columns) {
        return read(table, constraint, new TestContext(), columns);
    }

    static List<String> describe(Table table) {
        return table.columns().stream()
                .filter(Column::isVisible)
                .map(column -> column.name() + " " + column.type())
                .toList();
    }

    Source source(HBaseSettings settings) {
        Source source = new HBaseSourceFactory().create("hbase", settings);
        sources.add(source);
        return source;
    }

    Source source(Map<String, TableMapping> mappings) {
        return source(HBaseSettings.of(HBASE.zookeeper(), mappings));
    }

    Table discovered(String name) {
        return source(Map.of()).table(name).orElseThrow();
    }

    Table mapped(TableMapping mapping) {
        return source(Map.of("mapped", mapping)).table("mapped").orElseThrow();
    }

    Table mapped(String name, List<KeyPartMapping> key, ColumnMapping... columns) {
        return mapped(new TableMapping(name, key, null, null, List.of(columns)));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        sources.forEach(Source::close);
        sources.clear();
    }
}
