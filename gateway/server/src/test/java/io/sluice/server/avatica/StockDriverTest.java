package io.sluice.server.avatica;

import static io.sluice.server.StockDriver.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.server.FakeGateway;
import io.sluice.server.StockDriver;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(StockDriver.class)
@Timeout(60)
class StockDriverTest extends FakeGateway {
    @Parameter
    StockDriver driver;

    private Connection connection;

    @BeforeEach
    void connect() throws SQLException {
        connection = driver.connect(address());
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    private static List<String> numbers(long count) {
        return LongStream.range(0, count).mapToObj(Long::toString).toList();
    }

    @Test
    void deliversEveryRowOnceAroundFrameBoundaries() throws SQLException {
        for (int count : new int[] {0, 1, 499, 500, 501, 1000, 1500, 1501, 60_000}) {
            assertThat(rows(connection, "count " + count)).isEqualTo(numbers(count));
        }
        assertThat(engine.running()).isZero();
    }

    @Test
    void fetchSizeZeroLetsTheServerChoose() throws SQLException {
        Statement plain = connection.createStatement();
        plain.setFetchSize(0);
        assertThat(rows(plain.executeQuery("count 3000"))).isEqualTo(numbers(3000));
        PreparedStatement prepared = connection.prepareStatement("count 3000");
        prepared.setFetchSize(0);
        assertThat(rows(prepared.executeQuery())).isEqualTo(numbers(3000));
        assertThat(rows(prepared.executeQuery())).isEqualTo(numbers(3000));
    }

    @Test
    void maxRowsEndsTheResult() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setMaxRows(700);
        assertThat(rows(statement.executeQuery("count 3000"))).isEqualTo(numbers(700));
        statement.setMaxRows(0);
        assertThat(rows(statement.executeQuery("count 3000"))).hasSize(3000);
    }

