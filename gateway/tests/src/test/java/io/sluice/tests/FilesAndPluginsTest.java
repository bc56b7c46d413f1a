package io.sluice.tests;

import static io.sluice.server.StockDriver.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.server.StockDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gateway processes with files, Calcite models and real jars in their plugins folder. */
class FilesAndPluginsTest {
    private static final Path SALES = Commands.HOME.resolve("examples/sales");
    private static final Path CALCITE_CSV = Path.of("target/calcite-csv").toAbsolutePath();

    @TempDir
    Path directory;

    private static Connection connect(GatewayProcess gateway) throws SQLException {
        return StockDriver.V1_28_PROTOBUF.connect(gateway.address());
    }

    private Path pluginsWith(String example) throws IOException {
        Path plugins = Files.createDirectory(directory.resolve("plugins"));
        Files.copy(Commands.HOME.resolve("examples/plugins/target").resolve(example), plugins.resolve(example));
        return plugins;
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    private String tutorialModel() throws IOException {
        Path sales = Files.createDirectory(directory.resolve("sales"));
        for (String name : List.of("EMPS.csv", "DEPTS.csv")) {
            Files.copy(SALES.resolve(name), sales.resolve(name));
        }
        return write("model.json", """
                {"version": "1.0", "defaultSchema": "SALES", "schemas": [
                  {"name": "FILTERED", "type": "custom", "factory": "org.apache.calcite.adapter.csv.CsvSchemaFactory",
                   "operand": {"directory": "sales", "flavor": "FILTERABLE"}},
                  {"name": "SALES", "type": "custom", "factory": "org.apache.calcite.adapter.csv.CsvSchemaFactory",
                   "operand": {"directory": "sales"},
                   "tables": [{"name": "FEMALE_EMPS", "type": "view", "sql": "SELECT * FROM emps WHERE gender = 'F'"}]}]}
                """);
    }

    @Test
    void servesFilesWithAFunctionFromAPlugin() throws Exception {
        try (GatewayProcess gateway = new GatewayProcess(
                        directory, pluginsWith("example-function.jar"), "--files", SALES.toString());
                Connection connection = connect(gateway)) {
            assertThat(rows(connection, "select count(*) as cnt from \"userinfo\""))
                    .containsExactly("2");
            assertThat(rows(connection, "SELECT email_domain(email), zip FROM files.userinfo ORDER BY id"))
                    .containsExactly("example.org,01234", "example.com,99501");
            assertThat(rows(connection, "SELECT email_domain(NULL)")).containsExactly("null");
        }
    }

    @Test
    void joinsFilesWithAnAdapterFromAPlugin() throws Exception {
        String configuration = write("sluice.yaml", """
                schemas:
                  sales: {type: files, directory: "%s"}
                  calendar: {type: calendar, first-year: 2000, last-year: 2030}
                """.formatted(SALES));
        try (GatewayProcess gateway =
                        new GatewayProcess(directory, pluginsWith("example-adapter.jar"), "--config", configuration);
                Connection connection = connect(gateway)) {
            assertThat(rows(connection, "select gender from SALES.EMPS where name = 'Fred'"))
                    .containsExactly("M");
            assertThat(rows(
                            connection,
                            "SELECT weekday FROM emps JOIN calendar.days d ON d.\"date\" = joinedat WHERE empno = 1"))
                    .containsExactly("MONDAY");
            assertThat(rows(connection, "SELECT count(*) FROM calendar.days WHERE \"year\" = 2024"))
                    .containsExactly("366");
            assertThat(rows(connection, "SELECT rows_read FROM system.queries WHERE \"sql\" LIKE '%= 2024'"))
                    .containsExactly("366");
        }
    }

    @Test
    void servesCalcitesTutorialModel() throws Exception {
        try (GatewayProcess gateway = new GatewayProcess(directory, CALCITE_CSV, "--model", tutorialModel());
                Connection connection = connect(gateway)) {
            assertThat(rows(connection, "SELECT name FROM female_emps ORDER BY name"))
                    .containsExactly("Amara", "Sofia");
            for (String schema : List.of("SALES", "FILTERED")) {
                connection.setSchema(schema);
                assertThat(rows(connection, "select gender from " + schema + ".EMPS where name = 'Fred'"))
                        .containsExactly("M");
                assertThat(rows(connection, "SELECT * FROM emps WHERE empno = 3"))
                        .containsExactly("3,Wei,20,M,false,2021-01-18");
                assertThat(rows(connection, "SELECT name FROM emps WHERE joinedat = DATE '2018-09-03'"))
                        .containsExactly("Amara");
                assertThat(rows(connection, "SELECT name FROM emps WHERE deptno = 20 AND empno > 2"))
                        .containsExactly("Wei");
                assertThat(rows(connection, "SELECT count(*) FROM emps")).containsExactly("4");
                assertThat(rows(
                                connection,
                                "SELECT d.name, count(*) FROM emps JOIN depts d USING (deptno) GROUP BY 1 ORDER BY 1"))
                        .containsExactly("Export,1", "Retail,1", "Wholesale,2");
            }
        }
    }

    @Test
    void readsADatabaseWhoseDriverIsAPluginInAnyTimeZone() throws Exception {
        // Clocks in the gateway's time zone skipped this minute.
        String model = write("model.json", """
                {"version": "1.0", "schemas": [{"name": "DB", "type": "jdbc", "jdbcSchema": "PUBLIC", "jdbcUrl":
                  "jdbc:h2:mem:db;INIT=CREATE VIEW IF NOT EXISTS moments AS SELECT TIMESTAMP '1986-01-01 00:05:00' AS t"}]}
                """);
        try (GatewayProcess gateway =
                        new GatewayProcess(directory, Path.of("target/h2").toAbsolutePath(), "--model", model);
                Connection connection = connect(gateway)) {
            assertThat(rows(connection, "SELECT CAST(t AS VARCHAR) FROM moments"))
                    .containsExactly("1986-01-01 00:05:00");
        }
    }

    @Test
    void aModelWithoutItsPluginFailsOnlyItsOwnQueries() throws Exception {
        try (GatewayProcess gateway =
                        new GatewayProcess(directory, "--files", SALES.toString(), "--model", tutorialModel());
                Connection connection = connect(gateway)) {
            assertThatThrownBy(() -> rows(connection, "SELECT * FROM emps"))
                    .hasMessageContainingAll("CsvSchemaFactory", "plugins folder");
            assertThat(rows(connection, "SELECT count(*) FROM files.emps")).containsExactly("4");
        }
    }
}
