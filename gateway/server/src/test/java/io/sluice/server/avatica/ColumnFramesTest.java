package io.sluice.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.server.FakeGateway;
import io.sluice.server.StockDriver;
import io.sluice.server.result.JsonValues;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random columns of random types, from the gateway's encoder to the driver's getters. */
class ColumnFramesTest extends FakeGateway {
    private static final List<DataType> SCALARS = Stream.of(
                    "BOOLEAN",
                    "INTEGER",
                    "BIGINT",
                    "DOUBLE",
                    "DECIMAL(40,3)",
                    "VARCHAR",
                    "VARBINARY",
                    "DATE",
                    "TIMESTAMP")
            .map(DataType::parse)
            .toList();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theDriverReadsWhatOtherClientsGetAsJson(long seed) throws SQLException {
        Random random = new Random(seed);
        try (Connection connection =
                        DriverManager.getConnection("jdbc:sluice://" + address().getAuthority());
                Statement statement = connection.createStatement()) {
            for (int round = 0; round < 60; round++) {
                DataType type = DataType.row(List.of(new DataType.Field("v", type(random, 3))));
                int bits = 1 + random.nextInt(64);
                int nulls = random.nextInt(3) * 20;
                List<List<Object>> rows = Stream.generate(() -> Arrays.asList(value(random, type, bits, nulls)))
                        .limit(random.nextInt(1 << random.nextInt(12)))
                        .toList();
                engine.give("ROW(c " + type + ")", rows);
                Vector json = JsonValues.asText(
                        Batch.ofRows(List.of(type), rows).columns().get(0));
                assertThat(StockDriver.rows(statement.executeQuery("given")))
                        .as(type.toString())
                        .isEqualTo(IntStream.range(0, rows.size())
                                .mapToObj(row -> String.valueOf(json.get(row)))
                                .toList());
            }
        }
    }

    @Test
    void everyRowBeforeAFailureArrives() throws SQLException {
        try (Connection connection =
                        DriverManager.getConnection("jdbc:sluice://" + address().getAuthority());
                ResultSet result = connection.createStatement().executeQuery("count 5000 fail")) {
            for (int row = 0; row < 5000; row++) {
                assertThat(result.next()).isTrue();
            }
            assertThatThrownBy(result::next)
                    .isInstanceOf(SQLDataException.class)
                    .hasMessage("Record 7 is bad [query fake]");
        }
    }

    @Test
    void textWithSharedEntriesIsSentAsAnyOther() {
        Vector plain = Batch.ofRows(
                        List.of(DataType.VARCHAR),
                        IntStream.range(0, 100)
                                .mapToObj(row -> Arrays.asList(row % 7 == 0 ? null : "é".repeat(row % 4)))
                                .toList())
                .column(0);
        assertThat(encoded(plain.compact())).isEqualTo(encoded(plain));
    }

    private static ByteBuffer encoded(Vector column) {
        ColumnEncoder encoder = new ColumnEncoder(0);
        encoder.append(new Vector[] {column}, 5, 90, 1 << 20);
        return encoder.finish();
    }

    @Test
    void largeValuesAreCutIntoFramesOfBoundedSize() {
        Vector[] columns = Batch.ofRows(
                        List.of(DataType.array(DataType.VARCHAR)),
                        Collections.nCopies(100, List.of(List.of("x".repeat(100_000)))))
                .columns()
                .toArray(Vector[]::new);
        ColumnEncoder encoder = new ColumnEncoder(0);
        assertThat(encoder.append(columns, 0, 100, 512 << 10)).isBetween(2, 5);
        assertThat(encoder.size()).isLessThan(512 << 10);
        assertThat(encoder.append(columns, 7, 100, 10)).isEqualTo(8);
    }

    private static DataType type(Random random, int depth) {
        return switch (depth == 0 ? 3 : random.nextInt(6)) {
            case 0 -> DataType.array(type(random, depth - 1));
            case 1 -> DataType.map(random.nextBoolean() ? DataType.VARCHAR : DataType.BIGINT, type(random, depth - 1));
            case 2 ->
                DataType.row(List.of(
                        new DataType.Field("a", type(random, depth - 1)),
                        new DataType.Field("b", type(random, depth - 1))));
            default -> SCALARS.get(random.nextInt(SCALARS.size()));
        };
    }

    private static Object value(Random random, DataType type, int bits, int nullsInHundred) {
        if (random.nextInt(100) < nullsInHundred) {
            return null;
        }
        long number = random.nextLong() >> (Long.SIZE - bits);
        String text = "a\"\\\n\u0001杭🙂".repeat(random.nextInt(3));
        IntFunction<Object> part = index -> value(random, type.fieldType(index), bits, nullsInHundred);
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> (long) (int) number;
            case DOUBLE -> random.nextInt(50) == 0 ? Double.NaN : number / 8.0;
            case DECIMAL -> BigDecimal.valueOf(number, 3).multiply(BigDecimal.valueOf(random.nextInt(3)));
            case VARCHAR -> text;
            case VARBINARY -> new Binary(text.getBytes(StandardCharsets.UTF_16));
            case DATE -> number % 700_000;
            case TIMESTAMP -> number % 60_000_000_000_000L;
            case ARRAY ->
                Stream.generate(() -> part.apply(0)).limit(random.nextInt(4)).toList();
            case MAP ->
                random.nextBoolean()
                        ? Map.of()
                        : Collections.singletonMap(value(random, type.fieldType(0), bits, 0), part.apply(1));
            case ROW -> IntStream.range(0, type.fields().size()).mapToObj(part).toList();
            default -> number;
        };
    }
}
