package io.sluice.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.jdbc.CalciteConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceSchemaTest {
    @TempDir
    static Path directory;

    private static SourceSchema schema;
    private static Connection connection;

    @BeforeAll
    static void connect() throws Exception {
        schema = new SourceSchema("S", Company.create(directory).source("DB"), Map.of("TWO", "SELECT 2 AS X"));
        connection = DriverManager.getConnection("jdbc:calcite:");
        connection.unwrap(CalciteConnection.class).getRootSchema().add("S", schema);
    }

    @AfterAll
    static void close() throws SQLException {
        connection.close();
        schema.close();
    }

    private static String rows(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            List<String> values = new ArrayList<>();
            for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    values.add(rows.getString(column));
                }
            }
            return String.join(" ", values);
        }
    }

    private static String lastRowsRead() {
        return ModelTest.rows(schema.session(), """
                SELECT rows_read FROM system.queries WHERE "sql" LIKE '%"STAFF"%' AND "sql" NOT LIKE '%queries%'
                ORDER BY started DESC LIMIT 1""").get(0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "id = 5|5|1",
                "id IN (5, 7) OR id > 199|5 7 200|3",
                "name = 'Fred'|1|2",
                "name IN ('Fred', 'nobody at all')|1|2",
                "hired < DATE '1970-01-01'|2|1",
                "id < 9 AND MOD(id, 4) = 0|4 8|8",
                "id < 4 AND big IS NULL|3|1",
                "id < 4 AND NOT active|2|3",
                "id < 4 AND pay > 0.5 AND score > 1e0|1|3",
                "id < 2.5|1 2|2",
                "id < 4 AND seen = TIMESTAMP '2024-07-01 02:30:00.123'|1|3"
            })
    void pushesConditionsToTheStore(String condition, String ids, String read) throws SQLException {
        assertThat(rows("SELECT id FROM s.staff WHERE " + condition + " ORDER BY id"))
                .isEqualTo(ids);
        assertThat(lastRowsRead()).isEqualTo(read);
    }

    @Test
    void pushesParameters() throws SQLException {
        assertThat(rows("SELECT id FROM s.staff WHERE name = ? AND id > ?", "李'四", 1))
                .isEqualTo("2");
        assertThat(lastRowsRead()).isEqualTo("1");
    }

    @Test
    void readsValuesCountsJoinsAndViews() throws SQLException {
        assertThat(rows("SELECT big, pay, hired, seen, active, score FROM s.staff WHERE id = 1"))
                .isEqualTo(
                        "9223372036854775807 12345678901234567890.0123456789 1996-08-03 2024-07-01 02:30:00.123 true 1.5");
        assertThat(rows("SELECT count(*) FROM s.staff")).isEqualTo("200");
        assertThat(rows("SELECT name FROM s.staff JOIN s.two ON id = x")).isEqualTo("李'四");
    }
}
