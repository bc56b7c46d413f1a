package io.sluice.hbase;

import static io.sluice.hbase.Tables.HBASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.Writing;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.sandbox.HBaseSandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WriteFaultTest {
    @RegisterExtension
    final Tables tables = new Tables();

    private final String name = Tables.create(Stream.of());

    private static List<List<String>> keys(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> List.of("k" + n)).toList();
    }

    @Test
    void insertsEachRowOnceWhileItsRegionMovesAndStopsWhenItIsDisabled() throws Exception {
        Source source =
                tables.source(HBaseSettings.of(HBASE.zookeeper(), Map.of()).allowingWrites());
        try (var admin = HBASE.connection().getAdmin()) {
            byte[] region = admin.getRegions(TableName.valueOf(name)).get(0).getEncodedNameAsBytes();
            int rows = 0;
            var move = CompletableFuture.runAsync(() -> {
                try {
                    admin.move(region);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            while (!move.isDone()) {
                rows += (int) Writes.write(source, name, WriteKind.INSERT, List.of("rowkey"), keys(rows, rows + 600));
            }
            move.join();
            assertThat(Scans.rows(source.table(name).orElseThrow(), "rowkey")).hasSize(rows);

            admin.disableTable(TableName.valueOf(name));
            assertThatThrownBy(() -> Writes.write(source, name, WriteKind.UPSERT, List.of("rowkey"), keys(0, 2)))
                    .hasMessageContaining("disabled");
        }
    }

    @Test
    void takesALostReplyForDoubtAndNotForAConflict() {
        HBASE.put(name, keys(0, 2000).stream().map(key -> HBaseSandbox.row(key.get(0), "d:a", "old")));
        Source patient =
                tables.source(HBaseSettings.of(HBASE.zookeeper(), Map.of()).allowingWrites());
        List<List<Object>> changes = Writes.choose(patient, name, "a").stream()
                .map(row -> List.of(row, "new"))
                .toList();
        // No server syncs its log 2,000 times in 5 ms, so the client stops listening first.
        Source hasty = tables.source(new HBaseSettings(
                HBASE.zookeeper(), null, null, Map.of("hbase.rpc.timeout", "5"), null, null, null, true));
        WriteRequest update = Writes.request(hasty, name, WriteKind.UPDATE, List.of("a"));
        Writing writing = hasty.startWriting(new TestContext());
        try (writing) {
            SluiceException failure = catchThrowableOfType(SluiceException.class, () -> {
                writing.write(update, Writes.batch(update, changes));
                writing.commit();
            });
            assertThat(failure.code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
        }
        long changed = Scans.rows(patient.table(name).orElseThrow(), "a").stream()
                .filter(List.of("new")::equals)
                .count();
        assertThat(writing.rowsInDoubt()).isPositive();
        assertThat(changed).isBetween(writing.rowsWritten(), writing.rowsWritten() + writing.rowsInDoubt());
    }
}
