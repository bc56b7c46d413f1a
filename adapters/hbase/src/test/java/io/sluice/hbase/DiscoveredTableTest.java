package io.sluice.hbase;

import io.sluice.conformance.TableConformance;
import io.sluice.sandbox.HBaseSandbox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

class DiscoveredTableTest extends TableConformance {
    @Override
    protected Fixture createFixture() {
        List<Put> puts = new ArrayList<>();
        List<List<Object>> rows = new ArrayList<>();
        for (int id = 0; id < 300; id++) {
            String key = List.of("a", "k", "ü", "\uFFFD", "🙂").get(id % 5) + id;
            String name =
                    id % 3 == 0 ? null : List.of("", "Ada", "Adam", "杭州", "🙂").get(id % 7 % 5);
            String city = id % 4 == 0 ? null : "city " + id % 9;
            Put put = HBaseSandbox.row(key, "e:other", "x");
            if (name != null) {
                Tables.cell(put, "d:name", Bytes.toBytes(name));
            }
            if (city != null) {
                Tables.cell(put, "e:city", Bytes.toBytes(city));
            }
            puts.add(put);
            rows.add(Arrays.asList(key, name, city));
        }
        String table = Tables.create(puts.stream(), "a2", "k", "z");
        return new Fixture(Tables.connect(Map.of()), table, List.of("rowkey", "name", "city"), rows);
    }
}
