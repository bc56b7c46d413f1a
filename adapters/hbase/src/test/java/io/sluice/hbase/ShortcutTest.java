package io.sluice.hbase;

import static io.sluice.api.type.DataType.INTEGER;
import static io.sluice.api.type.DataType.VARCHAR;
import static io.sluice.hbase.Tables.HBASE;
import static io.sluice.hbase.Tables.cell;
import static io.sluice.hbase.Tables.read;
import static io.sluice.hbase.Tables.where;
import static io.sluice.sandbox.HBaseSandbox.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.api.scan.ValueSet;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.Hash;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.hbase.scan.KeySplit;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.MD5Hash;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** That each shortcut is taken, as shown by how little is read. The keys are 20 hosts by 1,000 seconds. */
class ShortcutTest {
    private static final int ROWS = 20_000;
    private static final int NOTE_BYTES = 1200;

    private static String name;

    @RegisterExtension
    final Tables tables = new Tables();

    private final TestContext context = new TestContext();
    private Table table;

    @BeforeAll
    static void fill() {
        name = Tables.create(
                IntStream.range(0, ROWS).mapToObj(index -> {
                    Put put = new Put(
                            Bytes.add(Bytes.toBytes("host" + index / 1000 + "\0"), Bytes.toBytes(index % 1000)));
                    cell(put, "d:load", Bytes.toBytes(index % 2000 - 1000));
                    cell(put, "d:state", Bytes.toBytes(index % 5000 == 0 ? "down" : "up"));
                    return cell(put, "e:note", "x".repeat(NOTE_BYTES).getBytes(UTF_8));
                }),
                "host15",
                "host5");
        HBASE.flush(name);
    }

    @BeforeEach
    void map() {
        table = tables.mapped(
                name,
                List.of(
                        new KeyPartMapping("host", VARCHAR, null, null, "\0", false),
                        KeyPartMapping.of("second", INTEGER, Encoding.BINARY)),
                ColumnMapping.of("load", "d:load", INTEGER, Encoding.BINARY),
                ColumnMapping.of("state", "d:state", VARCHAR, null),
                ColumnMapping.of("note", "e:note", VARCHAR, null));
    }

    private static ValueSet between(Object first, Object end) {
        return ValueSet.above(first, true).intersect(ValueSet.below(end, false));
    }

    private void assertReads(Constraint constraint, int rows, int atMost) {
        TestContext counting = new TestContext();
        assertThat(read(table, constraint, counting, "host", "second", "load", "state"))
                .hasSize(rows);
        assertThat(counting.rowsRead()).isLessThanOrEqualTo(atMost);
    }

    @Test
    void getsWholeKeys() {
        Constraint keys = where("host", "host3", "nowhere").and("second", ValueSet.of(List.of(1L, 2L, 1L << 32)));
        assertThat(table.splits(Scans.request(table, keys, "load"), context))
                .singleElement()
                .isInstanceOfSatisfying(
                        KeySplit.Keys.class, split -> assertThat(split.keys()).hasSize(4));
        assertReads(keys, 2, 2);
    }

    @Test
    void scansOnlyRangesAndPrefixes() {
        assertReads(
                where("host", "host3", "host7").and("second", between(-5L, 10L).union(between(500L, 510L))), 40, 40);
        assertReads(Constraint.ALL.and("host", between("host1", "host2")), 11_000, 11_000);
    }

    @Test
    void skipsOverAFreePart() {
        assertReads(where("second", 500L), 20, 45);
        assertReads(Constraint.ALL.and("host", between("host1", "host2")).and("second", between(10L, 20L)), 110, 125);
    }

    @Test
    void stopsSkippingWhereEachHeadHasFewRows() {
        Table dense = tables.mapped(
                Tables.create(IntStream.range(0, 3000).mapToObj(index -> row(index / 3 + "|" + index % 3, "d:n", "1"))),
                List.of(
                        new KeyPartMapping("user", VARCHAR, null, null, "|", false),
                        KeyPartMapping.of("kind", VARCHAR, null)));
        assertThat(read(dense, where("kind", "1"), context, "user"))
                .hasSize(1000)
                .doesNotHaveDuplicates();
        assertThat(context.rowsRead()).isBetween(2500L, 3300L);
    }

