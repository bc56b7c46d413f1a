package io.sluice.conformance;

import io.sluice.api.Column;
import io.sluice.api.ListTable;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

class ListTableTest extends TableConformance {
    private record Tables(Map<String, Table> tables) implements Source {
        @Override
        public Set<String> tableNames() {
            return tables.keySet();
        }

        @Override
        public Optional<Table> table(String name) {
            return Optional.ofNullable(tables.get(name));
        }

        @Override
        public List<String> check() {
            return List.of();
        }

        @Override
        public void close() {}
    }

    @Override
    protected Fixture createFixture() {
        List<List<Object>> rows = LongStream.range(0, 50)
                .mapToObj(id -> Arrays.<Object>asList(id, id % 5 == 0 ? null : "name " + id % 7))
                .toList();
        Table table = new ListTable(
                List.of(Column.of("id", DataType.BIGINT), Column.of("name", DataType.VARCHAR)), () -> rows);
        return new Fixture(new Tables(Map.of("people", table)), "people", List.of("id", "name"), rows);
    }
}