    @Test
    void errorsHaveTheirMessageAndStateAndLeaveTheConnectionUsable() throws SQLException {
        assertThatThrownBy(() -> rows(connection, "nonsense"))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).isEqualTo("42601"))
                .hasMessageContaining("Not SQL: nonsense");
        assertThatThrownBy(() -> connection.prepareStatement("nonsense"))
                .hasMessageContaining("42601")
                .hasStackTraceContaining("Not SQL");
        assertThatThrownBy(() -> rows(connection, "count 3 fail"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("Record 7");
        assertThat(rows(connection, "count 1")).containsExactly("0");
    }

    @Test
    void aFailureAfterManyRowsIsAnErrorAndNeverASecondRun() {
        assertThatThrownBy(() -> rows(connection, "count 5000 fail")).hasMessageContaining("Record 7 is bad");
        assertThatThrownBy(() -> rows(connection, "count 5000 crash"))
                .hasMessageContaining("Internal error")
                .hasMessageNotContaining("secret");
        assertThat(engine.started()).isEqualTo(2);
    }

    @Test
    void waitsForASlowFirstRow() throws SQLException {
        assertThat(rows(connection, "late")).containsExactly("0");
    }

    @Test
    void aClientThatStopsReadingStopsTheQuery() throws SQLException {
        Statement statement = connection.createStatement();
        assertThat(statement.executeQuery("count 1000000000").next()).isTrue();
        await().during(Duration.ofMillis(200)).until(() -> engine.rowsMade() <= 3000);
        statement.close();
        assertThat(engine.running()).isZero();
    }

    @Test
    void closingTheStatementFromAnotherThreadCancels() throws SQLException {
        Statement statement = connection.createStatement();
        FutureTask<List<String>> reader = new FutureTask<>(() -> rows(statement.executeQuery("count 0 stall")));
        new Thread(reader).start();
        await().until(() -> engine.running() == 1);
        statement.close();
        assertThat(engine.running()).isZero();
        assertThatThrownBy(reader::get).hasCauseInstanceOf(SQLException.class);
    }

    @Test
    void closingTheConnectionClosesItsResults() throws SQLException {
        connection.createStatement().executeQuery("count 100000");
        connection.prepareStatement("count 100000").executeQuery();
        assertThat(engine.running()).isEqualTo(2);
        connection.close();
        assertThat(engine.running()).isZero();
    }

    @Test
    void anExpiredResultIsAnErrorWhileItsStatementLivesOn() throws SQLException {
        connection.close();
        restartWithTimeouts(Duration.ofHours(1), Duration.ofMillis(500));
        connect();
        PreparedStatement prepared = connection.prepareStatement("count 20000");
        ResultSet result = prepared.executeQuery();
        await().until(() -> engine.running() == 0);
        assertThatThrownBy(() -> rows(result)).hasMessageContaining("The result expired");
        assertThat(engine.started()).isEqualTo(1);
        assertThat(rows(prepared.executeQuery())).hasSize(20_000);
    }

    @Test
    void statementsWithoutRowsGiveAnUpdateCount() throws SQLException {
        Statement statement = connection.createStatement();
        assertThat(statement.execute("use system")).isFalse();
        assertThat(statement.getUpdateCount()).isZero();
        assertThat(connection.prepareStatement("use kafka").executeUpdate()).isZero();
        assertThat(connection.prepareStatement("use kafka").execute()).isFalse();
        statement.addBatch("use down");
        statement.addBatch("use system");
        assertThat(statement.executeBatch()).containsExactly(0, 0);
        assertThat(rows(connection, "schema")).containsExactly("system");
        statement.addBatch("count 1");
        assertThatThrownBy(statement::executeBatch).hasMessageContaining("cannot run in a batch");
    }

    @Test
    void keepsTheSchemaThatWasChosenLast() throws SQLException {
        assertThat(connection.getSchema()).isEqualTo("kafka");
        connection.setSchema("down");
        assertThat(rows(connection, "schema")).containsExactly("down");
        connection.createStatement().execute("use system");
        connection.setAutoCommit(false);
        assertThat(rows(connection, "schema")).containsExactly("system");
        assertThat(connection.getSchema()).isEqualTo("system");
    }

    @Test
    void takesASchemaFromThePathAndIgnoresOtherPathsAndProperties() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("model", "inline:{}");
        properties.setProperty("parserFactory", "no.such.Factory");
        try (Connection named = driver.connect(address().resolve("/system"));
                Connection druid = driver.connect(address().resolve("/druid/v2/sql/avatica/"), properties)) {
            assertThat(rows(named, "schema")).containsExactly("system");
            assertThat(rows(druid, "schema")).containsExactly("kafka");
        }
    }

    @Test
    void acceptsWhatPoolsDoToAConnection() throws SQLException {
        assertThat(connection.getAutoCommit()).isTrue();
        assertThat(connection.isReadOnly()).isFalse();
        connection.setAutoCommit(false);
        connection.commit();
        connection.rollback();
        assertThat(connection.getAutoCommit()).isFalse();
        assertThat(connection.getMetaData().getDefaultTransactionIsolation()).isEqualTo(Connection.TRANSACTION_NONE);
        assertThat(connection.getMetaData().getSQLKeywords()).isNotNull();
    }

    @Test
    void browsesAroundASourceThatIsDown() throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        assertThat(rows(catalog.getCatalogs())).isEmpty();
        assertThat(rows(catalog.getSchemas(), "TABLE_SCHEM")).containsExactly("down", "kafka", "system");
        assertThat(rows(catalog.getTableTypes())).containsExactly("SYSTEM TABLE", "TABLE", "VIEW");
        assertThat(rows(catalog.getTables(null, null, "%", null), "TABLE_SCHEM", "TABLE_NAME"))
                .containsExactly("system,queries", "kafka,a1b", "kafka,a_b", "kafka,broken");
        assertThat(rows(catalog.getTables(null, null, null, new String[] {"SYSTEM TABLE"}), "TABLE_NAME"))
                .containsExactly("queries");
        assertThat(rows(catalog.getColumns(null, "kafka", null, null), "COLUMN_NAME"))
                .containsExactly("y", "x", "box");
        assertThatThrownBy(() -> catalog.getTables(null, "down", "%", null)).hasMessageContaining("The store is down");
        assertThatThrownBy(() -> catalog.getColumns(null, "kafka", "broken", null))
                .hasMessageContaining("not readable");
    }

    @Test
    void describesColumnsAndTypes() throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        String table = "a" + catalog.getSearchStringEscape() + "_b";
        assertThat(rows(
                        catalog.getColumns(null, "kafka", table, "%"),
                        "COLUMN_NAME",
                        "DATA_TYPE",
                        "TYPE_NAME",
                        "DECIMAL_DIGITS",
                        "ORDINAL_POSITION"))
                .containsExactly("x,3,DECIMAL,2,1", "box,12,VARCHAR,0,2");
        assertThat(rows(catalog.getColumns(null, "KAFKA", "A_B", "BOX"), "ORDINAL_POSITION"))
                .containsExactly("2");
        assertThat(rows(catalog.getTypeInfo(), "TYPE_NAME", "LITERAL_PREFIX"))
                .hasSize(13)
                .contains("DATE,DATE '", "BIGINT,null");
        assertThat(rows(catalog.getPrimaryKeys(null, "kafka", "a_b"))).isEmpty();
        assertThat(rows(catalog.getIndexInfo(null, "kafka", "a_b", false, true)))
                .isEmpty();
    }
}