    @Test
    void doesNotMultiplyTheValuesOfALookup() {
        Constraint lookup = Constraint.ALL
                .and(
                        "host",
                        ValueSet.of(IntStream.range(18, 50_000)
                                .mapToObj(host -> "host" + host)
                                .toList()))
                .and(
                        "second",
                        ValueSet.of(LongStream.range(995, 50_000)
                                .map(second -> 2 * second - 1000)
                                .boxed()
                                .toList()));
        assertReads(lookup, 10, 20);
    }

    @Test
    void getsManyHashedKeys() {
        Stream<Put> rows = IntStream.range(0, 5000)
                .mapToObj(id ->
                        row(MD5Hash.getMD5AsHex(Bytes.toBytes("" + id)).substring(0, 4) + "_" + id, "d:n", "1"));
        Table hashed = tables.mapped(new TableMapping(
                Tables.create(rows, "8"),
                List.of(KeyPartMapping.of("id", INTEGER, Encoding.TEXT)),
                null,
                new Hash(Hash.Function.MD5, 4, true, List.of("id"), "_"),
                null));
        Constraint lookup = where("id", LongStream.range(2000, 9000).boxed().toArray());
        assertThat(read(hashed, lookup, context, "id")).hasSize(3000).doesNotHaveDuplicates();
        assertThat(context.rowsRead()).isEqualTo(3000);
    }

    @Test
    void testsCellsOnTheServer() {
        assertReads(where("state", "down"), 4, 4);
        assertReads(Constraint.ALL.and("load", between(-2L, 3L)), 50, 50);
        assertReads(Constraint.ALL.and("state", between("d", "e")).and("load", ValueSet.below(0L, false)), 2, 2);
        assertReads(Constraint.ALL.and("state", ValueSet.NULL), 0, 0);
    }

    @Test
    void movesNoCellThatIsNotNeeded() {
        assertThat(read(table, Constraint.ALL, context, "state")).hasSize(ROWS);
        assertThat(context.bytesRead()).isLessThan(ROWS * 100);
    }

    @Test
    void countsWithoutValues() {
        Table large = tables.discovered(Tables.create(Stream.of(row("a", "d:text", "x".repeat(100_000)))));
        assertThat(read(large, Constraint.ALL, context)).hasSize(1);
        assertThat(context.bytesRead()).isLessThan(100);
    }

    @Test
    void picksManyCellsFromWideRows() {
        Table wide = tables.discovered(Tables.create(IntStream.range(0, 40).mapToObj(id -> {
            Put put = row("r" + (100 + id));
            IntStream.range(id, 40).forEach(column -> cell(put, "d:c" + column, Bytes.toBytes(id + "." + column)));
            return put;
        })));
        String[] columns =
                IntStream.range(0, 12).mapToObj(column -> "c" + column).toArray(String[]::new);
        List<List<Object>> expected = IntStream.range(0, 40)
                .mapToObj(id -> IntStream.range(0, 12)
                        .<Object>mapToObj(column -> column < id ? null : id + "." + column)
                        .toList())
                .toList();
        assertThat(Scans.rows(wide, columns)).isEqualTo(expected);
        ScanRequest backwards = new ScanRequest(
                Scans.request(wide, Constraint.ALL, columns).columns(),
                Constraint.ALL,
                List.of(new SortKey("rowkey", true, true)),
                OptionalLong.empty());
        assertThat(Scans.rows(wide, backwards, context)).isEqualTo(Lists.reverse(expected));
    }

    @Test
    void readsOnlyTheFirstRowsInEitherOrder() {
        for (boolean descending : List.of(false, true)) {
            TestContext counting = new TestContext();
            List<SortKey> order = List.of(new SortKey("host", descending, descending));
            assertThat(table.canOrderBy(order)).isTrue();
            ScanRequest request =
                    new ScanRequest(List.of(Scans.column(table, "host")), Constraint.ALL, order, OptionalLong.of(3));
            assertThat(Scans.rows(table, request, counting))
                    .hasSize(3)
                    .containsOnly(List.of(descending ? "host9" : "host0"));
            assertThat(counting.rowsRead()).isEqualTo(3);
        }
    }

    @Test
    void cutsAScanAtTheRegionsAndEstimatesItsRows() {
        assertThat(table.splits(ScanRequest.of(List.of()), context)).hasSize(3);
        assertThat(table.estimateRows(Constraint.ALL).orElseThrow()).isBetween(ROWS / 2L, ROWS * 2L);
        assertThat(table.estimateRows(where("host", "host1")).orElseThrow()).isBetween(50L, 2000L);
        assertThat(table.estimateRows(where("host", "host1").and("second", ValueSet.of(List.of(1L, 2L)))))
                .hasValue(2);
    }
}
