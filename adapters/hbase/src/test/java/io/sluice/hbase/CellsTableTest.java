package io.sluice.hbase;

import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.conformance.TableConformance;
import io.sluice.sandbox.HBaseSandbox;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

class CellsTableTest extends TableConformance {
    /** Shows each table through {@code cells}. */
    private record Cells(Source source) implements Source {
        @Override
        public Set<String> tableNames() {
            return source.tableNames();
        }

        @Override
        public Optional<Table> table(String name) {
            return source.table(name).map(source.tableFunctions().get("cells"));
        }

        @Override
        public List<String> check() {
            return source.check();
        }

        @Override
        public void close() {
            source.close();
        }
    }

    @Override
    protected Fixture createFixture() {
        List<List<String>> cells = IntStream.range(0, 200)
                .mapToObj(
                        index -> List.of("r" + index / 5, index % 2 == 0 ? "d" : "e", "q" + index % 7, "v" + index % 9))
                .toList();
        String table = Tables.create(
                cells.stream().map(cell -> HBaseSandbox.row(cell.get(0), cell.get(1) + ":" + cell.get(2), cell.get(3))),
                "r2");
        return new Fixture(
                new Cells(Tables.connect(Map.of())),
                table,
                List.of("rowkey", "family", "qualifier", "value_text"),
                cells);
    }
}
