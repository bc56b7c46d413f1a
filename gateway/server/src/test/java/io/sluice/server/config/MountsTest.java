package io.sluice.server.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Column;
import io.sluice.api.Source;
import io.sluice.api.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MountsTest {
    private static final String SCHEMAS = """
            schemas:
              sales:
                type: files
                directory: .
                defaults: {encoding: windows-1252, delimiter: '\\t', quote: ""}
                tables:
                  invoices: {date-order: day-first, decimal-mark: ",", header-line: 1}
              legacy: {type: calcite-model, model: model.yaml, views: {one: "SELECT 1"}}
            """;

    @TempDir
    Path directory;

    @BeforeEach
    void writeModel() throws IOException {
        Files.writeString(
                directory.resolve("model.yaml"), "{version: '1.0', defaultSchema: B, schemas: [{name: A}, {name: B}]}");
    }

    private Configuration parse(String text) {
        return Configuration.parse(directory.resolve("sluice.yaml"), text, Map.of());
    }

    @Test
    void aModelsSchemasKeepTheirNamesAndItsDefaultHolds() {
        Configuration configuration = parse(SCHEMAS).withPort(0);
        assertThat(configuration.schemas().keySet()).containsExactly("sales", "A", "B");
        assertThat(configuration.defaultSchema()).isEqualTo("B");
        assertThat(configuration.schemas().get("B").views()).containsKey("one");
        assertThat(parse(SCHEMAS + "default-schema: sales").defaultSchema()).isEqualTo("sales");
        assertThat(parse(SCHEMAS + "default-schema: A").defaultSchema()).isEqualTo("A");
        assertThat(parse(SCHEMAS + "default-schema: legacy").defaultSchema()).isEqualTo("B");
    }

    @Test
    void refusesTwoSchemasOfOneName() {
        assertThatThrownBy(() -> parse(SCHEMAS.replace("sales:", "A:")))
                .hasMessageContaining("two schemas are named A");
    }

    @Test
    void theOptionsOfFilesReachTheirTables() throws IOException {
        Files.writeString(directory.resolve("invoices.csv"), "paid\tamount\n01/02/2024\t1,234\n");
        try (Source source = parse(SCHEMAS).schemas().get("sales").create("sales")) {
            assertThat(source.table("invoices").orElseThrow().columns())
                    .contains(Column.of("paid", DataType.DATE), Column.of("amount", DataType.decimal(38, 3)));
        }
    }
}
