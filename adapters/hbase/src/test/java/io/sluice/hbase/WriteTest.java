package io.sluice.hbase;

import static io.sluice.api.write.WriteKind.DELETE;
import static io.sluice.api.write.WriteKind.INSERT;
import static io.sluice.api.write.WriteKind.UPDATE;
import static io.sluice.api.write.WriteKind.UPSERT;
import static io.sluice.hbase.Tables.HBASE;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.Writing;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.hbase.key.Salt;
import io.sluice.hbase.scan.CellName;
import io.sluice.sandbox.HBaseSandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WriteTest {
    private static final String NAME = Tables.create(Stream.of(), "5");
    private static final List<KeyPartMapping> KEY = List.of(KeyPartMapping.of("id", DataType.VARCHAR, null));
    private static final List<ColumnMapping> COLUMNS = List.of(
            ColumnMapping.of("a", "d:a", DataType.VARCHAR, null),
            ColumnMapping.of("n", "d:n", DataType.BIGINT, Encoding.TEXT),
            new ColumnMapping("m", null, "e", DataType.parse("MAP<VARCHAR, VARCHAR>"), null, null, null, null),
            ColumnMapping.of("j", "d:j", DataType.parse("ROW(x BIGINT)"), Encoding.JSON));
    private static final List<String> ID_A_N = List.of("id", "a", "n");
    private static final Source SOURCE = Writes.connect(Map.of(
            "t", new TableMapping(NAME, KEY, null, null, COLUMNS),
            "salted", new TableMapping(NAME, KEY, new Salt(4, null, 1, "-"), null, COLUMNS),
            "phoenix",
                    new TableMapping(
                            NAME,
                            List.of(KeyPartMapping.of("id", DataType.VARCHAR, Encoding.PHOENIX)),
                            null,
                            null,
                            List.of(
                                    ColumnMapping.of("a", "d:\\x80\\x0B", DataType.VARCHAR, Encoding.PHOENIX),
                                    new ColumnMapping(
                                            "c",
                                            "d:\\x80\\x0C",
                                            null,
                                            DataType.VARCHAR,
                                            Encoding.PHOENIX,
                                            2,
                                            null,
                                            null))),
            "parts",
                    new TableMapping(
                            NAME,
                            List.of(
                                    new KeyPartMapping("host", DataType.VARCHAR, null, null, "||", false),
                                    new KeyPartMapping("code", DataType.VARCHAR, null, 2, null, false),
                                    new KeyPartMapping("seq", DataType.BIGINT, Encoding.TEXT, 3, null, false)),
                            null,
                            null,
                            List.of(ColumnMapping.of("o", "d:o", DataType.decimal(38, 0), Encoding.ORDERED)))));

    @AfterEach
    void empty() {
        Writes.deleteAll(SOURCE, "t");
    }

    @AfterAll
    static void close() {
        SOURCE.close();
    }

    private static long write(WriteKind kind, List<String> columns, Object... row) {
        return Writes.write(SOURCE, "t", kind, columns, List.of(asList(row)));
    }

    private static Object chosen(String... read) {
        return Writes.choose(SOURCE, "t", read).get(0);
    }

    /** What a plain client reads. */
    private static List<String> cells(String key) throws IOException {
        try (var table = HBASE.connection().getTable(TableName.valueOf(NAME))) {
            return Stream.of(table.get(new Get(Bytes.toBytes(key))).rawCells())
                    .map(cell -> CellName.of(cell).escaped() + "=" + Bytes.toString(CellUtil.cloneValue(cell)))
                    .toList();
        }
    }

    private static void assertFails(ThrowingCallable call, ErrorCode code, String... words) {
        SluiceException failure = catchThrowableOfType(SluiceException.class, call);
        assertThat(failure).hasMessageContainingAll(words);
        assertThat(failure.code()).isEqualTo(code);
    }

    @Test
    void removesTheCellOfANullAndLeavesOthers() throws IOException {
        HBASE.put(NAME, Stream.of(HBaseSandbox.row("k", "d:a", "old", "d:other", "kept")));
        write(UPSERT, List.of("id", "a", "n", "j"), "k", null, 7L, List.of(1L));
        assertThat(cells("k")).containsExactly("d:j={\"x\":1}", "d:n=7", "d:other=kept");
        write(UPDATE, List.of("n", "j"), chosen(), null, null);
        assertThat(cells("k")).containsExactly("d:other=kept");
    }

    @Test
    void keepsARowThatHasOnlyItsKey() throws IOException {
        write(UPSERT, ID_A_N, "k", "x", null);
        assertThat(cells("k")).containsExactly("d:a=x");
        write(UPDATE, List.of("a"), chosen(), null);
        assertThat(cells("k")).containsExactly("d:_sluice=x");
        assertThat(Tables.describe(SOURCE.table(NAME).orElseThrow())).noneMatch(column -> column.contains("_sluice"));
    }

    @Test
    void refusesAKeyThatHasAnyCellOrComesTwice() throws IOException {
        HBASE.put(NAME, Stream.of(HBaseSandbox.row("k", "d:other", "")));
        assertFails(
                () -> Writes.write(SOURCE, "t", INSERT, List.of("id"), List.of(List.of("new"), List.of("k"))),
                ErrorCode.DUPLICATE_KEY,
                "(id) = (k)");
        assertFails(
                () -> Writes.write(SOURCE, "t", INSERT, List.of("id"), List.of(List.of("new"), List.of("new"))),
                ErrorCode.DUPLICATE_KEY,
                "(id) = (new)");
        assertThat(cells("new")).isEmpty();
    }

    @Test
    void writesAtOnceAfterADelete() throws IOException {
        for (long round = 0; round < 30; round++) {
            write(round % 2 == 0 ? INSERT : UPSERT, ID_A_N, "k", "x", round);
            write(UPSERT, ID_A_N, "k", null, round);
            write(UPSERT, ID_A_N, "k", "y", round);
            assertThat(cells("k")).contains("d:a=y", "d:n=" + round);
            assertThat(Writes.deleteAll(SOURCE, "t")).isOne();
        }
    }

    @Test
    void appliesTheRowsOfAKeyInOrder() throws IOException {
        List<List<Object>> rows = LongStream.range(0, 20_000)
                .mapToObj(n -> Arrays.<Object>asList("" + n % 5000, n % 3 == 0 ? null : "v" + n, n))
                .toList();
        assertThat(Writes.write(SOURCE, "t", UPSERT, ID_A_N, rows)).isEqualTo(20_000);
        assertThat(new HashSet<>(Scans.rows(SOURCE.table("t").orElseThrow(), "id", "a", "n")))
                .isEqualTo(new HashSet<>(rows.subList(15_000, 20_000)));
    }

    @Test
    void conflictsOnlyOverWhatWasRead() throws IOException {
        write(UPSERT, ID_A_N, "k", null, 1L);
        Object readN = chosen("n");
        Object readA = chosen("a");
        Object readMap = chosen("m");
        write(UPDATE, List.of("a"), chosen(), "");
        assertFails(() -> write(UPDATE, List.of("n"), readA, 5L), ErrorCode.WRITE_CONFLICT, "(id) = (k)");
        assertFails(() -> write(UPDATE, List.of("n"), readMap, 5L), ErrorCode.WRITE_CONFLICT, "hbase.t");
        assertFails(() -> write(DELETE, List.of(), readN), ErrorCode.WRITE_CONFLICT, "hbase.t");
        write(UPDATE, List.of("n"), readN, 2L);
        assertFails(() -> write(UPDATE, List.of("n"), readN, 2L), ErrorCode.WRITE_CONFLICT, "hbase.t");
        assertThat(cells("k")).containsExactly("d:a=", "d:n=2");

        Object readNothing = chosen();
        Writes.deleteAll(SOURCE, "t");
        assertFails(() -> write(UPDATE, List.of("n"), readNothing, 3L), ErrorCode.WRITE_CONFLICT, "deleted");
        assertThat(cells("k")).isEmpty();
    }

    @Test
    void changesARowWhoseTimestampsAreInTheFuture() throws IOException {
        HBASE.put(
                NAME,
                Stream.of(Tables.cell(
                        new Put(Bytes.toBytes("future"), Long.MAX_VALUE / 2), "d:a", Bytes.toBytes("old"))));
        write(UPDATE, List.of("a"), chosen(), "new");
        assertThat(cells("future")).containsExactly("d:a=new");
        Writes.deleteAll(SOURCE, "t");
        assertThat(cells("future")).isEmpty();
    }

    @Test
    void replacesAMap() throws IOException {
        write(UPSERT, List.of("id", "m"), "k", Map.of("p", "1", "q", "2"));
        write(UPSERT, List.of("id", "m"), "k", Map.of("q", "3", "r", "4"));
        assertThat(cells("k")).containsExactly("e:q=3", "e:r=4");
        write(UPDATE, List.of("m"), chosen("m"), null);
        assertThat(cells("k")).containsExactly("d:_sluice=x");
        assertFails(
                () -> write(UPSERT, List.of("id", "m"), "k", Map.of()), ErrorCode.INVALID_ARGUMENT, "fit m", "empty");
    }

    @Test
    void findsARowInAnyBucketOfAFreeSalt() throws IOException {
        HBASE.put(NAME, Stream.of("0-k", "0-l").map(key -> HBaseSandbox.row(key, "d:a", "old")));
        Writes.write(SOURCE, "salted", UPSERT, List.of("id", "a"), List.of(List.of("k", "new"), List.of("l", "new")));
        assertThat(Scans.rows(SOURCE.table("t").orElseThrow(), "id", "a"))
                .containsExactly(List.of("0-k", "new"), List.of("0-l", "new"));
    }

    @Test
    void writesTheEmptyCellOfPhoenix() throws IOException {
        Writes.write(SOURCE, "phoenix", UPSERT, List.of("id", "c"), List.of(List.of("k", "v")));
        assertThat(cells("k")).containsExactly("d:\0\0\0\0=x", "d:\\x80\\x0C=v ");
    }

    @Test
    void refusesWhatWouldNotReadBack() throws IOException {
        List<String> parts = List.of("host", "code", "seq", "o");
        Map<List<Object>, String> misfits = Map.of(
                asList("a||b", "xy", 1L, null), "fit host",
                asList("a|", "xy", 1L, null), "fit host",
                asList("a", "xyz", 1L, null), "fit code",
                asList("a", "x", 1L, null), "fit code",
                asList("a", "xy", 1000L, null), "fit seq",
                asList("a", "xy", -1L, null), "fit seq",
                asList("a", null, 1L, null), "code cannot be NULL",
                asList("a", "xy", 1L, new BigDecimal("1".repeat(38))), "fit o");
        misfits.forEach((row, words) -> assertThatThrownBy(
                        () -> Writes.write(SOURCE, "parts", UPSERT, parts, List.of(asList("g", "ok", 1L, null), row)))
                .hasMessageContaining(words));
        assertThat(cells("g||ok001")).isEmpty();
        Map.of(List.of("k", "", "v"), "fit a", List.of("k", "v", "abc"), "fit c", List.of("k", "v", "a "), "fit c")
                .forEach((row, words) -> assertThatThrownBy(
                                () -> Writes.write(SOURCE, "phoenix", UPSERT, List.of("id", "a", "c"), List.of(row)))
                        .hasMessageContaining(words));
        assertFails(() -> write(UPSERT, List.of("id"), ""), ErrorCode.INVALID_ARGUMENT, "(id)", "0 bytes");
        assertFails(() -> write(UPSERT, List.of("id"), "k".repeat(40_000)), ErrorCode.VALUE_TOO_LONG, "(id)");
        assertFails(
                () -> write(UPSERT, List.of("id", "a"), "k", "v".repeat(11 << 20)), ErrorCode.VALUE_TOO_LONG, "fit a");
        assertFails(() -> write(UPSERT, List.of("a"), "v"), ErrorCode.NULL_NOT_ALLOWED, "value for id");
        assertFails(
                () -> write(UPDATE, List.of("id"), new Binary(new byte[0]), "v"),
                ErrorCode.NOT_SUPPORTED,
                "id is part of the row key");
    }

    @Test
    void countsWhatWasWrittenBeforeAFailureOrACancel() {
        HBASE.put(NAME, Stream.of(HBaseSandbox.row("2500", "d:a", "old")));
        WriteRequest insert = Writes.request(SOURCE, "t", INSERT, List.of("id"));
        Batch rows = Writes.batch(
                insert, IntStream.range(0, 3000).mapToObj(n -> List.of("" + n)).toList());
        Writing failing = SOURCE.startWriting(new TestContext());
        try (failing) {
            assertFails(
                    () -> {
                        failing.write(insert, rows);
                        failing.commit();
                    },
                    ErrorCode.DUPLICATE_KEY,
                    "2500");
        }
        assertThat(failing.rowsWritten()).isPositive().isEqualTo(Writes.deleteAll(SOURCE, "t") - 1);

        TestContext context = new TestContext();
        Writing cancelled = SOURCE.startWriting(context);
        try (cancelled) {
            cancelled.write(insert, rows);
            context.cancel();
            assertThatThrownBy(cancelled::commit).isInstanceOf(SluiceException.class);
        }
        assertThat(cancelled.rowsWritten()).isEqualTo(Writes.deleteAll(SOURCE, "t"));
        assertThat(failing.rowsInDoubt() + cancelled.rowsInDoubt()).isZero();
    }

    @Test
    void isReadOnlyByDefault() {
        try (Source source = Tables.connect(Map.of())) {
            assertFails(() -> source.writeTarget(NAME), ErrorCode.READ_ONLY, "writable: true");
        }
    }
}
