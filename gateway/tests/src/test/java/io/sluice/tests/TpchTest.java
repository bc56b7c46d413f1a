package io.sluice.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.StockDriver;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchColumnType;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 queries of TPC-H give DuckDB's answers, through a gateway process with half the tables in each store. */
@Timeout(120)
class TpchTest {
    private static final double SCALE = 0.01;
    private static final Set<String> IN_HBASE = Set.of("customer", "supplier", "part", "nation");

    /** DuckDB averages and divides in doubles. */
    private static final MathContext COMPARED_DIGITS = new MathContext(13);

    @TempDir
    static Path directory;

    private static GatewayProcess gateway;
    private static Connection sluice;
    private static Connection oracle;

    @BeforeAll
    static void load() throws Exception {
        oracle = DriverManager.getConnection("jdbc:duckdb:");
        StringBuilder topics = new StringBuilder();
        StringBuilder tables = new StringBuilder();
        for (TpchTable<?> table : TpchTable.getTables()) {
            List<String[]> rows = new ArrayList<>();
            table.createGenerator(SCALE, 1, 1).forEach(row -> rows.add(fields(row)));
            loadOracle(table, rows);
            if (IN_HBASE.contains(table.getTableName())) {
                tables.append(loadHBase(table, rows));
            } else {
                topics.append(loadKafka(table, rows));
            }
        }
        Path file = Files.writeString(
                directory.resolve("sluice.yaml"),
                (SparkWorld.IS_ON ? SparkWorld.shared().engine("") : "")
                        + """
                schemas:
                  kafka: {type: kafka, bootstrap-servers: "%s", tables: {%s}}
                  hbase: {type: hbase, zookeeper: "%s", tables: {%s}}
                """.formatted(
                                        KafkaSandbox.shared().bootstrapServers(),
                                        topics,
                                        HBaseSandbox.shared().zookeeper(),
                                        tables));
        gateway = new GatewayProcess(directory, "--config", file.toString());
        sluice = StockDriver.V1_28_PROTOBUF.connect(gateway.address());
    }

    @AfterAll
    static void stop() throws SQLException {
        sluice.close();
        oracle.close();
        gateway.close();
    }

    private static String[] fields(TpchEntity row) {
        return row.toLine().split("\\|", 0);
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case DOUBLE -> "DECIMAL(15,2)";
            default -> column.getType().getBase().name();
        };
    }

    /** Each column from the given one on, in a form whose arguments are its name and its type. */
    private static String columns(TpchTable<?> table, int first, String form) {
        return table.getColumns().stream()
                .skip(first)
                .map(column -> form.formatted(column.getColumnName(), type(column)))
                .collect(Collectors.joining(", "));
    }

    private static void loadOracle(TpchTable<?> table, List<String[]> rows) throws IOException, SQLException {
        Path file = Files.write(
                directory.resolve(table.getTableName()),
                rows.stream().map(row -> String.join("|", row)).toList());
        try (Statement statement = oracle.createStatement()) {
            statement.execute("CREATE TABLE " + table.getTableName() + " (" + columns(table, 0, "%s %s") + ")");
            statement.execute("COPY " + table.getTableName() + " FROM '" + file + "' (DELIMITER '|', HEADER false)");
        }
    }

    private static String loadKafka(TpchTable<?> table, List<String[]> rows) {
        String topic = Sandbox.uniqueName("tpch_" + table.getTableName());
        KafkaSandbox.shared().createTopic(topic, 3);
        KafkaSandbox.shared().produce(rows.stream().map(row -> KafkaSandbox.record(topic, row[0], json(table, row))));
        return "%s: {topic: %s, columns: [%s]}, "
                .formatted(table.getTableName(), topic, columns(table, 0, "{name: %s, type: '%s'}"));
    }

    private static String json(TpchTable<?> table, String[] row) {
        ObjectNode record = JsonNodeFactory.instance.objectNode();
        for (int index = 0; index < row.length; index++) {
            TpchColumn<?> column = table.getColumns().get(index);
            TpchColumnType.Base base = column.getType().getBase();
            if (base == TpchColumnType.Base.VARCHAR || base == TpchColumnType.Base.DATE) {
                record.put(column.getColumnName(), row[index]);
            } else {
                record.put(column.getColumnName(), new BigDecimal(row[index]));
            }
        }
        return record.toString();
    }

    private static String loadHBase(TpchTable<?> table, List<String[]> rows) {
        String name = Sandbox.uniqueName("tpch_" + table.getTableName());
        HBaseSandbox.shared().createTable(name);
        HBaseSandbox.shared()
                .put(
                        name,
                        rows.stream()
                                .map(row -> HBaseSandbox.row(
                                        row[0],
                                        IntStream.range(1, row.length)
                                                .boxed()
                                                .flatMap(index -> Stream.of(
                                                        "d:"
                                                                + table.getColumns()
                                                                        .get(index)
                                                                        .getColumnName(),
                                                        row[index]))
                                                .toArray(String[]::new))));
        return "%s: {table: %s, key: [{name: %s, type: BIGINT, encoding: text}], columns: [%s]}, "
                .formatted(
                        table.getTableName(),
                        name,
                        table.getColumns().get(0).getColumnName(),
                        columns(table, 1, "{name: %1$s, cell: 'd:%1$s', type: '%2$s', encoding: text}"));
    }

    static IntStream queries() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest
    @MethodSource("queries")
    void agreesWithDuckDb(int number) throws IOException, SQLException {
        assertThat(rows(sluice, qualified(text(number)))).isNotEmpty().isEqualTo(rows(oracle, text(number)));
    }

    static IntStream queriesForSpark() {
        return SparkWorld.IS_FULL ? queries() : IntStream.of(1, 3, 9, 13, 16, 21, 22);
    }

    @ParameterizedTest
    @MethodSource("queriesForSpark")
    void agreesOnSpark(int number) throws Exception {
        SparkWorld.shared();
        String sql = qualified(text(number));
        try (Connection spark = DriverManager.getConnection(
                        "jdbc:sluice://" + gateway.address().getAuthority());
                Statement statement = spark.createStatement()) {
            List<List<String>> expected = rows(spark, sql, MathContext.UNLIMITED);
            statement.execute("SET engine = 'spark'");
            assertThat(rows(spark, "EXPLAIN " + sql).get(0).get(0)).containsPattern("[0-9] parts? on Spark");
            assertThat(rows(spark, sql, MathContext.UNLIMITED)).isEqualTo(expected);
            assertThat(rows(spark, "SHOW WARNINGS")).isEmpty();
        }
    }

    private static String text(int number) throws IOException {
        return Resources.toString(Resources.getResource("io/trino/tpch/queries/q" + number + ".sql"), UTF_8)
                .replaceFirst("--.*", "")
                // One query makes a view first.
                .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)");
    }

    private static String qualified(String sql) {
        return IN_HBASE.stream()
                .map(table -> table + " AS (SELECT * FROM hbase." + table + ")")
                .collect(Collectors.joining(", ", "WITH ", sql.replaceFirst("^\\s*WITH", ",")));
    }

    private static List<List<String>> rows(Connection connection, String sql) throws SQLException {
        return rows(connection, sql, COMPARED_DIGITS);
    }

    private static List<List<String>> rows(Connection connection, String sql, MathContext digits) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(
                            result.getObject(column) instanceof Number number
                                    ? new BigDecimal(number.toString(), digits)
                                            .stripTrailingZeros()
                                            .toPlainString()
                                    : result.getString(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
