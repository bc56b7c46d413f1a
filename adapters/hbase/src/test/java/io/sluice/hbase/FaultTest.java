package io.sluice.hbase;

import static io.sluice.api.type.DataType.INTEGER;
import static io.sluice.api.type.DataType.VARCHAR;
import static io.sluice.hbase.Tables.HBASE;
import static io.sluice.hbase.Tables.cell;
import static io.sluice.hbase.Tables.read;
import static io.sluice.hbase.Tables.where;
import static io.sluice.sandbox.HBaseSandbox.row;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.StoreOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class FaultTest {
    /** With their padding, many times what a reader fetches ahead. */
    private static final int ROWS = 10_000;

    private static final List<String> KEYS =
            IntStream.range(0, ROWS).mapToObj("%04d"::formatted).toList();
    /** Longer than the lease of the shared HBase. */
    private static final Duration PAUSE = Duration.ofSeconds(7);

    @RegisterExtension
    final Tables tables = new Tables();

    private static String createLarge() {
        return Tables.create(KEYS.stream().map(key -> row(key, "d:padding", "x".repeat(3000))));
    }

    /** Reads a table of one region as one split, a batch at a time. */
    private static final class Cursor implements AutoCloseable {
        private final SplitReader reader;
        private final List<Object> values = new ArrayList<>();

        Cursor(Table table, List<SortKey> order, OptionalLong limit, String... columns) {
            ScanRequest request = new ScanRequest(
                    Scans.request(table, Constraint.ALL, columns).columns(), Constraint.ALL, order, limit);
            reader = table.open(table.splits(request, new TestContext()).get(0), request, new TestContext());
            readUpTo(150);
        }

        Cursor(Table table) {
            this(table, List.of(), OptionalLong.empty(), "rowkey", "padding");
        }

        List<Object> readUpTo(int rows) {
            while (values.size() < rows) {
                Batch batch = reader.next();
                if (batch == null) {
                    break;
                }
                Scans.rows(batch).forEach(row -> values.add(row.get(0)));
            }
            return values;
        }

        List<Object> readAll() {
            return readUpTo(Integer.MAX_VALUE);
        }

        @Override
        public void close() {
            reader.close();
        }
    }

    @Test
    void aClientMayPausePastTheScannerLeaseEvenWithinARow() throws Exception {
        Table table = tables.discovered(createLarge());
        Source source = tables.source(Map.of());
        String oneRow = Tables.create(KEYS.stream().map(key -> row("a", "d:" + key, "x".repeat(3000))));
        Table cells =
                source.tableFunctions().get("cells").apply(source.table(oneRow).orElseThrow());

        try (Cursor all = new Cursor(table);
                Cursor limited = new Cursor(table, List.of(), OptionalLong.of(5000), "rowkey", "padding");
                Cursor withinARow = new Cursor(cells, List.of(), OptionalLong.empty(), "qualifier", "value_bytes")) {
            Thread.sleep(PAUSE.toMillis());
            assertThat(all.readAll()).isEqualTo(KEYS);
            assertThat(limited.readAll())
                    .hasSizeBetween(5000, ROWS - 1)
                    .isEqualTo(KEYS.subList(0, limited.values.size()));
            assertThat(withinARow.readAll()).isEqualTo(KEYS);
        }
    }

    @Test
    void aRegionMayMoveAndSplitUnderAScan() throws Exception {
        String name = createLarge();
        Table table = tables.discovered(name);
        Table numbers = tables.mapped(name, List.of(new KeyPartMapping("n", INTEGER, Encoding.TEXT, 4, null, false)));
        Table lookups = tables.discovered(name);
        List<SortKey> descending = List.of(new SortKey("rowkey", true, true));

        try (Admin admin = HBASE.connection().getAdmin();
                Cursor forward = new Cursor(table);
                Cursor backward = new Cursor(table, descending, OptionalLong.empty(), "rowkey", "padding")) {
            RegionInfo region = admin.getRegions(TableName.valueOf(name)).get(0);
            List<ServerName> servers = List.copyOf(admin.getRegionServers());
            for (ServerName server : Iterables.concat(servers, servers)) {
                admin.move(region.getEncodedNameAsBytes(), server);
                forward.readUpTo(forward.values.size() + 1);
            }
            admin.splitRegionAsync(region.getRegionName(), Bytes.toBytes("5000"))
                    .get();
            assertThat(admin.getRegions(TableName.valueOf(name))).hasSize(2);

            assertThat(forward.readAll()).isEqualTo(KEYS);
            assertThat(backward.readAll())
                    .isEqualTo(KEYS.stream().sorted(Comparator.reverseOrder()).toList());
        }
        assertThat(read(lookups, where("rowkey", "0001", "9000"), "rowkey")).hasSize(2);
        assertThat(Scans.rows(numbers, "n").stream()
                        .map(row -> (Long) row.get(0))
                        .collect(groupingBy(n -> n % 2, summingLong(n -> n))))
                .isEqualTo(Map.of(0L, 24_995_000L, 1L, 25_000_000L));
    }

    @Test
    void pausedClientsDoNotUseUpTheScanners() {
        String name = createLarge();
        Source source = tables.source(new HBaseSettings(HBASE.zookeeper(), null, null, null, null, 1, null, null));
        Table table = source.table(name).orElseThrow();
        try (Cursor first = new Cursor(table);
                Cursor second = new Cursor(table)) {
            new Cursor(table).close();
            assertThat(second.readAll()).isEqualTo(KEYS);
            assertThat(first.readAll()).isEqualTo(KEYS);
        }
        assertThat(source.openResources()).containsEntry("scanners", 0);
    }

    @Test
    void aRowOfAMillionCellsComesOnce() {
        String name = Tables.create(Stream.concat(
                Stream.of(row("a", "d:name", "Ada"), row("b", "d:name", "Bo", "e:z", "last"), row("c", "e:z", "only")),
                IntStream.range(0, 1000).mapToObj(thousand -> {
                    Put put = row("b");
                    IntStream.range(0, 1000)
                            .forEach(unit -> cell(put, "e:" + (thousand * 1000 + unit), new byte[] {'1'}));
                    return put;
                })));
        Source source = tables.source(Map.of());
        Table table = source.table(name).orElseThrow().withColumnsNamed(Set.of("e:z"));

        assertThat(Scans.rows(table)).hasSize(3);
        assertThat(Scans.rows(table, "rowkey", "name", "e:z"))
                .containsExactly(
                        Arrays.asList("a", "Ada", null), List.of("b", "Bo", "last"), Arrays.asList("c", null, "only"));
        assertThat(read(table, where("rowkey", "b"), "e:z")).containsExactly(List.of("last"));
        assertThat(Scans.rows(table, "e"))
                .map(row -> row.get(0) == null ? 0 : ((Map<?, ?>) row.get(0)).size())
                .containsExactly(0, 1_000_001, 1);
        Table cells = source.tableFunctions().get("cells").apply(table);
        assertThat(Scans.read(cells, ScanRequest.of(List.of()), new TestContext())
                        .size())
                .isEqualTo(1_000_004);
    }

    @Test
    void refusesAMapThatIsTooLarge() {
        String name = Tables.create(IntStream.range(0, 70).mapToObj(id -> row("a", "d:" + id, "x".repeat(1 << 20))));
        Table table = tables.mapped(
                name,
                null,
                new ColumnMapping("all", null, "d", DataType.map(VARCHAR, VARCHAR), null, null, null, null));
        assertFails(
                ErrorCode.LIMIT_EXCEEDED,
                "Row 'a' of hbase.mapped has more than 64 MB",
                () -> Scans.rows(table, "all"));
    }

    @Test
    void saysThatATableIsDisabledOrDropped() throws IOException {
        String name = Tables.create(Stream.of(row("a", "d:n", "1")));
        Source source = tables.source(Map.of());
        Table table = source.table(name).orElseThrow();
        List<Constraint> ways = List.of(Constraint.ALL, where("rowkey", "a"), where("rowkey", "a", "b"));

        try (Admin admin = HBASE.connection().getAdmin()) {
            admin.disableTable(TableName.valueOf(name));
            ways.forEach(way -> assertFails(ErrorCode.SOURCE_UNAVAILABLE, "is disabled", () -> read(table, way, "n")));
            Source later = tables.source(Map.of());
            assertThat(Tables.describe(later.table(name).orElseThrow())).containsExactly("rowkey VARCHAR");
            assertFails(ErrorCode.SOURCE_UNAVAILABLE, "is disabled", () -> later.refreshTable(name));

            admin.enableTable(TableName.valueOf(name));
            assertThat(Scans.rows(later.table(name).orElseThrow(), "n")).containsExactly(List.of("1"));

            admin.disableTable(TableName.valueOf(name));
            admin.deleteTable(TableName.valueOf(name));
            ways.forEach(way -> assertFails(ErrorCode.UNKNOWN_TABLE, "does not exist", () -> read(table, way, "n")));
            assertThat(source.table(name)).isEmpty();
        }
    }

    @Test
    void saysThatTheClusterCannotBeReached() throws IOException {
        String address;
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + silent.getLocalPort();
            Source source = tables.source(impatient(address));
            assertFails(ErrorCode.SOURCE_UNAVAILABLE, "did not answer", source::tableNames);
        }
        assertThat(tables.source(HBaseSettings.of(address, Map.of())).check())
                .containsExactly("HBase (schema hbase, ZooKeeper at " + address
                        + ") is not available: ZooKeeper cannot be reached");
        assertThat(tables.source(HBaseSettings.of(HBASE.zookeeper() + "/other", Map.of()))
                        .check())
                .singleElement()
                .asString()
                .contains("no HBase under that parent");
    }

    @Test
    void saysThatTheClusterHasGone() {
        Table table;
        try (HBaseSandbox hbase = HBaseSandbox.start(StoreOptions.DEFAULT)) {
            hbase.createTable("users");
            table = tables.source(impatient(hbase.zookeeper())).table("users").orElseThrow();
        }
        for (Constraint way : List.of(Constraint.ALL, where("rowkey", "a"), where("rowkey", "a", "b"))) {
            assertFails(ErrorCode.SOURCE_UNAVAILABLE, "is not available", () -> read(table, way, "rowkey"));
        }
    }

    private static HBaseSettings impatient(String zookeeper) {
        return new HBaseSettings(zookeeper, null, null, null, Duration.ofSeconds(2), null, null, null);
    }

    private static void assertFails(ErrorCode code, String words, ThrowingCallable query) {
        assertThatThrownBy(query)
                .hasMessageContaining(words)
                .hasMessageNotContaining("\n")
                .isInstanceOfSatisfying(
                        SluiceException.class,
                        failure -> assertThat(failure.code()).isEqualTo(code));
    }
}
