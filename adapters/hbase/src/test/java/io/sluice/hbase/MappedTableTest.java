package io.sluice.hbase;

import io.sluice.api.type.DataType;
import io.sluice.conformance.TableConformance;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.KeyPartMapping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

class MappedTableTest extends TableConformance {
    @Override
    protected Fixture createFixture() {
        List<Put> puts = new ArrayList<>();
        List<List<Object>> rows = new ArrayList<>();
        for (int index = 0; index < 300; index++) {
            int sensor = index % 11 - 5;
            long time = 1_700_000_000_000L + index / 11;
            Double level = index % 6 == 0 ? null : (index % 17 - 8) / 4.0;
            Put put = new Put(Bytes.add(Bytes.toBytes(sensor), Bytes.toBytes(Long.MAX_VALUE - time)));
            Tables.cell(put, "e:tag" + index % 3, Bytes.toBytes(Integer.toString(index)));
            if (level != null) {
                Tables.cell(put, "d:level", Bytes.toBytes(level));
            }
            puts.add(put);
            rows.add(Arrays.asList((long) sensor, time, level, Map.of("tag" + index % 3, (long) index)));
        }
        TableMapping mapping = new TableMapping(
                Tables.create(puts.stream(), "\0\0\0\2", "z"),
                List.of(
                        KeyPartMapping.of("sensor", DataType.INTEGER, Encoding.BINARY),
                        new KeyPartMapping("time", DataType.TIMESTAMP, Encoding.BINARY, null, null, true)),
                null,
                null,
                List.of(
                        ColumnMapping.of("level", "d:level", DataType.DOUBLE, Encoding.BINARY),
                        new ColumnMapping(
                                "tags",
                                null,
                                "e",
                                DataType.parse("MAP<VARCHAR, INTEGER>"),
                                Encoding.TEXT,
                                null,
                                null,
                                null)));
        return new Fixture(
                Tables.connect(Map.of("readings", mapping)),
                "readings",
                List.of("sensor", "time", "level", "tags"),
                rows);
    }
}
