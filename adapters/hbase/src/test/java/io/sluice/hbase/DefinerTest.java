package io.sluice.hbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Source;
import io.sluice.api.type.DataType;
import io.sluice.api.write.Definer;
import io.sluice.api.write.TableSketch;
import io.sluice.api.write.TableSketch.Field;
import io.sluice.api.write.WriteKind;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.KeyPartMapping;
import io.sluice.hbase.key.Salt;
import io.sluice.sandbox.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class DefinerTest {
    private static final Source SOURCE = Writes.connect(Map.of());

    @SuppressWarnings("unchecked")
    private static final Definer<TableMapping> DEFINER =
            (Definer<TableMapping>) SOURCE.definer().orElseThrow();

    private static final List<Field> FIELDS =
            List.of(new Field("id", DataType.BIGINT, Map.of()), new Field("n", DataType.INTEGER, Map.of()));

    @AfterAll
    static void close() {
        SOURCE.close();
    }

    private static TableSketch sketch(Map<String, Object> options) {
        return new TableSketch("t", FIELDS, List.of("id"), options);
    }

    @Test
    void choosesEncodingsOnlyForANewTable() {
        assertThat(DEFINER.entryOf(sketch(Map.of("ttl", "7d")), true))
                .isEqualTo(Map.of(
                        "table", "t",
                        "key", List.of(Map.of("name", "id", "type", "BIGINT", "encoding", "ordered")),
                        "columns",
                                List.of(Map.of("name", "n", "type", "INTEGER", "cell", "d:n", "encoding", "binary"))));
        assertThat(DEFINER.entryOf(sketch(Map.of()), false).toString()).doesNotContain("encoding", "cell");
    }

    @Test
    void refusesFilesSystemTablesAndStrayOptions() {
        Map.<Map<String, Object>, String>of(
                        Map.of("table", "hbase:meta"), "own namespace",
                        Map.of("table", "a b"), "cannot be the name",
                        Map.of("coprocessor", "a.B"), "not an option",
                        Map.of("ttl", "soon"), "ttl must be",
                        Map.of("versions", "0"), "versions must be")
                .forEach((options, words) -> assertThatThrownBy(() -> DEFINER.entryOf(sketch(options), true))
                        .hasMessageContaining(words));
        assertThatThrownBy(() -> DEFINER.entryOf(sketch(Map.of("ttl", "7d")), false))
                .hasMessageContaining("only for a new table");
        TableSketch withFile = new TableSketch(
                "t", List.of(), List.of(), Map.of("columns", List.of(Map.of("name", "p", "schema-file", "p.avsc"))));
        assertThatThrownBy(() -> DEFINER.entryOf(withFile, false)).hasMessageContaining("cannot name a file");
    }

    @Test
    void makesATableAndSwapsItsDefinition() throws IOException {
        String name = Sandbox.uniqueName("made");
        TableSketch sketch = sketch(Map.of("table", "default:" + name, "ttl", "2h"));
        List<KeyPartMapping> key = List.of(KeyPartMapping.of("id", DataType.BIGINT, Encoding.ORDERED));
        Salt salt = new Salt(3, Salt.Function.PHOENIX, null, null);
        TableMapping mapping = new TableMapping(
                name, key, salt, null, List.of(ColumnMapping.of("n", "d:n", DataType.INTEGER, Encoding.BINARY)));
        assertThat(DEFINER.storedName(sketch)).isEqualTo(name);
        DEFINER.define(Map.of("t", mapping));
        DEFINER.create(sketch, mapping);
        assertThatThrownBy(() -> DEFINER.create(sketch, mapping)).hasMessageContaining("already exists");
        try (var admin = Tables.HBASE.connection().getAdmin()) {
            assertThat(admin.getRegions(TableName.valueOf(name))).hasSize(3);
            assertThat(admin.getDescriptor(TableName.valueOf(name))
                            .getColumnFamilies()[0]
                            .getTimeToLive())
                    .isEqualTo(7200);
        }

        assertThat(Tables.describe(SOURCE.table(name).orElseThrow())).containsExactly("rowkey VARCHAR");
        Writes.write(SOURCE, "t", WriteKind.INSERT, List.of("id", "n"), List.of(List.of(1L, 2L)));
        assertThat(Tables.describe(SOURCE.table(name).orElseThrow()))
                .containsExactly("rowkey VARBINARY", "n VARBINARY");

        DEFINER.define(Map.of("t", new TableMapping(name, key, salt, null, List.of())));
        assertThat(Tables.describe(SOURCE.table("t").orElseThrow())).containsExactly("id BIGINT");
        DEFINER.define(Map.of());
        assertThat(SOURCE.table("t")).isEmpty();
        assertThat(SOURCE.tableNames()).contains(name).doesNotContain("t");
    }
}
