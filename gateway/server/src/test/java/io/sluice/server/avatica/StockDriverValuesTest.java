package io.sluice.server.avatica;

import static io.sluice.server.StockDriver.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.type.Binary;
import io.sluice.server.FakeGateway;
import io.sluice.server.StockDriver;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(StockDriver.class)
class StockDriverValuesTest extends FakeGateway {
    /** A value as the engine holds it, and as JDBC must give it. */
    private record Sample(String type, Object stored, Object read) {
        Sample(String type, Object value) {
            this(type, value, value);
        }
    }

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

    private static List<Sample> scalars() {
        return List.of(
                new Sample("BOOLEAN", true),
                new Sample("BOOLEAN", false),
                new Sample("TINYINT", -128L, (byte) -128),
                new Sample("SMALLINT", 32767L, (short) 32767),
                new Sample("INTEGER", (long) Integer.MIN_VALUE, Integer.MIN_VALUE),
                new Sample("INTEGER", 0L, 0),
                new Sample("BIGINT", Long.MIN_VALUE),
                new Sample("BIGINT", 7L),
                new Sample("REAL", (double) 1.1f, 1.1f),
                new Sample("DOUBLE", 0.1 + 0.2),
                new Sample("DOUBLE", Double.MIN_VALUE),
                new Sample("DOUBLE", Double.NEGATIVE_INFINITY),
                new Sample("REAL", Double.POSITIVE_INFINITY, Float.POSITIVE_INFINITY),
                new Sample("DECIMAL(19,2)", new BigDecimal("-12345678901234567.80")),
                new Sample("DECIMAL(19,0)", new BigDecimal("123")),
                new Sample(
                        "DECIMAL(60,20)",
                        new BigDecimal("1234567890123456789012345678901234567890.00000000000000000010")),
                new Sample("VARCHAR", ""),
                new Sample("VARCHAR", "杭州 🙂 \"quoted\" \\ \n\0".repeat(40)),
                new Sample("VARBINARY", new Binary(new byte[] {0, -1, -2, 65}), new byte[] {0, -1, -2, 65}),
                new Sample("VARBINARY", new Binary(new byte[0]), new byte[0]),
                new Sample("DATE", -1L, Date.valueOf("1969-12-31")),
                new Sample("TIME", 86_399_000L, Time.valueOf("23:59:59")),
                new Sample("TIMESTAMP", 1_700_000_000_123L, Timestamp.valueOf("2023-11-14 22:13:20.123")));
    }

    private List<Object> roundTrip(String type, Object... stored) throws SQLException {
        engine.give(
                "ROW(v " + type + ")",
                Arrays.stream(stored).map(Collections::singletonList).toList());
        ResultSet result = connection.createStatement().executeQuery("given");
        List<Object> read = new ArrayList<>();
        while (result.next()) {
            Object value = result.getObject(1);
            read.add(
                    value instanceof Array array
                            ? Stream.of((Object[]) array.getArray())
                                    .map(StockDriverValuesTest::comparable)
                                    .toList()
                            : comparable(value));
        }
        return read;
    }

    private static Object comparable(Object value) {
        if (value instanceof byte[] bytes) {
            return new Binary(bytes);
        }
        return value;
    }

    @Test
    void everyScalarArrivesUnchangedInEveryFrame() throws SQLException {
        for (Sample sample : scalars()) {
            Object[] stored = Collections.nCopies(600, sample.stored()).toArray();
            Object[] expected =
                    Collections.nCopies(600, comparable(sample.read())).toArray();
            stored[1] = null;
            expected[1] = null;
            assertThat(roundTrip(sample.type(), stored).toArray())
                    .as(sample.type())
                    .isEqualTo(expected);
        }
    }

    @Test
    void arraysOfEveryScalarArriveAsArrays() throws SQLException {

        for (Sample sample : scalars()) {
            assertThat(roundTrip(sample.type() + " ARRAY", Arrays.asList(sample.stored(), null), List.of(), null)
                            .toArray())
                    .as(sample.type())
                    .isEqualTo(new Object[] {Arrays.asList(comparable(sample.read()), null), List.of(), null});
        }
    }

