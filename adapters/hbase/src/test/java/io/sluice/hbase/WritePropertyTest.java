package io.sluice.hbase;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Source;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.api.write.WriteKind;
import io.sluice.conformance.Scans;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.scan.CellName;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** Whatever the mapping, rows read back as they were written, under the keys that HBase's and Phoenix's classes make. */
class WritePropertyTest {
    private static String name;

    @Property(tries = 60, seed = "11", shrinking = ShrinkingMode.OFF)
    void readsBackWhatItWrote(@ForAll Random random) throws Exception {
        if (name == null) {
            name = Tables.create(Stream.of(), "a");
        }
        RandomTable drawn = new RandomTable(random, 1);
        TableMapping mapping = drawn.mapping(name);
        int parts = mapping.key().size();
        Map<List<Object>, List<Object>> byKey = new LinkedHashMap<>();
        drawn.rows.values().stream()
                .filter(row -> !row.subList(0, parts).contains(null) && !row.contains(RandomTable.BAD))
                .forEach(row -> byKey.put(row.subList(0, parts), row));
        List<List<Object>> rows = List.copyOf(byKey.values());
        String[] columns = drawn.names().toArray(String[]::new);

        try (Source source = Writes.connect(Map.of("t", mapping))) {
            try {
                Writes.write(
                        source, "t", random.nextInt(4) == 0 ? WriteKind.INSERT : WriteKind.UPSERT, drawn.names(), rows);
                assertThat(Scans.rows(source.table("t").orElseThrow(), columns))
                        .as("%s", mapping)
                        .containsExactlyInAnyOrderElementsOf(rows);
                checkBytes(drawn, mapping);
            } finally {
                Writes.deleteAll(source, "t");
            }
            assertThat(Scans.rows(source.table("t").orElseThrow(), columns)).isEmpty();
        }
    }

    private static void checkBytes(RandomTable drawn, TableMapping mapping) throws IOException {
        boolean freeSalt = mapping.salt() != null && !mapping.salt().isComputed();
        if (freeSalt || !mapping.key().stream().allMatch(part -> hasOneForm(part.type(), part.encoding()))) {
            return;
        }
        try (var table = Tables.HBASE.connection().getTable(TableName.valueOf(name));
                var scanner = table.getScanner(new Scan())) {
            for (Result row : scanner) {
                Put expected = drawn.puts.get(new Binary(row.getRow()));
                assertThat(expected).as("%s in %s", row, mapping).isNotNull();
                for (ColumnMapping column : mapping.columns()) {
                    CellName cell = CellName.parse(column.cell());
                    byte[] value =
                            row.getValue(cell.family().bytes(), cell.qualifier().bytes());
                    if (value != null && hasOneForm(column.type(), column.encoding())) {
                        assertThat(value)
                                .as("%s", column)
                                .isEqualTo(CellUtil.cloneValue(expected.get(
                                                cell.family().bytes(),
                                                cell.qualifier().bytes())
                                        .get(0)));
                    }
                }
            }
        }
    }

    /** The other writers vary a number's spelling, its scale, the bits of NaN and the nanoseconds. */
    private static boolean hasOneForm(DataType type, Encoding encoding) {
        return encoding != Encoding.TEXT
                && !(encoding == Encoding.BINARY
                        && EnumSet.of(Kind.DECIMAL, Kind.REAL, Kind.DOUBLE).contains(type.kind()))
                && !(encoding == Encoding.PHOENIX && type.kind() == Kind.TIMESTAMP);
    }
}