    @Test
    void notANumberIsNeverReadAsANumber() throws SQLException {
        engine.give("ROW(v DOUBLE)", List.of(List.of(Double.NaN)));
        assertThat(rows(connection, "given")).containsExactly("NaN");
        if (driver.isJson()) {
            // The driver's JSON reader has no way to make this double.
            assertThatThrownBy(() -> roundTrip("DOUBLE", Double.NaN)).isInstanceOf(ClassCastException.class);
        } else {
            assertThat(roundTrip("DOUBLE", Double.NaN)).containsExactly(Double.NaN);
        }
    }

    @Test
    void rowsMapsAndDeeperNestingArriveAsJsonText() throws SQLException {
        assertThat(roundTrip(
                        "ROW(name VARCHAR, price DECIMAL(30,10), seen TIMESTAMP, raw VARBINARY, tags INTEGER ARRAY)",
                        Arrays.asList(
                                "\"🙂",
                                new BigDecimal("0.0000000010"),
                                1_700_000_000_000L,
                                Binary.ofText("A"),
                                Arrays.asList(1L, null)),
                        null))
                .containsExactly("""
                        {"name":"\\"🙂","price":0.0000000010,"seen":"2023-11-14T22:13:20","raw":"QQ==","tags":[1,null]}""", null);
        assertThat(roundTrip("MAP<DATE, DOUBLE>", Map.of(0L, Double.NaN))).containsExactly("{\"1970-01-01\":\"NaN\"}");
        assertThat(roundTrip("BIGINT ARRAY ARRAY", List.of(List.of(1L), List.of())))
                .containsExactly("[[1],[]]");
    }

    @Test
    void aValueLargerThanAFrameArrivesWhole() throws SQLException {
        String large = "é".repeat(2_000_000);
        assertThat(roundTrip("VARCHAR", "a", large, "b")).containsExactly("a", large, "b");
    }

    @Test
    void parametersKeepTheirTypeAndDigits() throws SQLException {
        PreparedStatement echo = connection.prepareStatement("echo" + " ?".repeat(14));
        BigDecimal price = new BigDecimal("12345678901234567.80");
        echo.setBigDecimal(1, price);
        echo.setObject(2, price);
        echo.setBoolean(3, false);
        echo.setByte(4, (byte) -3);
        echo.setLong(5, Long.MAX_VALUE);
        echo.setFloat(6, 1.1f);
        echo.setDouble(7, Double.NaN);
        echo.setString(8, "杭州 🙂");
        echo.setBytes(9, new byte[] {-1, 0});
        echo.setDate(10, Date.valueOf("1969-12-31"));
        echo.setTime(11, Time.valueOf("23:00:01"));
        echo.setTimestamp(12, Timestamp.valueOf("2023-11-14 22:13:20.123"));
        echo.setNull(13, Types.INTEGER);
        echo.setArray(14, connection.createArrayOf("INTEGER", new Object[] {1, null}));
        assertThat(rows(echo.executeQuery()))
                .containsExactly(
                        "BigDecimal " + price,
                        "BigDecimal " + price,
                        "Boolean false",
                        "Long -3",
                        "Long " + Long.MAX_VALUE,
                        "Float 1.1",
                        "Double NaN",
                        "String 杭州 🙂",
                        "[-1, 0]",
                        "LocalDate 1969-12-31",
                        "LocalTime 23:00:01",
                        "LocalDateTime 2023-11-14T22:13:20.123",
                        "null",
                        "[1, null]");
    }

    @Test
    void refusesParametersThatAreUnsetOrAbsurd() throws SQLException {
        PreparedStatement echo = connection.prepareStatement("echo ?");
        assertThatThrownBy(echo::executeQuery).hasMessageMatching("(?s).*(not set|unbound parameter).*");
        echo.setBigDecimal(1, new BigDecimal("1E+999999999"));
        assertThatThrownBy(echo::executeQuery).hasMessageContaining("parameter 1: a DECIMAL has at most 1000 digits");
    }
}
